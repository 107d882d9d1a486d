import fc from "fast-check";
import { expect, test } from "vitest";
import { nearestIn } from "../../../src/runtime/format/data/name-index.js";
import { nearestNames } from "../../../src/runtime/format/data/nearest.js";

const name = fc.string({ unit: fc.constantFrom(..."abcA_1é"), maxLength: 13, size: "max" });

test("the index finds the name that comparing with every name finds", () => {
  const names = fc.array(name, { minLength: 33, maxLength: 120, size: "max" });
  fc.assert(
    fc.property(names, names, fc.array(name, { minLength: 10 }), (some, others, asked) => {
      for (const wanted of [...asked, ...some.slice(0, 10).map((each) => each.replace(/(.)(.)/, "$2$1"))])
        expect(nearestIn(wanted, some, others)).toBe(nearestNames(wanted, [...some, ...others])[0]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a map's later keys are found too", () => {
  const names = new Map(Array.from({ length: 50 }, (_, i) => [`unit_${i}`, i]));
  expect(nearestIn("dargon", names)).toBeUndefined();
  expect(nearestIn("dargon", names.set("dragon", 0))).toBe("dragon");
});

test("among very many similar names, a hint does not depend on their order", () => {
  const names = Array.from({ length: 20_000 }, (_, i) => `picture_${i}.webp`);
  for (const each of [names, names.toReversed()]) {
    expect(nearestIn("pcitrue_17345.webp", each)).toBe("picture_17345.webp");
    expect(nearestIn("picture_9876.png", each)).toBe("picture_9876.webp");
    expect(nearestIn("picture_9876_of_a_wolf.png", each)).toBeUndefined();
  }
});
