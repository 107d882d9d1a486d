// The INI of other games: comment lines, values over several lines, stray lines and numbered lists.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { integer, list, map, object, string } from "../support/schemas.js";

const projectOf = (schema, text, source = {}) => oneType(schema, { "a.ini": text }, source);
const read = async (schema, text, source = {}) => (await projectOf(schema, text, source).baked()).a;
const set = (path, value) => ({ op: "set", path, value });

/** Returns the file's text after the command, and checks that undo restores it. */
async function edited(schema, text, command, source = {}) {
  const project = projectOf(schema, text, source);
  const workspace = await project.workspace();
  await workspace.apply([{ id: "T:a", ...command }]);
  const after = project.read("t/a.ini");
  await workspace.undo();
  expect(project.read("t/a.ini")).toBe(text);
  return after;
}

test("a marker starts a comment line, and a marker that is a word must stand alone", async () => {
  const text = "// w = 1\n  rem old\nremaining = 5 // five\n[s]// note\nw = 2";
  const schema = object({ remaining: integer, s: map(integer) });
  expect(await read(schema, text, { ini: { inlineComments: ["//", "rem"] } })).toEqual({ remaining: 5, s: { w: 2 } });
});

describe("multiline", () => {
  const source = { ini: { multiline: true } };

  test.each([
    ['{\n"deadzone": 0.35,\n"events": []\n}'],
    ["[\n[1, 2],\n[3]\n]"],
    ['[{\n"a": "} ; \\" (",\n"b": "x\n[y]\nz=1"\n}, {\n}]'],
    ["Array[int]([\n1\n])"],
    ["(X=1,\nY=2)"],
    ['["a ; b"]'],
    ["it's sad :( really"],
    ["(a) and (b"],
    ['"Run," he said'],
    ['"say \\"hi\\"\n\n; kept\n[b]\nC:\\\\ \\d" ; note', 'say "hi"\n\n; kept\n[b]\nC:\\ \\d'],
    ['"a \\" ; b"', 'a " ; b'],
    ['""', ""],
    ["[ ; one (\n1,\n; two ]\n2\n] ; end", "[\n1,\n2\n]"],
  ])("%j is one value with any line ends", async (written, value = written) => {
    const text = `v=${written}\nw=fine :)\n`;
    const files = { "lf.ini": text, "crlf.ini": text.replaceAll("\n", "\r\n"), "cr.ini": text.replaceAll("\n", "\r") };
    const asset = { v: value, w: "fine :)" };
    expect(await oneType(map(string), files, source).baked()).toEqual({ lf: asset, crlf: asset, cr: asset });
  });

  test("escapes apply in a value of several lines", async () => {
    const ini = { multiline: true, escapes: true };
    expect(await read(map(string), 'v="a\\u00e9\n\tb"', { ini })).toEqual({ v: "aé\n\tb" });
  });

  test("Godot's headers are names, on several lines too", async () => {
    const text = '[ext_resource path="res://a.png" id=1]\n[node groups=[\n"foes",\n]]\nz=1\n';
    const baked = await projectOf(map(integer), text, { ...source, records: "/*" }).baked();
    expect(baked).toEqual({ 'ext_resource path="res://a.png" id=1': {}, 'node groups=[\n"foes",\n]': { z: 1 } });
  });

  test.each(['v={\n"a": 1\nw=2', 'v="Axe\nw=2', 'v="Axe\nw="Bow"', "v=(sad\nw=glad :)", "v=(sad\n\n[s]\nw=:)"])(
    "%j is an error at its opening",
    async (text) => expect(await projectOf({}, text, source).faults()).toEqual(["t/a.ini:1:3 syntax"]),
  );

  test("without the option, the error names it", async () => {
    expect(await projectOf({}, "v={\n}").message()).toContain('"multiline": true');
    expect(await projectOf({}, "v={}\n}").message()).not.toContain("multiline");
  });

  test.each([
    ["v={\n1\n} ; c\nw=1\n", set(["v"], "{\n2\n}"), "v={\n2\n} ; c\nw=1\n"],
    ['v="a"\r\n', set(["v"], 'x\n"y"\\'), 'v="x\r\n\\"y\\"\\\\"\r\n'],
    ["w=1\nv=[\n[1]\n]\n", set(["x"], "(sad"), 'w=1\nv=[\n[1]\n]\nx="(sad"\n'],
    ["  w=1\n", set(["x"], "a\nb"), '  w=1\n  x="a\nb"\n'],
    ['w=1\nv="a\n; b"\nx=2\n', { op: "unset", path: ["v"] }, "w=1\nx=2\n"],
  ])("%j takes %j", async (text, command, after) => {
    expect(await edited(map(string), text, command, source)).toBe(after);
  });
});

