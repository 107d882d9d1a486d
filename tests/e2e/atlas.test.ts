// Builds examples/atlas from a real game's sprites, and compares each frame with the image that it was made from.
import { readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { loadContent } from "../../src/runtime/loader/node.js";
import { PACKAGE, TestProject } from "../support/project.js";
import { TOOLS, testWith } from "../support/tools.js";

const EXAMPLE = join(PACKAGE, "examples/atlas");

testWith(["sharp", "corpora"], "each frame of an atlas equals its sprite, pixel for pixel", async () => {
  const sharp = createRequire(import.meta.url)(TOOLS.sharp);
  const decode = (bytes) => sharp(bytes, { ignoreIcc: true }).ensureAlpha();
  const project = new TestProject().copy(join(EXAMPLE, "tools"), "tools");
  project.copy(join(TOOLS.corpora, "ss14-sprites/Resources"), "Resources");
  for (const file of ["bake.json", "sprite.schema.json"]) project.write({ [file]: readFileSync(join(EXAMPLE, file)) });
  symlinkSync(dirname(TOOLS.sharp), project.path("node_modules"));

  const pageCounts = [];
  for (const [target, out, size] of [
    [undefined, "build", 512],
    ["mobile", "build-mobile", 256],
  ]) {
    expect(await project.faults({ target })).toEqual([]);
    const content = await loadContent(project.path(out), { verify: true });
    const images = content.all("Sprite").flatMap(({ states }) => states.map(({ image }) => image));
    expect(images.length).toBeGreaterThan(150);
    const pages = new Map();
    for (const image of images) {
      const url = content.fileUrl(image);
      if (!pages.has(url)) {
        const page = decode(await content.readFile(image));
        pages.set(url, await page.raw().toBuffer({ resolveWithObject: true }));
      }
      const { data, info } = pages.get(url);
      const { x, y, width, height } = content.fileData(image);
      const startOf = (row) => ((y + row) * info.width + x) * 4;
      const rows = Array.from({ length: height }, (_, row) => data.subarray(startOf(row), startOf(row) + width * 4));
      const sprite = await decode(project.path(image)).raw().toBuffer({ resolveWithObject: true });
      expect([width, height, Buffer.concat(rows).equals(sprite.data)], image).toEqual([
        sprite.info.width,
        sprite.info.height,
        true,
      ]);
      expect(Math.max(info.width, info.height)).toBeLessThanOrEqual(size);
    }
    pageCounts.push(pages.size);
  }
  expect(pageCounts[1]).toBeGreaterThan(pageCounts[0]);
});
