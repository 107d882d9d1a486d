// INI sections as records: parents in headers, an index that lists them, and sections that are written twice.
import { describe, expect, test } from "vitest";
import { oneType, TestProject } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";

const schema = object({ a: integer, b: integer, tags: list(string) });
const projectOf = (text, source = {}) => oneType(schema, { "r.ini": text }, { records: "/*", ...source });
const rename = (key, to) => ({ op: "rename", id: `T:${key}`, key: to });
const duplicate = (key, to) => ({ op: "duplicate", id: `T:${key}`, key: to });
const remove = (key) => ({ op: "delete", id: `T:${key}` });
const create = (key, parents = []) => ({ op: "create", id: `T:${key}`, value: { a: 9 }, parents });
const setParents = (key, ...parents) => ({ op: "setParents", id: `T:${key}`, parents });

/** Returns the file's text after the commands, and checks that undo restores it. */
async function edited(text, commands, source = {}) {
  const project = projectOf(text, source);
  const workspace = await project.workspace();
  await workspace.apply([commands].flat());
  const after = project.read("t/r.ini");
  await workspace.undo();
  expect(project.read("t/r.ini")).toBe(text);
  return after;
}

describe("a parent in a header", () => {
  const bases = "[P]\na=1\nb=1\n[Q]\nb=2\n";

  test.each(["[C]:[P],[Q]", "[C] : [ P ]:[Q] ; see [R]", "[C]:P,Q;note", "[C]:P, Q, # note", "[C]:P\nBase=Q"])(
    "%j names two, whatever the source calls the directive",
    async (header) => expect((await projectOf(bases + header, { extends: "Base" }).baked()).C).toEqual({ a: 1, b: 2 }),
  );

  test.each([
    ["[C]:[P],[R]", "6:10 unknown-parent"],
    ["[C]:C", "6:5 inheritance-cycle"],
    ...["[C]:", "[C]:[P", "[C]:[P] Q", "[C]:P,,Q", "[C]: a=1"].map((header) => [header, "6:1 syntax"]),
  ])("%j is an error", async (header, fault) => {
    expect(await projectOf(bases + header).faults()).toEqual([`t/r.ini:${fault}`]);
  });

  test("a section that is no record cannot have one", async () => {
    expect(await oneType({}, { "r.ini": "[P]\n[C]:[P]" }).faults()).toEqual(["t/r.ini:2:6 bad-operator"]);
    expect(await projectOf("[u]:P\n[u.x]", { records: "/u/*" }).faults()).toEqual(["t/r.ini:1:5 bad-operator"]);
  });

  test("it survives a transform", async () => {
    const project = projectOf(`${bases}[C]:Q`, { extends: "Base", transform: "same.mjs" });
    project.write({ "same.mjs": "export default (record) => record;" });
    expect((await project.baked()).C).toEqual({ b: 2 });
  });

  test.each([
    ["[P]\n[C]:[P] ; c\n", rename("P", "a, b"), "[a, b]\n[C]:[a, b] ; c\n"],
    ["[P]\n[C]:P\n", rename("P", "a,b"), "[a,b]\n[C]:[a,b]\n"],
    ["[P]\n[C]:P\n", rename("C", "D"), "[P]\n[D]:P\n"],
    ["[P]\n[C]:P\na=1\n", duplicate("C", "D"), "[P]\n[C]:P\na=1\n\n[D]:P\na=1\n"],
    ["[P]\n[C]:[P]\na=1\n", create("D", ["C"]), "[P]\n[C]:[P]\na=1\n\n[D]:[C]\na=9\n"],
    ["[P]\n[Q]\n[C]: P ; c\n", setParents("C", "Q", "P"), "[P]\n[Q]\n[C]: Q,P ; c\n"],
    ["[P]\n[Q] ; c\n[C]:[P]\n", setParents("Q", "P"), "[P]\n[Q]:[P] ; c\n[C]:[P]\n"],
    ["[P]\n[Q]\n[C]:[P]\n$extends=Q\na=1\n", setParents("C"), "[P]\n[Q]\n[C]\na=1\n"],
    ["[P]\n[C]:[P]\n", { op: "set", id: "T:C", path: ["a"], value: 1 }, "[P]\n[C]:[P]\na = 1\n"],
  ])("%j takes %j", async (text, command, after) => expect(await edited(text, command)).toBe(after));

  test("a parent that a header names cannot be removed", async () => {
    await expect(edited("[P]\n[C]:P\n", remove("P"))).rejects.toThrow("T:P is used by T:C");
  });
});

