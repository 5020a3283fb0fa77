// Starts the Chromium that is on the path.

import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export function launch(args) {
  const candidates = process.env.PATH.split(path.delimiter).map((at) => path.join(at, "chromium"));
  return chromium.launch({ executablePath: candidates.find(existsSync), args: ["--disable-quic", ...args] });
}
