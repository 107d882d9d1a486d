// Tests how scripts and content depend on each other: recompiling, script variables and renames.
import { expect, onTestFinished, test, vi } from "vitest";
import { explanationOf } from "../../src/bake/result.js";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { Scripts } from "../../src/repo/scripts/scripts.js";
import { parseScript } from "../../src/script/compile.js";
import { integer, object, string } from "../support/schemas.js";
import { scriptFiles, withScripts } from "../support/scripts.js";

const unit = (more = {}) =>
  object({
    hp: integer,
    script: { ...string, "x-ref": "Script" },
    set: { type: "object", "x-variables-of": "script" },
    ...more,
  });
const withUnits = (scripts, files = {}) =>
  withScripts(
    scripts,
    { "t.json": unit(), "t/orc.ini": "hp = 1", ...files },
    { T: { schema: "t.json", sources: ["t/*"] } },
  );

test("a script is compiled when it, or something that it uses, changes, and only then", async () => {
  const project = withUnits({
    host: "Native Function Go(Number speed = 1)",
    door: "Number knocks Function Knock() { }",
    goes: "Function F() { Go() }",
    knocks: "Function F(Entity e) { e.Knock() Print(e.knocks) }",
    reads: 'Function F() { Print(T("orc").hp) }',
  });
  await project.load();
  const compile = vi.spyOn(Scripts.prototype, "compile");
  onTestFinished(() => compile.mockRestore());
  const compiledAfter = async (files) => {
    compile.mockClear();
    await project.write(files).load();
    return compile.mock.calls.map(([file]) => file.slice(2, -7)).sort();
  };
  const steps = [
    [scriptFiles({ host: "/// Go.\nNative Function Go(Number speed = 1) Native Bool other" }), ["host"]],
    [scriptFiles({ host: "Native Function Go(Number speed = 2)" }), ["goes", "host"]],
    [scriptFiles({ door: "Bool more Number knocks = 1 Function Knock() { Print(1) }" }), ["door"]],
    [scriptFiles({ gate: "Number knocks Function Knock() { }" }), ["gate"]],
    [scriptFiles({ gate: "String knocks" }), ["gate", "knocks"]],
    [{ "t/orc.ini": "hp = 2", "t/imp.ini": "" }, []],
    [{ "t.json": unit({ name: string }) }, []],
    [{ "t.json": unit({ hp: string }) }, ["reads"]],
  ];
  for (const [files, expected] of steps) expect([files, await compiledAfter(files)]).toEqual([files, expected]);
  const { reasons } = await project.write(scriptFiles({ host: "Native Function Go()" })).build();
  expect(Object.fromEntries(explanationOf(reasons))).toEqual({
    "Script:goes": "a declaration or a type that it uses changed",
  });
  expect(await project.remove("t/orc.ini").faults()).toEqual(["s/reads.zephyr:1:24 unknown-reference"]);
});

const DOOR = "Number speed Bool isOpen String label Vec2 at Entity next List<Number> codes T guard";

test("an asset sets variables to the same values in every format", async () => {
  const set = { speed: 0.5, isOpen: true, label: "007", at: [4, -2], next: "gate-1", codes: [1], guard: "orc" };
  const project = withUnits(
    { door: DOOR },
    {
      "t/a.json": { script: "door", set },
      "t/b.ini":
        "script = door\n[set]\nspeed = 50% # slow\nisOpen = yes\nlabel = 007\nat = 4, -2\nnext = gate-1\ncodes = 1\nguard = orc",
      "t/c.xml":
        '<t script="door"><set speed=".5" isOpen="on" label="007"><at>4, -2</at><next>gate-1</next><codes>1</codes><guard>orc</guard></set></t>',
    },
  );
  const { a, b, c } = await project.baked();
  expect([a.set, b.set, c.set]).toEqual([set, set, set]);
  expect(
    (
      await project
        .write(scriptFiles({ door: DOOR.replace("String", "Number") }))
        .remove("t/a.json")
        .baked()
    ).b.set.label,
  ).toBe(7);
  project.bake("set", "T:b", "/set/speed", "3");
  expect(project.read("t/b.ini")).toContain("speed = 3");
});

test.each([
  ["a.ini", "script = door\nset.sped = 1", "2:5 unknown-field", 'did you mean "speed"'],
  ["a.ini", "script = door\nset.speed = fast", "2:13 wrong-type", 'must be a number, not "fast"'],
  ["a.json", '{ "script": "door", "set": { "speed": "1" } }', "1:39 wrong-type", "is a Number"],
  ["a.json", '{ "script": "door", "set": { "next": 1 } }', "1:38 wrong-type", "give its id"],
  ["a.ini", "script = door\nset.at = 1, 2, 3", "2:10 wrong-type", "give 2 numbers"],
  ["a.ini", "script = door\nset.guard = ork", "2:13 unknown-reference", 'did you mean "orc"'],
  ["a.ini", "script = dor\nset.speed = 1", "1:10 unknown-reference", 'did you mean "door"'],
  ["a.ini", "[set]\nspeed = 1", "1:2 missing-field", "names no script"],
])("a mistake in variables: %s %j", async (file, text, diagnostic, words) => {
  const project = withUnits({ door: DOOR }, { [`t/${file}`]: text });
  expect([await project.faults(), await project.message()]).toEqual([
    [`t/${file}:${diagnostic}`],
    expect.stringContaining(words),
  ]);
});

