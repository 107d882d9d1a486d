// Tests `isLenient`, which only a plugin can set. The tests run the command, since Vitest loads modules in its own way.
import { expect, test } from "vitest";
import { TestProject } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";

const LENIENT = `const mark = (node) => ({
  ...node,
  isLenient: node.name !== "strict",
  ...(node.children && { children: node.children.map(mark) }),
  ...(node.items && { items: node.items.map(mark) }),
});
export default mark;`;
const part = object({
  n: integer,
  strict: integer,
  tags: list(string),
  inner: { $ref: "#" },
  parts: list({ $ref: "#" }),
});

function bake(files) {
  const sources = ["t/*", "mod/*"].map((glob) => ({ files: glob, transform: "x.mjs", overlay: glob === "mod/*" }));
  const project = new TestProject({ "bake.json": { types: { T: { schema: "t.json", sources } } } });
  project.write({ "t.json": part, "x.mjs": LENIENT, "t/z.json": {}, "mod/z.json": {}, ...files });
  const { diagnostics } = JSON.parse(project.bake("build", "--json").stdout);
  if (diagnostics.length > 0) return diagnostics.map(({ file, code }) => `${file} ${code}`);
  return JSON.parse(project.bake("dump", "T:a").stdout);
}

const WRITTEN = {
  parts: [
    { n: { $mul: 2 }, tags: { $add: ["x"] } },
    { n: { $unset: true }, inner: { tags: { $remove: ["x"] }, parts: { $add: [{ n: { $add: 1, $mul: 3 } }] } } },
  ],
};
const BAKED = { parts: [{ tags: ["x"] }, { inner: { parts: [{ n: 3 }] } }] };

test.each([
  ["a record with no parent", { "t/a.json": WRITTEN }],
  ["a child", { "t/a.json": { $extends: "z", ...WRITTEN } }],
  ["a template", { "t/a.json": { $extends: "b" }, "t/b.json": { $abstract: true, ...WRITTEN } }],
  ["an overlay", { "t/a.json": {}, "mod/a.json": WRITTEN }],
  ["a template's overlay", { "t/a.json": { $extends: "b" }, "t/b.json": { $abstract: true }, "mod/b.json": WRITTEN }],
])("inside a list's items, in %s", (_, files) => {
  expect(bake(files)).toEqual(BAKED);
});

test("in a template it waits for an earlier parent's value, as other operators do", () => {
  const elite = { "t/elite.json": { $abstract: true, n: { $mul: 2 }, tags: { $add: ["x"] } } };
  const orc = { "t/orc.json": { n: 4, tags: ["o"] } };
  expect(bake({ ...elite, ...orc, "t/a.json": { $extends: ["orc", "elite"] } })).toEqual({ n: 8, tags: ["o", "x"] });
  expect(bake({ ...elite, "t/a.json": { $extends: "elite", tags: { $add: ["y"] } } })).toEqual({ tags: ["x", "y"] });
});

test("an operator that is not lenient is still an error there", () => {
  expect(bake({ "t/a.json": { parts: [{ n: { $mul: 2 }, strict: { $mul: 2 } }] } })).toEqual(["t/a.json bad-operator"]);
});
