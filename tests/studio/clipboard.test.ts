// Tests the text that the studio's table exchanges with spreadsheets.
import fc from "fast-check";
import { expect, test } from "vitest";
import { fromClipboard, toClipboard } from "../../src/studio/table/clipboard.js";

test("any text comes back from the clipboard as it was, and is never a formula there", () => {
  const text = fc.string({ unit: fc.constantFrom(..."=+-@'\"\t\r\n a1"), maxLength: 5 });
  const row = fc.array(text, { minLength: 1, maxLength: 2 });
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 3 }), (rows) => {
    expect(fromClipboard(toClipboard(rows))).toEqual(rows);
    for (const cell of rows.flat()) expect(toClipboard([[cell]])).not.toMatch(/^"?\s*[=+\-@]/);
  });
  fc.assert(property, { seed: 3, numRuns: 3000, endOnFailure: true });
  expect(toClipboard([["a"], [undefined]])).toBe("a\n\n");
  expect(toClipboard([[-5, 2n ** 60n, ["-a", "b"]]])).toBe("-5\t1152921504606846976\t'-a, b");
});