test("variables take every form that a field does", async () => {
  const door = "List<Number> ns List<Number> none List<Vec2> path Bool on Number speed List<T> guards";
  const project = withUnits(
    { door },
    {
      "t/a.ini": "script = door\n[set]\nNS = 1\nNS[] = 2\nnone =\npath[] = 1, 2\non = 1\nspeed =\nguards = orc, a",
      "t/b.xml":
        '<t script="door"><set><ns><i>1</i><i>2</i></ns><none/><path x="1" y="2"/><on/><guards>orc</guards><guards>a</guards></set></t>',
    },
  );
  const set = { ns: [1, 2], none: [], path: [[1, 2]], on: true, guards: ["orc", "a"] };
  const { a, b } = await project.baked();
  expect([a.set, b.set]).toEqual([set, { ...set, path: [{ x: 1, y: 2 }] }]);
  await (await project.workspace()).apply([{ op: "rename", id: "T:orc", key: "ogre" }]);
  expect(project.read("t/a.ini")).toContain("guards = ogre, a");
});

test("a script's error is not echoed by what uses it", async () => {
  const user = "Function F(Entity e) { Go(e.speed) }";
  const project = withUnits(
    { door: "Native Function Go(Number speed\n5 Number speed", user },
    { "t/a.ini": "script = door\nset.speed = 1" },
  );
  expect(await project.faults()).toEqual(["s/door.zephyr:1:27 syntax"]);
  const conflict = "<<<<<<< ours\nNumber speed\n=======\nNative Function Go(Number n)\n>>>>>>> theirs\n";
  expect(await project.write(scriptFiles({ door: conflict })).faults()).toEqual(["s/door.zephyr:1:1 merge-conflict"]);
});

test("rename covers the keys in scripts, and scripts themselves", async () => {
  const user = '\ufeff// "orc"\r\nT t = T( "orc" )  Entity e = Spawn("door")  String s = "orc"';
  const project = withUnits({ door: "T guard", user }, { "t/a.ini": "script = door\nset.guard = orc" });
  const before = project.snapshot(".");
  const workspace = await project.workspace();
  await expect(workspace.apply([{ op: "delete", id: "Script:door" }])).rejects.toThrow("used by T:a and Script:user");
  await workspace.apply([
    { op: "rename", id: "T:orc", key: "ogre" },
    { op: "rename", id: "Script:door", key: "in/gate" },
  ]);
  expect(project.read("s/user.zephyr")).toBe(
    '\ufeff// "orc"\r\nT t = T( "ogre" )  Entity e = Spawn("in/gate")  String s = "orc"',
  );
  expect([project.read("t/a.ini"), project.read("s/in/gate.zephyr")]).toEqual([
    "script = in/gate\nset.guard = ogre",
    "T guard",
  ]);
  await workspace.undo();
  expect(project.snapshot(".")).toEqual(before);
});

test("however a script is saved, it bakes to the same bytes", async () => {
  const text = '// é\nState S {\n  OnEnter() { Print("é\nb") }\n}\n';
  const saved = [
    text,
    text.replaceAll("\n", "\r\n"),
    text.replaceAll("\n", "\r"),
    `\ufeff${text}`,
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(text, "latin1"),
  ];
  const hashes = new Set();
  for (const a of saved) {
    const project = withScripts({ a });
    await project.load();
    hashes.add(project.manifest().packs[0].sha256);
  }
  expect(hashes.size).toBe(1);
});

test.each([
  ["blocks", 99, (n) => `Function F() { ${"if (true) {".repeat(n)}${"}".repeat(n)} }`],
  ["brackets", 99, (n) => `Number a = ${"(".repeat(n)}1${")".repeat(n)}`],
  ["operators", 255, (n) => `Number a = 1${" + 1".repeat(n)}`],
  ["signs", 255, (n) => `Number a = ${"-".repeat(n)}1`],
  ["members", 16, (n) => `Entity e Function F() { e${".e".repeat(n)} = null }`],
])("%s nest up to a limit", async (_, most, make) => {
  const codes = async (n) => (await withScripts({ a: make(n) }).build()).diagnostics.map(({ code }) => code);
  expect([await codes(most), await codes(most + 1), await codes(50_000)]).toEqual([[], ["too-deep"], ["too-deep"]]);
});

test("the syntax tree keeps every range and comment", () => {
  const text = "/// Doc.\nFunction F(Number n = 1) { /* why */ if (n) { n += (2) } } // end";
  const { members, comments, tokens } = parseScript(new SourceText("a", text), expect.unreachable);
  const [{ parameters, body }] = members;
  const [{ arms }] = body.statements;
  const nodes = [
    members[0],
    parameters[0],
    body.statements[0],
    arms[0].body.statements[0].expression.right,
    ...comments,
  ];
  expect(nodes.map(({ start, end }) => text.slice(start, end))).toEqual([
    text.slice(9, -7),
    "Number n = 1",
    "if (n) { n += (2) }",
    "(2)",
    "/// Doc.",
    "/* why */",
    "// end",
  ]);
  const pieces = [...tokens, ...comments].sort((a, b) => a.start - b.start);
  expect(
    pieces
      .map((each) => each.text)
      .join("")
      .replace(/\s/g, ""),
  ).toBe(text.replace(/\s/g, ""));
});

test("a script is compiled again when an enum that it reads loses a member", async () => {
  const weapon = (members) => ({ "w.json": { properties: { element: { enum: members } } } });
  const types = { Weapon: { schema: "w.json", sources: ["w/*"] } };
  const script = 'Function F(Weapon w) { Print(w.element == "frost") }';
  const project = withScripts({ a: script }, { ...weapon(["fire", "frost"]), "w/axe.ini": "" }, types);
  expect(await project.faults()).toEqual([]);
  expect(await project.write(weapon(["fire", "acid"])).faults()).toEqual(["s/a.zephyr:1:43 not-allowed!"]);
});
