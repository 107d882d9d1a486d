// The benchmark's processor, and its PNG writer. It decodes an RGBA image, halves its size, and encodes it again.
import { crc32, deflateSync, inflateSync } from "node:zlib";

const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const PAETH_FILTER = 4;

/** Returns the byte that PNG's Paeth filter expects at `at`, from those to the left and above. */
function predict(pixels, at, x, rowBytes) {
  const left = x >= 4 ? pixels[at - 4] : 0;
  const up = at >= rowBytes ? pixels[at - rowBytes] : 0;
  const corner = x >= 4 && at >= rowBytes ? pixels[at - rowBytes - 4] : 0;
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}

function chunk(type, body) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
  bytes.writeUInt32BE(body.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Encodes a square image, with one filter and one chunk of data. */
export function encode(pixels, side, level) {
  const rowBytes = side * 4;
  const rows = Buffer.alloc((rowBytes + 1) * side, PAETH_FILTER);
  for (let y = 0, at = 0; y < side; y += 1)
    for (let x = 0; x < rowBytes; x += 1, at += 1) rows[at + y + 1] = pixels[at] - predict(pixels, at, x, rowBytes);
  const header = Buffer.from([0, 0, side >> 8, side, 0, 0, side >> 8, side, 8, 6, 0, 0, 0]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(rows, { level })), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([SIGNATURE, ...chunks]);
}

/** Decodes what `encode` wrote. */
function decode(png) {
  const side = png.readUInt32BE(16);
  const rowBytes = side * 4;
  const rows = inflateSync(png.subarray(41, 41 + png.readUInt32BE(33)));
  const pixels = Buffer.alloc(rowBytes * side);
  for (let y = 0, at = 0; y < side; y += 1)
    for (let x = 0; x < rowBytes; x += 1, at += 1) pixels[at] = rows[at + y + 1] + predict(pixels, at, x, rowBytes);
  return { pixels, side };
}

export default ({ files: [{ path, bytes }], emit }) => {
  const { pixels, side } = decode(bytes);
  const [half, rowBytes] = [side / 2, side * 4];
  const small = Buffer.alloc(half * half * 4);
  for (let y = 0, to = 0; y < half; y += 1) {
    for (let x = 0; x < half * 4; x += 1, to += 1) {
      const at = 2 * y * rowBytes + 2 * x - (x & 3);
      small[to] = (pixels[at] + pixels[at + 4] + pixels[at + rowBytes] + pixels[at + rowBytes + 4] + 2) >> 2;
    }
  }
  return [{ file: emit(path, encode(small, half, 6)), data: { side: half } }];
};
