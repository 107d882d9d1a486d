// A text with many edits is compared in parts, which must still give a diff that applies.
import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hunksOf } from "../../src/cli/diff-hunks.js";
import { applyEdits, splice } from "../../src/diagnostics/text-edit.js";
import { seeded } from "../support/random-types.js";

test("the hunks of many edits turn the old text into the new", () => {
  const line = fc.tuple(fc.nat(9), fc.constantFrom("x", "", "a\nb"), fc.nat(8));
  fc.assert(
    fc.property(fc.array(line, { minLength: 250, maxLength: 400 }), fc.constantFrom("", "\n"), (lines, end) => {
      let before = "";
      const edits = lines.map(([digit, text, gap]) => {
        before += `${"\nsame".repeat(gap)}\n${digit}`;
        return splice(before.length - 1, before.length, text);
      });
      before += end;
      const after = applyEdits(before, edits);
      const hunks = hunksOf(before, after, edits);
      expect(applyPatch(before, { hunks })).toBe(after);
      for (const { oldStart, oldLines, newStart, newLines, lines: signed } of hunks) {
        const side = (signs) => signed.filter((each) => signs.includes(each[0])).map((each) => each.slice(1));
        expect(side(" -")).toEqual(before.split("\n").slice(oldStart - 1, oldStart - 1 + oldLines));
        expect(side(" +")).toEqual(after.split("\n").slice(newStart - 1, newStart - 1 + newLines));
      }
    }),
    seeded(3),
  );
});
