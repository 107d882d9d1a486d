// The order of the assets in a pack.
import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { integer } from "../support/schemas.js";

test("keys are sorted as UTF-8, in which an emoji comes after the letters that UTF-16 puts last", async () => {
  const values = { "\u{1f600}": 1, "\uff21": 2, a: 3 };
  const baked = await oneType(integer, { "a.json": values }, { records: "/*" }).baked();
  expect(Object.entries(baked)).toEqual(Object.entries(values).reverse());
});
