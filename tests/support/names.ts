// A small project for the tests of aliases, letter case, external keys and prefixes.
import { TestProject } from "./project.js";
import { integer, list, map, object, string } from "./schemas.js";

export const ref = { ...string, "x-ref": "T" };
export const prefixed = { ...ref, "x-ref-prefix": "core:" };
export const ALIASED = { files: "t/*", records: "/*", key: "id", extends: "Parent", alias: "Name" };

/** A project with one type, T, that has these options, and these fields besides its usual ones. */
export function namedProject(files, options = {}, fields = {}) {
  const odds = map(ref, { propertyNames: prefixed });
  return new TestProject({
    "bake.json": { types: { T: { schema: "t.json", sources: ["t/*"], ...options } } },
    "t.json": object({ id: string, hp: integer, foe: prefixed, foes: list(prefixed), odds, ...fields }),
    ...files,
  });
}
