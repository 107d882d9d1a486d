// Changing one of 1,000 images that are processed one at a time, against processing them all. `SIZE` sets the number of
// images, and `SIDE` their width and height.
import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BAKE, coldBake, PACKAGE, race, row, run } from "./measure.js";
import { encode } from "./thumbnail.mjs";
import { startWatcher } from "./watching.js";

const IMAGES = Number(process.env.SIZE ?? 1000);
const SIDE = Number(process.env.SIDE ?? 512);
/** bake reads a file again until it has been at rest for three seconds. */
const SETTLE_MS = 3200;

/** Returns gradients under tiles, which differ for each seed. */
function image(seed) {
  const pixels = new Uint32Array(SIDE * SIDE);
  for (let y = 0, at = 0; y < SIDE; y += 1) {
    for (let x = 0; x < SIDE; x += 1, at += 1) {
      const tile = Math.imul(((x >> 3) * 131 + (y >> 3)) ^ (seed << 14), 0x9e3779b1) >>> 24;
      pixels[at] = 0xff000000 | (tile << 16) | (((y + seed) & 255) << 8) | (((x * y) >> 9) & 255);
    }
  }
  return encode(Buffer.from(pixels.buffer), SIDE, 1);
}

function makeProject(folder) {
  const write = (file, value) => writeFileSync(join(folder, file), JSON.stringify(value));
  const indexes = Array.from({ length: IMAGES }, (_, i) => i);
  mkdirSync(join(folder, "art"));
  for (const i of indexes) writeFileSync(join(folder, `art/${i}.png`), image(i));
  copyFileSync(join(PACKAGE, "bench/thumbnail.mjs"), join(folder, "thumbnail.mjs"));
  write("items.json", Object.fromEntries(indexes.map((i) => [`item${i}`, { icon: `${i}.png` }])));
  write("item.json", { properties: { icon: { type: "string", "x-file": "art", "x-process": { use: "thumbnail" } } } });
  write("bake.json", {
    types: { Item: { schema: "item.json", sources: [{ files: "items.json", records: "/*" }] } },
    processors: { thumbnail: "thumbnail.mjs" },
  });
}

export async function processors(folder) {
  makeProject(folder);
  const build = () => run(folder, process.execPath, BAKE, "build");
  const manifest = () => readFileSync(join(folder, "build/manifest.json"), "utf8");
  const { cold } = await race({ cold: coldBake(folder) }, 1);
  await sleep(SETTLE_MS);
  build();

  let seed = IMAGES;
  let before = "";
  /** Each image is new, so no stored result fits it. */
  const changeOne = (finish) => ({
    async before() {
      if (manifest() === before) throw new Error("the last change was not built");
      before = manifest();
      writeFileSync(join(folder, "saving.tmp"), image(++seed));
      await sleep(100);
    },
    work() {
      renameSync(join(folder, "saving.tmp"), join(folder, `art/${seed % IMAGES}.png`));
      return finish();
    },
  });
  const { anew } = await race({ anew: changeOne(build) });
  const watcher = await startWatcher(folder, 1000);
  const { watched } = await race({ watched: changeOne(watcher.nextReport) }).finally(watcher.stop);
  const work = `One of ${IMAGES.toLocaleString("en-US")} processed images changed`;
  row(`${work}, new process`, anew, "a cold build", cold, 0.05);
  row(`${work}, watching`, watched, "a cold build", cold, 0.05);
}
