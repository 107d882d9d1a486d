// Edits of edits, as one list against the original text.
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits, composeEdits } from "../../src/diagnostics/text-edit.js";
import { seeded } from "../support/random-types.js";

const steps = fc.array(fc.array(fc.tuple(fc.nat(4), fc.nat(3), fc.stringMatching(/^[A-Z]{0,3}$/)), { maxLength: 4 }));

/** Each triple is how far to skip, how much to delete and what to insert. */
function editsOf(text, triples) {
  let end = 0;
  return triples.map(([skipped, deleted, inserted]) => {
    const start = Math.min(end + skipped, text.length);
    end = Math.min(start + deleted, text.length);
    return { start, end, text: inserted };
  });
}

test("composed edits give the text that their steps give, and none touches another", () => {
  const original = "abcdefghijklmnop";
  fc.assert(
    fc.property(steps, (all) => {
      let [text, composed] = [original, []];
      for (const step of all) {
        const edits = editsOf(text, step);
        composed = composeEdits(composed, text, edits);
        text = applyEdits(text, edits);
        expect(applyEdits(original, composed)).toBe(text);
        expect(composed.filter(({ start }, i) => i > 0 && start <= composed[i - 1].end)).toEqual([]);
      }
    }),
    seeded(500),
  );
});

test("edits that are apart stay apart, at their offsets in the original", () => {
  const first = [{ start: 4, end: 5, text: "100" }];
  expect(composeEdits(first, "a = 100\nb = 2", [{ start: 12, end: 13, text: "7" }])).toEqual([
    { start: 4, end: 5, text: "100" },
    { start: 10, end: 11, text: "7" },
  ]);
});