describe("strayLines", () => {
  const source = { ini: { strayLines: "warning" } };

  test("a stray line is skipped with a warning, and the file is built and edited", async () => {
    const text = "a=1\nlost its sign\n=3\nb=2\n";
    const project = projectOf(map(integer), text, source);
    expect(await project.faults()).toEqual(["t/a.ini:2:1 stray-line!", "t/a.ini:3:1 stray-line!"]);
    expect(await project.baked()).toEqual({ a: { a: 1, b: 2 } });
    expect(await edited(map(integer), text, set(["b"], 5), source)).toBe(text.replace("b=2", "b=5"));
  });

  test.each([
    ...["[b", "b]", "x[b]", "[b] c", "[b]:"].map((line) => [line, "syntax"]),
    ...["<<<<<<< HEAD", "=======", ">>>>>>> theirs"].map((line) => [line, "merge-conflict"]),
  ])("%j stays an error", async (line, code) => {
    expect(await projectOf({}, `[a]\n${line}\nv=1`, source).faults()).toEqual([`t/a.ini:2:1 ${code}`]);
  });
});

describe("numbered lists", () => {
  const drops = list(object({ item: string, n: integer }));

  test.each([
    [list(string), "[v]\n10=eel, cod ; c\n08=ray\n08=ide\n+=gar\n[v]\n0=bib", ["eel, cod", "ray", "ide", "gar", "bib"]],
    [list(string), "[v]", []],
    [list(list(integer)), "[v]\n0=1,2\n1=3", [[1, 2], [3]]],
    [drops, "[v]\n1.item=a\n0.item=b\n1.n=2", [{ item: "a", n: 2 }, { item: "b" }]],
    [drops, "[v.1]\nitem=a\n[v.0]\nitem=b", [{ item: "a" }, { item: "b" }]],
    [map(string), "[v]\n0=a", { 0: "a" }],
    [list(map(string)), "[v]\n0=a", [{ 0: "a" }]],
    [list({ type: "object" }), "[v]\n0=a", [{ 0: "a" }]],
    [
      list({ type: "object", patternProperties: { "^\\d": string }, additionalProperties: false }),
      "[v]\n0=a",
      [{ 0: "a" }],
    ],
    [{ type: "array" }, "[v]\n0=a", [{ 0: "a" }]],
    [{ anyOf: [list(string), map(string)] }, "[v]\n0=a", { 0: "a" }],
  ])("%j reads %j", async (v, text, value) => expect(await read(object({ v }), text)).toEqual({ v: value }));

  test("a name among the numbers, and a bad item, are errors at their lines", async () => {
    const faults = await projectOf(object({ v: list(integer) }), "[v]\n0=1\nx=2\n1=b").faults();
    expect(faults).toEqual(["t/a.ini:3:1 unknown-field", "t/a.ini:4:3 wrong-type"]);
  });

  const insert = (index, value) => ({ op: "insert", path: ["v"], index, value });
  test.each([
    ["08=a\n09=b", insert(2, "x"), "08=a\n09=b\n10=x"],
    ["001 = a\n002 = b", insert(1, "x, y"), "001 = a\n003 = x, y\n002 = b"],
    ["10=a\n20=b\n30=c", insert(1, "x"), "10=a\n15=x\n20=b\n30=c"],
    ["10=a\n20=b\n30=c", insert(3, "x"), "10=a\n20=b\n30=c\n40=x"],
    ["1=a", insert(0, "x"), "2=x\n1=a"],
    ["+=a", insert(1, "x"), "+=a\n+=x"],
    ["; none", insert(0, "x"), "0 = x\n; none"],
    ["0=a\n1=b\n2=c", { op: "remove", path: ["v"], index: 1 }, "0=a\n2=c"],
    ["0=a\n; end", { op: "remove", path: ["v"], index: 0 }, "; end"],
    ["0=a ; A\n1=b\n2=c", { op: "move", path: ["v"], index: 0, to: 1 }, "0=b\n1=a ; A\n2=c"],
    ["0=a\n1=b ; B", set(["v", 1], "x"), "0=a\n1=x ; B"],
    ["1=a\n2=b", set(["v"], ["x", "b", "y"]), "1=x\n2=b\n3=y"],
  ])("%j takes %j", async (lines, command, after) => {
    expect(await edited(object({ v: list(string) }), `[v]\n${lines}\n`, command)).toBe(`[v]\n${after}\n`);
  });

  test.each([
    ["[v]\n0.item=a\n", insert(1, { item: "b", n: 2 }), "[v]\n0.item=a\n1.item=b\n1.n=2\n"],
    ["[v]\n0.item=a\n1.item=b\n", set(["v", 0, "n"], 2), "[v]\n0.item=a\n0.n=2\n1.item=b\n"],
    ["[v.0]\nitem=a\n", insert(1, { item: "b" }), "[v.0]\nitem=a\n\n[v.1]\nitem=b\n"],
    ["[v.0]\nitem=a\n[v.1]\nitem=b\n", { op: "remove", path: ["v"], index: 0 }, "[v.1]\nitem=b\n"],
  ])("the objects %j take %j", async (text, command, after) => {
    expect(await edited(object({ v: drops }), text, command)).toBe(after);
  });

  test("a new list is numbered if the field is in other files", async () => {
    const project = oneType(object({ hp: integer, v: list(string) }), { "a.ini": "hp=1\n", "b.ini": "[v]\n01=a\n" });
    await (await project.workspace()).apply([{ id: "T:a", ...set(["v"], ["x", "y"]) }]);
    expect(project.read("t/a.ini")).toBe("hp=1\n\n[v]\n01=x\n02=y\n");
  });
});

