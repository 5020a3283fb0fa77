// A bake's PNG and KTX2 files as integer textures. They are decoded here because a browser's image
// decoder cuts 16 bits to 8 and multiplies the first three channels by the fourth.

import * as THREE from "three";

/** @typedef {{ file: string, width: number, height: number, crc32: number }} TextureEntry */

const FORMATS = {
  8: { Channels: Uint8Array, type: THREE.UnsignedByteType },
  16: { Channels: Uint16Array, type: THREE.UnsignedShortType },
  32: { Channels: Uint32Array, type: THREE.UnsignedIntType },
};

/**
 * @param {ArrayBuffer} file
 * @param {TextureEntry} entry
 * @param {8 | 16 | 32} bits The size of a channel. Floats are uploaded as their bits.
 */
export async function decodeTexture(file, entry, bits) {
  const { width, height } = entry;
  const bytes = entry.file.endsWith(".png")
    ? await decodePng(file, width, height, bits / 2)
    : decodeKtx2(file, (width * height * bits) / 2);
  if (crc32(bytes) !== entry.crc32) {
    throw new Error("does not match the manifest: serve the bake's files unchanged");
  }
  const { Channels, type } = FORMATS[bits];
  const channels = new Channels(bytes.buffer);
  const texture = new THREE.DataTexture(channels, width, height, THREE.RGBAIntegerFormat, type);
  texture.needsUpdate = true;
  return texture;
}

/**
 * @param {ArrayBuffer} file
 * @param {number} length
 */
function decodeKtx2(file, length) {
  // The level index follows the 80-byte header, and starts with the first level's offset.
  const start = new DataView(file).getUint32(80, true);
  return new Uint8Array(file.slice(start, start + length));
}

/**
 * @param {ArrayBuffer} file
 * @param {number} width
 * @param {number} height
 * @param {number} texel Bytes in a texel.
 */
async function decodePng(file, width, height, texel) {
  const filtered = await inflatePng(file);
  const row = width * texel;
  if (filtered.length !== (row + 1) * height) {
    throw new Error(`is no longer ${width} x ${height} texels of ${texel * 2}-bit RGBA`);
  }
  const bytes = new Uint8Array(row * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    const filter = filtered[from++];
    for (let x = 0; x < row; x++, to++) {
      const left = x < texel ? 0 : bytes[to - texel];
      const up = y === 0 ? 0 : bytes[to - row];
      const corner = x < texel || y === 0 ? 0 : bytes[to - row - texel];
      bytes[to] = filtered[from++] + predict(filter, left, up, corner);
    }
  }
  if (texel === 8) {
    const view = new DataView(bytes.buffer);
    for (let at = 0; at < bytes.length; at += 2) view.setUint16(at, view.getUint16(at), true);
  }
  return bytes;
}

/** @param {ArrayBuffer} file */
async function inflatePng(file) {
  const IDAT = 0x49444154;
  const view = new DataView(file);
  const chunks = [];
  for (let at = 8; at + 12 <= file.byteLength; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) === IDAT)
      chunks.push(file.slice(at + 8, at + 8 + view.getUint32(at)));
  }
  const stream = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const inflated = await new Response(stream).arrayBuffer().catch((cause) => {
    throw new Error("is not a whole PNG", { cause });
  });
  return new Uint8Array(inflated);
}

/** @type {(filter: number, left: number, up: number, corner: number) => number} */
function predict(filter, left, up, corner) {
  if (filter === 0) return 0;
  if (filter === 1) return left;
  if (filter === 2) return up;
  if (filter === 3) return (left + up) >> 1;
  const guess = left + up - corner;
  const [a, b, c] = [Math.abs(guess - left), Math.abs(guess - up), Math.abs(guess - corner)];
  if (a <= b && a <= c) return left;
  return b <= c ? up : corner;
}

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ byte) & 0xff];
  return ~crc >>> 0;
}
