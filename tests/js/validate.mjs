// Prints the Khronos validator's errors for the files given, and exits 1 if there are any.

import { readFile } from "node:fs/promises";
import validator from "gltf-validator";

for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(await readFile(file)), { maxIssues: 0 });
  for (const { code, pointer, message } of issues.messages.filter(({ severity }) => severity === 0)) {
    console.error(`${file}: ${code} at ${pointer}: ${message}`);
    process.exitCode = 1;
  }
}