test("any edits of a numbered list with values of several lines give the list that was meant", async () => {
  const piece = fc.constantFrom(...'\n\n"\\([{}]);#=, a', " ; ", "\n[s]\n", "//");
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  const step = fc.tuple(fc.constantFrom("insert", "insert", "set", "remove", "move"), fc.nat(), fc.nat(), text);
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 6 }),
    fc.constantFrom("\n", "\r\n"),
    async (steps, end) => {
      const before = '[v]\n01={\n}\n02="a\nb" // c\n[w]\nx=1\n'.replaceAll("\n", end);
      const source = { ini: { multiline: true, inlineComments: [";", "//"] } };
      const project = projectOf(object({ v: list(string), w: map(integer) }), before, source);
      const workspace = await project.workspace();
      const v = ["{\n}", "a\nb"];
      for (const [wanted, i, j, value] of steps) {
        const op = v.length === 0 ? "insert" : wanted;
        const [index, to] = [i % (v.length + Number(op === "insert")), j % (v.length || 1)];
        await workspace.apply([{ id: "T:a", op, path: op === "set" ? ["v", index] : ["v"], index, to, value }]);
        if (op === "move") v.splice(to, 0, ...v.splice(index, 1));
        else v.splice(index, Number(op !== "insert"), ...(op === "remove" ? [] : [value]));
      }
      expect(await project.baked()).toEqual({ a: { v, w: { x: 1 } } });
      expect(project.read("t/a.ini")).toMatch(/^\[v\]\s+(\d+ ?=|\[w\])/);
    },
  );
  await fc.assert(property, seeded(12));
});
