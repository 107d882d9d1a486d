// Damaged builds and saves give the C# runtime's own exception, on a stack of 1 MB. The driver dies of any other.
import { expect } from "vitest";
import { inCSharp } from "../support/both-loaders.js";
import { askAll, testOnAll } from "../support/csharp.ts";
import { built, filesOfTypes, randomTypes, shippedGame } from "../support/many-types.js";
import { oneType, TestProject } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { list, object } from "../support/schemas.js";

testOnAll("random damage to a manifest, a model, a pack or a save is survived", async (platforms) => {
  const { seed, numRuns: rounds } = seeded(80);
  const builds = [await built(shippedGame()), await built(new TestProject(filesOfTypes(randomTypes(12))))];
  const parts = ["manifest", "model", "pack", "save"];
  const requests = builds.flatMap((build) => parts.map((part) => ({ build, part, seed, rounds })));
  for (const outcomes of (await askAll(platforms, "Damage", requests)).flat())
    expect(Object.keys(outcomes)).toEqual(expect.arrayContaining(["read", "Damaged"]));
});

/** A pack whose one asset is `levels` tables deep. Each has a list in slot 0, whose `width` items are all the next. */
function nestedPack(levels, width) {
  const vtables = [8 | (8 << 16), 4, 8 | (12 << 16), 4 | (8 << 16), 4 | (4 << 16)];
  // These words are the root's table, its list of entries, the entry, and the key "a".
  const words = [24, ...vtables, 20, 4, 1, 4, 28, 8, 12, 1, 0x61];
  for (let level = 0; level < levels; level += 1)
    words.push(4 * words.length - 4, 4, width, ...Array.from({ length: width }, (_, i) => 4 * (width - i)));
  words.push(4 * words.length - 20);
  return new Uint8Array(Int32Array.from(words).buffer);
}

testOnAll(
  "tables that nest or multiply without end are refused, and the deepest sound ones are read",
  async (platforms) => {
    const project = oneType(object({ next: list({ $ref: "#" }) }), { "a.json": {} });
    const build = await built(project);
    const manifest = project.manifest();
    const packs = [nestedPack(500, 1), nestedPack(50000, 1), nestedPack(60, 2)];
    const sessions = packs.map((bytes) => {
      const [pack] = manifest.packs;
      const files = { [pack.file]: bytes, "manifest.json": { ...manifest, packs: [{ ...pack, size: bytes.length }] } };
      return {
        build: new TestProject().copy(build, ".").write(files).dir,
        calls: [
          ["open", {}],
          ["get", "T", "a"],
        ],
      };
    });
    const deep = (levels) => JSON.parse(`${'{"next":['.repeat(levels)}{}${"]}".repeat(levels)}`);
    const saves = {
      build,
      calls: [
        ["open", {}],
        ["view", "T", deep(500)],
        ["saveLoop", "T", {}],
      ],
    };
    const [sound, tooDeep, tooWide, saved] = await inCSharp(platforms, [...sessions, saves]);
    expect([sound[1], saved[1]].map((text) => text.replace(/\s/g, ""))).toEqual(
      Array(2).fill(JSON.stringify(deep(500))),
    );
    expect([tooDeep[1].code, tooWide[1].code, saved[2].code]).toEqual(["damaged", "damaged", "mismatch"]);
  },
);