describe("listedIn", () => {
  const source = { listedIn: "Units" };

  test("takes each listed section once, and their unlisted ancestors as templates", async () => {
    const text = "[units]\n0=A;x\n1=b ; y\n2=A\n3=\n[A]:P\n[B]\n[C]\n[P]:Q\n[Q]\na=1\n[Gun]\na=no\n[Units]\n+=C";
    const project = projectOf(text, { ...source, records: undefined });
    expect(await project.faults()).toEqual([]);
    expect(await project.baked()).toEqual({ A: { a: 1 }, B: {}, C: {} });
  });

  test("a name with no section, and a file with no index, are warnings", async () => {
    const project = projectOf("[Units]\n0=A\n1=B\n[A]", source).write({ "t/s.ini": "[B]" });
    expect(await project.faults()).toEqual(["t/r.ini:3:3 no-records!", "t/s.ini:1:1 no-records!"]);
  });

  test("two indexes of one type share their parents", async () => {
    const sources = ["Land", "Air"].map((listedIn) => ({ files: "r.ini", listedIn }));
    const text = "[Land]\n0=A\n[Air]\n0=B\n1=C\n[P]\na=1\n[A]:P\n[B]:P\n[C]:A";
    const project = new TestProject({ "bake.json": { types: { T: { schema: "t.json", sources } } } });
    project.write({ "t.json": schema, "r.ini": text });
    expect(await project.baked()).toEqual({ A: { a: 1 }, B: { a: 1 }, C: { a: 1 } });
  });

  test.each([
    ["[Units]\n0=A;x\n1=a\n[A]\n", rename("A", "B"), "[Units]\n0=B;x\n1=B\n[B]\n"],
    ["[Units]\n0=A\n[P]\n[A]:P\n", rename("P", "Q"), "[Units]\n0=A\n[Q]\n[A]:Q\n"],
    ["[Units]\n09=A\n[A]\n[Gun]\n", create("B"), "[Units]\n09=A\n10=B\n[A]\n\n[B]\na=9\n[Gun]\n"],
    ["[Units]\n0=A\n1=B\n[A]\n", create("B"), "[Units]\n0=A\n1=B\n[A]\n\n[B]\na=9\n"],
    ["[Units]\n", create("B"), "[Units]\n0 = B\n\n[B]\na = 9\n"],
    ["[A]\na=1\n[Units]\n+=A\n", duplicate("A", "B"), "[A]\na=1\n\n[B]\na=1\n[Units]\n+=A\n+=B\n"],
    ["[Units]\n0=A\n1=B\n2=A\n[P]\n[A]:P\n[B]\n", remove("A"), "[Units]\n1=B\n[P]\n[B]\n"],
    ["[Units]\n0=A\n[P]\n[Q]:P\n[A]:Q\n", [remove("A"), remove("P"), remove("Q")], "[Units]\n"],
    ["[Units]\n0=A\n[P]\n[A]:P\n", setParents("A"), "[Units]\n0=A\n[P]\n[A]\n"],
  ])("%j takes %j", async (text, command, after) => expect(await edited(text, command, source)).toBe(after));

  test.each([create("Gun"), rename("A", "Gun"), duplicate("A", "Gun")])("%j cannot take another section", (command) =>
    expect(edited("[Units]\n0=A\n[A]\n[Gun]\n", command, source)).rejects.toThrow('has a section "Gun" already'),
  );
});

