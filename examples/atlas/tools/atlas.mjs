// A processor that packs images into pages of at most `size` pixels a side, with `gap` pixels between them.
import sharp from "sharp";

const CHANNELS = 4;

/** @type {import("gamebake").Processor<{ size: number, gap?: number }>} */
export default async ({ files, options: { size, gap = 0 }, emit }) => {
  const images = await Promise.all(files.map((file) => decode(file, size)));
  const results = new Map();
  for (const page of layOut(images, size, gap)) {
    const file = emit("atlas.png", await draw(page));
    for (const { image, x, y } of page)
      results.set(image, { file, data: { x, y, width: image.width, height: image.height } });
  }
  return images.map((image) => results.get(image));
};

async function decode({ path, bytes }, size) {
  // A game draws the stored values, so a colour profile must not change them.
  const reading = sharp(bytes, { ignoreIcc: true }).toColourspace("srgb").ensureAlpha().raw();
  const { data, info } = await reading.toBuffer({ resolveWithObject: true }).catch((cause) => {
    throw new Error(`${path} cannot be decoded: ${cause.message}`);
  });
  if (Math.max(info.width, info.height) > size) throw new Error(`${path} is larger than a page of ${size} pixels`);
  return { pixels: data, width: info.width, height: info.height };
}

/** Returns the pages, each a list of places. Images go into rows, the tallest first, so that a row wastes little. */
function layOut(images, size, gap) {
  const pages = [[]];
  let [x, y, rowHeight] = [0, 0, 0];
  for (const image of images.toSorted((a, b) => b.height - a.height || b.width - a.width)) {
    if (x + image.width > size) [x, y, rowHeight] = [0, y + rowHeight + gap, 0];
    if (y + image.height > size) {
      pages.push([]);
      [x, y, rowHeight] = [0, 0, 0];
    }
    pages.at(-1).push({ image, x, y });
    x += image.width + gap;
    rowHeight = Math.max(rowHeight, image.height);
  }
  return pages;
}

/** Copies rows of pixels, since sharp's `composite` would change translucent ones by rounding. */
function draw(page) {
  const width = page.reduce((most, { image, x }) => Math.max(most, x + image.width), 0);
  const height = page.reduce((most, { image, y }) => Math.max(most, y + image.height), 0);
  const pixels = Buffer.alloc(width * height * CHANNELS);
  for (const { image, x, y } of page) {
    const rowBytes = image.width * CHANNELS;
    for (let row = 0; row < image.height; row += 1)
      image.pixels.copy(pixels, ((y + row) * width + x) * CHANNELS, row * rowBytes, (row + 1) * rowBytes);
  }
  return sharp(pixels, { raw: { width, height, channels: CHANNELS } })
    .png()
    .toBuffer();
}
