// These tests read and edit assets through the property tree's handles.
import { readFile } from "node:fs/promises";
import { expect, test, vi } from "vitest";
import { SourceProvider } from "../../src/edit/source-provider.js";
import { openBuild } from "../../src/runtime/loader/load.js";
import { bakedProvider } from "../../src/tree/baked.js";
import { groupFields, multiplex } from "../../src/tree/transforms.js";
import { Tree } from "../../src/tree/tree.js";
import { oneType } from "../support/project.js";
import { integer, list, map, object, string, variant } from "../support/schemas.js";

const combat = { "x-ui": { group: "Combat" } };
const schema = object({
  hp: { ...integer, minimum: 0, ...combat },
  name: { ...string, description: "Shown." },
  armour: { ...integer, default: 1, ...combat },
  size: { enum: ["small", "large"] },
  tags: list(string),
  prices: map({ ...integer, format: "uint8" }),
  effect: { oneOf: [variant("heal", { amount: integer }), variant("say", { amount: string })] },
});
const FILES = {
  "base.ini": "$abstract = yes\nhp = 5\n",
  "a.ini": "$extends = base\nname = A\ntags = x, y\nprices.gem = 3\n",
  "b.xml": '<u name="B" hp="5"><effect kind="heal" amount="1"/></u>',
};
const at = (handle, ...names) =>
  names.reduce((outer, name) => outer.children.find((child) => child.name === name), handle);
const outline = (handle) => handle.children.map(({ name, type, value }) => [name, type.kind, value]);

async function overSources() {
  const project = oneType(schema, FILES);
  const provider = new SourceProvider(await project.workspace());
  const tree = await Tree.over(provider);
  return { project, provider, tree, handles: await tree.open("T:a", "T:b") };
}

test("handles have types, attributes, values and origins", async () => {
  const {
    tree,
    handles: [a],
  } = await overSources();
  expect(tree.index.ids).toEqual(["T:a", "T:b", "T:base"]);
  expect(outline(a)).toEqual([
    ["hp", "number", 5],
    ["name", "string", "A"],
    ["armour", "number", 1],
    ["size", "enum", undefined],
    ["tags", "list", ["x", "y"]],
    ["prices", "map", { gem: 3 }],
    ["effect", "union", undefined],
  ]);
  expect([at(a, "hp").attributes.minimum, at(a, "size").type.members, at(a, "prices", "gem").type.width]).toEqual([
    0,
    ["small", "large"],
    "uint8",
  ]);
  expect(at(a, "hp").origin).toEqual({ kind: "inherited", record: "base", file: "t/base.ini", line: 2, column: 6 });
  expect([at(a, "tags", "1").origin, at(a, "armour").origin]).toMatchObject([
    { kind: "own", line: 3, column: 11 },
    { kind: "default", file: "t.schema.json" },
  ]);
});

test("baked content looks the same, and is read-only", async () => {
  const { project, handles } = await overSources();
  await project.build();
  const [a] = await (
    await Tree.over(bakedProvider(await openBuild({ read: (file) => readFile(project.path(`build/${file}`)) })))
  ).open("T:a");
  expect(outline(a)).toEqual(outline(handles[0]));
  expect([at(a, "hp").isReadOnly, (await at(a, "hp").edit({ op: "set", value: 1 })).ok]).toEqual([true, false]);
});

test("a handle follows edits, undo, its union's member, and changes made elsewhere", async () => {
  const {
    project,
    provider,
    tree,
    handles: [a, b],
  } = await overSources();
  const changes = [];
  tree.onChange((ids) => changes.push(...ids));
  const amount = at(b, "effect", "amount");
  await at(b, "effect").edit({ op: "set", value: { kind: "say", amount: "hi" } });
  expect([amount.type.kind, amount.value]).toEqual(["string", "hi"]);
  await tree.undo();
  expect([amount.type.kind, amount.value]).toEqual(["number", 1]);
  expect(await at(a, "hp").edit({ op: "set", value: -1 })).toEqual({
    ok: false,
    reason: expect.stringContaining("at least 0"),
  });
  project.write({ "t/base.ini": "$abstract = yes\nhp = 8\n" });
  await provider.reload();
  await vi.waitFor(() => expect(changes).toEqual(["T:b", "T:b", "T:a"]));
  expect(at(a, "hp").value).toBe(8);
});

test("a multiplexer marks mixed values, and sets all or none as one step", async () => {
  const { project, tree, handles } = await overSources();
  const both = multiplex(handles);
  expect([at(both, "hp"), at(both, "name")].map(({ isMixed, value }) => [isMixed, value])).toEqual([
    [false, 5],
    [true, undefined],
  ]);
  expect((await at(both, "tags").edit({ op: "remove", index: 0 })).ok).toBe(false);
  await at(both, "name").edit({ op: "set", value: "Z" });
  expect([at(both, "name").value, project.read("t/a.ini"), project.read("t/b.xml")]).toEqual([
    "Z",
    FILES["a.ini"].replace("A", "Z"),
    FILES["b.xml"].replace("B", "Z"),
  ]);
  await tree.undo();
  expect(project.snapshot("t")).toEqual(FILES);
});

test("an item is taken once from a parent and its child that are edited together", async () => {
  const project = oneType(schema, { "a.ini": "tags = p, q, r\n", "b.ini": "$extends = a\n" });
  const handles = await (await Tree.over(new SourceProvider(await project.workspace()))).open("T:a", "T:b");
  await at(multiplex(handles), "tags").edit({ op: "remove", index: 0 });
  expect(handles.map(({ value }) => value.tags.join())).toEqual(["q,r", "q,r"]);
});

test("grouping by attribute, over a multiplexer", async () => {
  const { project, handles } = await overSources();
  const view = groupFields(multiplex(handles));
  expect(view.children.map(({ name }) => name)).toEqual(["Combat", "name", "size", "tags", "prices", "effect"]);
  await at(view, "Combat", "armour").edit({ op: "set", value: 2 });
  expect([at(view, "Combat").value, at(view, "name").isMixed]).toEqual([{ hp: 5, armour: 2 }, true]);
  await at(view, "Combat").edit({ op: "revert" });
  expect([project.read("t/a.ini"), at(view, "Combat").isMixed]).toEqual([FILES["a.ini"], true]);
});