describe("a repeated section", () => {
  const source = { duplicates: "last" };
  const text = "[A]\na=1\n[B]\n[A]\nb=2\n";

  test("goes on with the first only if the source says so", async () => {
    expect(await projectOf(text).message()).toContain('"duplicates": "last"');
    expect(await projectOf(text, source).faults()).toEqual([]);
    expect(await projectOf(text, source).baked()).toEqual({ A: { a: 1, b: 2 }, B: {} });
  });

  test("is another record if a field holds the key", async () => {
    const project = projectOf("[A]\na=1\n[A]\na=2", { ...source, key: "a" });
    expect(await project.baked()).toEqual({ 1: { a: 1 }, 2: { a: 2 } });
  });

  test.each([
    [text, { op: "set", id: "T:A", path: ["a"], value: 5 }, "[A]\na=5\n[B]\n[A]\nb=2\n"],
    [text, { op: "set", id: "T:A", path: ["tags"], value: ["x"] }, `${text}tags=x\n`],
    ["[A]\na=1\n[A]\na=2\n", { op: "set", id: "T:A", path: ["a"], value: 5 }, "[A]\na=1\n[A]\na=5\n"],
    ["[A]\na=1\n[A]\na=2\n", { op: "unset", id: "T:A", path: ["a"] }, "[A]\n[A]\n"],
    [text, rename("A", "C"), "[C]\na=1\n[B]\n[C]\nb=2\n"],
    [text, remove("A"), "[B]\n"],
    [text, duplicate("A", "C"), "[A]\na=1\n\n[C]\na=1\n\n[C]\nb=2\n[B]\n[A]\nb=2\n"],
    ["[P]\n[Q]\n[A]:P\n[A]:P\n", setParents("A", "Q"), "[P]\n[Q]\n[A]:Q\n[A]\n"],
  ])("%j takes %j", async (before, command, after) => expect(await edited(before, command, source)).toBe(after));
});

test.each([
  [{ format: "json", listedIn: "Units" }, "listedIn is for INI files, and this source's are JSON"],
  [{ files: "t/*.xml", ini: { multiline: true } }, "ini.multiline is for INI files, and this source's are XML"],
  [{ format: "json", ini: { strayLines: "warning" } }, "ini.strayLines is for INI files"],
  [{ listedIn: "Units", records: "/units/*" }, '"records" must be "/*"'],
])("the source %j is refused", async (source, message) => {
  await expect(projectOf("", source).workspace()).rejects.toMatchObject({
    diagnostics: [{ code: "bad-project", message: expect.stringContaining(message) }],
  });
});

test("the older INI options are allowed on any source", async () => {
  const source = { format: "json", ini: { inlineComments: ["#"], escapes: true } };
  expect(await oneType(schema, { "a.json": { a: 1 } }, source).baked()).toEqual({ a: { a: 1 } });
});

describe("the sections that no index lists", () => {
  const text = "[Cars]\n0=jeep\n[Men]\n0=GI\n[JEEP]\na=1\n[GI]\na=2\n[Gun]\na=3\n";
  const rest = { listedIn: ["!Cars", "!Men"] };

  test("are taken by naming the indexes with !", async () => {
    expect(await projectOf(text, rest).baked()).toEqual({ Gun: { a: 3 } });
    expect(
      await projectOf(text, { listedIn: ["Cars"] })
        .message()
        .catch((failure) => failure.diagnostics[0].message),
    ).toContain('each starts with "!"');
  });

  test("are edited without touching an index", async () => {
    expect(await edited(text, [rename("Gun", "Rifle"), create("Mine")], rest)).toBe(
      `${text.replace("Gun", "Rifle")}\n[Mine]\na=9\n`,
    );
    await expect(edited(text, create("JEEP"), rest)).rejects.toThrow("JEEP");
  });
});
