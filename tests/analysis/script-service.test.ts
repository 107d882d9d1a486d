// What a text editor is told about scripts. In each text, ^ marks the cursor.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { keysToOffer, MAX_COMPLETIONS } from "../../src/analysis/text/key-completions.js";
import { scriptServiceOf } from "../../src/analysis/text/scripts/script-service.js";
import { variablesOfScript } from "../../src/analysis/text/scripts/script-variables.js";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { Disk } from "../../src/files/disk.js";
import { Overlay } from "../../src/files/overlay.js";
import { Recorder } from "../../src/files/recorder.js";
import { Project } from "../../src/repo/project.js";
import { BUILD_REF } from "../../src/runtime/loader/build-ref.js";
import { LoadedContent } from "../../src/runtime/loader/content.js";
import { BUILT_IN_VALUES, BUILT_INS } from "../../src/script/check/built-ins.js";
import { HOOKS } from "../../src/script/syntax/tree.js";
import { filesBelow, sample, TestProject } from "../support/project.js";
import { seeded } from "../support/random-types.js";
import { recording, withScripts } from "../support/scripts.js";

const MAIN = "s/main.zephyr";

/** A project with unsaved text. */
class Editor {
  bytecode = new Map();

  constructor(folder) {
    this.files = new Overlay(new Disk(folder.dir));
    this.project = new Project(folder.dir, new Recorder(this.files));
  }

  async type(texts) {
    for (const [file, text] of Object.entries(texts)) this.files.unsaved.set(file, Buffer.from(text));
    this.project.recorder.refresh(Object.keys(texts));
    await this.project.load({ put: (type, key, value) => void (type === "Script" && this.bytecode.set(key, value)) });
  }

  text(file) {
    return Buffer.from(this.files.read(file).bytes).toString();
  }

  async ask(method, marked, file = MAIN) {
    await this.type({ [file]: marked.replace("^", "") });
    return scriptServiceOf(this.project, file)[method](marked.indexOf("^"));
  }

  async labels(marked) {
    return (await this.ask("completionsAt", marked)).items.map(({ label }) => label);
  }

  async accept(marked, label) {
    const { items } = await this.ask("completionsAt", marked);
    return applyEdits(this.text(MAIN), [items.find((item) => item.label === label).edit]);
  }

  async hover(marked) {
    return (await this.ask("hoverAt", marked))?.parts.map(({ text }) => text);
  }

  async target(marked, file) {
    return (await this.ask("nameAt", marked, file))?.target;
  }

  /** Returns the new text of each file, or the reason for a refusal. */
  async rename(marked, name, file) {
    return this.textsAfter((await this.target(marked, file)).rename(name));
  }

  textsAfter(edits) {
    if (typeof edits === "string") return edits;
    return Object.fromEntries(Array.from(edits, ([file, each]) => [file, applyEdits(this.text(file), each)]));
  }
}

const SCRIPTS = {
  main: "",
  game: `/// Walk there.
Native Function MoveTo(Vec2 position, Number speed = 1)
Native Function Ask(String text): Number Waits
/// What is left.
Native Number health
/// It was struck.
Event OnHit(Number damage, String by = "nobody")`,
  "doors/door": "/// How often.\nNumber knocks\n/// Raps on it.\nFunction Knock(Entity by) { knocks += 1 }",
  story: "/// The start.\nQuest FindKey { State Search { OnEnter() { Finish() } } }",
};

const WEAPON = {
  description: "Something to fight with.",
  properties: {
    damage: { type: "integer", description: "Per blow.", minimum: 0, maximum: 99, default: 1 },
    "max-hp": { type: "number" },
    element: { enum: ["fire", "ice"] },
    tags: { type: "array", items: { enum: ["old", "rare"] } },
    upgrade: { type: "string", "x-ref": "Weapon" },
    cost: { type: "object", properties: { gold: { type: "integer" } } },
    note: {},
  },
};

const SPAWN = {
  script: { type: "string", "x-ref": "Script" },
  variables: { type: "object", "x-variables-of": "script" },
};

function game(scripts = {}, files = {}, spawn = SPAWN) {
  const data = {
    "weapon.json": WEAPON,
    "enemy.json": {
      properties: {
        ...spawn,
        id: { type: "string" },
        pets: { type: "array", items: { type: "object", properties: spawn } },
      },
    },
    "weapons/axe.ini": "damage = 7",
    "weapons/bow.ini": "damage = 4",
    "weapons/base.ini": "$abstract = true",
    "enemies/none.ini": "",
  };
  const tables = files["enemies/imps.csv"] ? [{ files: "enemies/*.csv", records: "/*", key: "id" }] : [];
  const types = {
    Weapon: { schema: "weapon.json", sources: ["weapons/*"] },
    Enemy: { schema: "enemy.json", sources: [{ files: ["enemies/*", "!enemies/*.csv"] }, ...tables] },
  };
  return new Editor(withScripts({ ...SCRIPTS, ...scripts }, { ...data, ...files }, types));
}

/** Puts code in a handler that is never closed. */
const typing = (code) => `Weapon held\nList<Weapon> bag\nEntity other\nState S { OnEnter() {\n${code}`;
const inHandler = (code) => `${typing(code)}\n} }`;
const places = (ranges) =>
  ranges.map(
    ({ source, start, end }) => `${source.file}:${source.lineAt(start).number} ${source.text.slice(start, end)}`,
  );

describe("completion", () => {
  const FIELDS = Object.keys(WEAPON.properties);

  test("some places take exactly one list, whether or not the text goes on", async () => {
    const editor = game();
    for (const [code, labels] of [
      ["Print(held.^", FIELDS],
      ["if (held.upgrade.dam^", FIELDS],
      ['Print(1 + Weapon("axe").^', FIELDS],
      ["for (Weapon w in bag) { Print(w.^", FIELDS],
      ["bag[0].cost.^", ["gold"]],
      ['held["^', FIELDS],
      ["Vec3 v  Print((v * 2).^", ["x", "y", "z"]],
      ["bag.^", ["count", "Add", "Remove", "RemoveAt", "Contains", "Clear"]],
      ["other.^", ["health", "knocks", "held", "bag", "other", "OnHit", "Knock", "MoveTo"]],
      ["if (held == ) { Vec2 v  v.^", ["x", "y"]],
      ['held = Weapon("^', ["axe", "bow"]],
      ['held = Weapon(key: "a^")', ["axe", "bow"]],
      ['Spawn("^', ["doors/door", "game", "main", "story"]],
      ['if (held.element == "^', ["fire", "ice"]],
      ['if (held.tags.Contains("^")', ["old", "rare"]],
      ["ChangeState(^", ["S"]],
      ["if (Finished(^", ["FindKey"]],
      ["Broadcast(^", ["OnHit", "Knock"]],
      ['Print(Text("{who} has {n, plural, other {# {what}}}", who: 1, ^', ["n:", "what:"]],
      ['Print(Text("{who}", ^', ["who:"]],
      ["MoveTo(speed: 1, ^", ["position:"]],
      ["Broadcast(OnHit(damage: 1 ^", ["by:"]],
      ["for (Weapon w ^", ["in"]],
      ["if (held) { } else ^", ["if"]],
      ...["// held.^", "/* ^ */", "/* held.^", 'Print("held.^', "Number ^", "List<Weapon> na^", "Print(1.^"].map(
        (code) => [code, []],
      ),
      ...["unknown.^", '"text".^', "Print(held ^", "return ^", "/^"].map((code) => [code, []]),
    ])
      for (const text of [typing(code), inHandler(code)]) expect(await editor.labels(text), text).toEqual(labels);
  });

  test("names and keywords are those that fit the place", async () => {
    const editor = game();
    for (const [text, wanted, unwanted] of [
      ["^", "State Quest Function Native Event Number Weapon", "OnEnter When if Print"],
      ["State S { OnEnter() { }\n On^ }", "OnUpdate OnExit Function Vec2", "OnEnter State Native if"],
      ["State S { }\n^", "State", "OnEnter"],
      ["Quest Q { ^", "When State Function", "Quest OnEnter"],
      ["Number outer\nQuest Q { Number inner State S { OnEnter() { ^", "inner Finish", "outer"],
      ["Quest Q { When ^", "Finished true", "State if"],
      ["Native ^", "Function Number", "State"],
      ["Native Function F() ^", "Waits Until", "Print"],
      ["Native Function F() Until ^", "MoveTo", "OnHit"],
      ["Function F(^", "Number Weapon List", "Print"],
      ["Function F(): ^", "Bool Weapon", "Print State"],
      ["Function OnHit(^", "damage by Number", "Print"],
      ["Number a\nNumber b = ^\nNumber c", "a Pi", "b c if State"],
      ["Function F(Number n) { Number a\n { } ^\n Number b }\nFunction G() { }", "n a F G if", "b true break"],
      ["Function F() { if (true) { Number a }\n^ }", "else", "a"],
      ["Function F() { while (true) { Number a\n^", "a break continue ChangeState", "else Finish"],
      ["Function F(): Number { return ^", "Pi true MoveTo", "if Number"],
      ["Function F(Number a, Number b = a^, Number c) { }\nNumber d", "a d", "b c"],
      ["Function F(): Number { ^", "return", "ChangeState"],
      ["Function F() {\nFunction G() { }\n^", "State", "if"],
      ["Number a\nFunction (Number n) { ^ }", "a if", "State"],
      ["State A { Number a Function F() { } }\nState B { Number b OnEnter() { ^ } }", "b", "a F OnEnter"],
      [typing("MoveTo(Vec2(1, 2), ^"), "speed: held", "position: if"],
      [typing("Print(held\n^"), "if held", "text: true"],
      [typing("if (held.element != ^"), "fire held", "if"],
    ]) {
      const labels = await editor.labels(text);
      expect(labels, text).toEqual(expect.arrayContaining(wanted.split(" ")));
      for (const label of unwanted.split(" ")) expect(labels, text).not.toContain(label);
    }
  });

  test("an edit is written as a script needs it", async () => {
    const editor = game({}, { 'weapons/a"b.ini': "" });
    for (const [code, label, after] of [
      ["Print(held.da^)", "damage", "Print(held.damage)"],
      ["Print(held.m^)", "max-hp", 'Print(held["max-hp"])'],
      ['Print(Weapon("a^xe"))', "bow", 'Print(Weapon("bow"))'],
      ['Print(Weapon("^))', 'a"b', 'Print(Weapon("a\\"b"))'],
      ['held = Weapon("^) Print("x")', "axe", 'held = Weapon("axe") Print("x")'],
      ["Print(Weapon(a^))", "axe", 'Print(Weapon("axe"))'],
      ["MoveTo(sp^)", "speed:", "MoveTo(speed: )"],
    ])
      expect(await editor.accept(inHandler(code), label)).toBe(inHandler(after));
    expect(await editor.accept("Function On^", "OnHit")).toBe("Function OnHit(Number damage, String by)");
  });

  test("items have their parameters and help, and an inner name hides an outer one", async () => {
    const editor = game();
    const itemsOf = async (code, name) =>
      (await editor.ask("completionsAt", typing(code))).items.filter(({ label }) => label === name);
    expect(await itemsOf("^", "MoveTo")).toMatchObject([
      { detail: "Native Function MoveTo(Vec2 position, Number speed = 1)", help: "Walk there." },
    ]);
    expect(await itemsOf("Bool held\n^", "held")).toMatchObject([{ detail: "Bool held" }]);
    expect((await itemsOf("held.^", "damage"))[0].help).toContain("Per blow.");
    const { items } = await editor.ask("completionsAt", "Quest Q { When ^");
    const helped = items.filter(({ help }) => help).map(({ label }) => label);
    expect(helped).toEqual(expect.arrayContaining([...BUILT_INS.keys(), ...BUILT_IN_VALUES.keys()]));
  });

  test("a long list of keys is cut by prefix, and follows edits", async () => {
    const table = (keys) => JSON.stringify(Object.fromEntries(keys.map((key) => [key, {}])));
    const keys = Array.from({ length: 1200 }, (_, i) => `k${i}`);
    const types = { T: { schema: "t.json", sources: [{ files: "all.json", records: "/*" }] } };
    const editor = new Editor(withScripts({ main: "" }, { "t.json": {}, "all.json": table(keys) }, types));
    const { items, isIncomplete } = await editor.ask("completionsAt", 'T t = T("^');
    expect([items.length, isIncomplete]).toEqual([MAX_COMPLETIONS, true]);
    expect(await editor.labels('T t = T("K99^')).toEqual(keys.filter((key) => key.startsWith("k99")).sort());
    await editor.type({ "all.json": table([...keys.filter((key) => key !== "k999"), "K999b", "k999a"]) });
    expect(await editor.labels('T t = T("k999^')).toEqual(["k999a", "K999b"]);
    await editor.type({ "all.json": table(["one"]) });
    expect(keysToOffer(editor.project, ["T"], "x")).toMatchObject({
      assets: [{ entry: { key: "one" } }],
      isIncomplete: false,
    });
  });
});

test("signature help marks the argument at the cursor", async () => {
  const editor = game();
  for (const [code, shown] of [
    ["MoveTo(^", "Native Function MoveTo([Vec2 position], Number speed = 1)"],
    ["MoveTo(Vec2(1, 2), ^", "Native Function MoveTo(Vec2 position, [Number speed = 1])"],
    ["MoveTo(speed: (1 + ^", "Native Function MoveTo(Vec2 position, [Number speed = 1])"],
    ["MoveTo(speed: 1 position: ^", "Native Function MoveTo([Vec2 position], Number speed = 1)"],
    ["MoveTo(Vec2(1, ^", "Vec2(Number x, [Number y]): Vec2"],
    ['Ask("a, b^', "Native Function Ask([String text]): Number Waits"],
    ["Wait(1, ^", "Wait(Number seconds)"],
    ["other.Knock(^", "Function Knock([Entity by])"],
    ["Broadcast(OnHit(1, ^", 'Event OnHit(Number damage, [String by = "nobody"])'],
    ["bag.Add(^", "Add([Weapon item])"],
    ["Sum([1, ^", "Function Sum([List<Number> all], Vec2 at = Vec2(0, 1)): Number"],
    ["Wait(1) ^", undefined],
    ["Wait(1\nheld^", undefined],
  ]) {
    const sum = "Function Sum(List<Number> all,\n Vec2 at = Vec2(0, 1)): Number { return 0 }\n";
    const { label, parameters, activeParameter } = (await editor.ask("signatureAt", sum + typing(code))) ?? {};
    const { start, end } = parameters?.[activeParameter] ?? {};
    expect(start ? `${label.slice(0, start)}[${label.slice(start, end)}]${label.slice(end)}` : label, code).toBe(shown);
  }
});

test("a hover describes the name, in a finished statement or not", async () => {
  const editor = game();
  for (const [code, parts] of [
    ["Print(he^ld", ["Weapon held"]],
    ["Print(held.dam^age", ["Number damage", "Per blow.", "It is at least 0 and at most 99.", "The default is 1."]],
    ['Print(held["ele^ment"]', ["String element", 'It is "fire" or "ice".']],
    ['Print(Weapon("a^xe")', ["Weapon:axe", "weapons/axe.ini"]],
    ['Spawn("doors/do^or"', ["Script:doors/door", "s/doors/door.zephyr"]],
    ["Move^To(Vec2(1, 2)", ["Native Function MoveTo(Vec2 position, Number speed = 1)", "Walk there."]],
    ["Print(other.^health", ["Native Number health", "What is left."]],
    ["Print(other.knocks^", ["Number knocks", "How often."]],
    ["other.Kn^ock(other", ["Function Knock(Entity by)", "Raps on it."]],
    ["Broadcast(On^Hit()", ['Event OnHit(Number damage, String by = "nobody")', "It was struck."]],
    ["Print(delta^Time", ["Number deltaTime", "The seconds that this update stands for."]],
    ["Print(1^", undefined],
    ['Print("he^ld"', undefined],
  ])
    for (const text of [typing(code), inHandler(`${code})`)]) expect(await editor.hover(text), text).toEqual(parts);
  expect(await editor.hover(inHandler("MoveTo(spe^ed: 2)"))).toEqual(["Number speed = 1"]);
  expect(await editor.hover("Bool b = Finished(Find^Key)")).toEqual(["Quest FindKey", "The start."]);
  expect(await editor.hover("Function On^Hit() { }")).toEqual(["Function OnHit()", "It was struck."]);
});

test("names lead to their declarations and uses", async () => {
  const editor = game({ bell: "Number knocks\nFunction OnHit() { Print(knocks) }" });
  const [door, bell] = ["s/doors/door.zephyr", "s/bell.zephyr"];
  for (const [text, declarations, uses] of [
    ["Number a\nFunction F(Number a) {\nPrint(^a) }\nNumber b = a", [`${MAIN}:2 a`], [`${MAIN}:3 a`]],
    ["Function F(Number n) {\nF(^n: 1) }", [`${MAIN}:1 n`], [`${MAIN}:2 n`]],
    ["State ^A { }\nState B { OnEnter() { ChangeState(A) } }", [`${MAIN}:1 A`], [`${MAIN}:2 A`]],
    ["Bool b = Finished(^FindKey)", ["s/story.zephyr:2 FindKey"], [`${MAIN}:1 FindKey`]],
    ["Function F() { ^MoveTo() }", ["s/game.zephyr:2 MoveTo"], [`${MAIN}:1 MoveTo`]],
    ["Function ^OnHit() { }", ["s/game.zephyr:7 OnHit"], [`${bell}:2 OnHit`, `${MAIN}:1 OnHit`]],
    ["Number ^knocks\nNumber n = parentEntity.knocks", [`${MAIN}:1 knocks`], [`${MAIN}:2 knocks`]],
    [
      "Number n = parentEntity.^knocks",
      [`${bell}:1 knocks`, `${door}:2 knocks`],
      [`${bell}:2 knocks`, `${door}:4 knocks`, `${MAIN}:1 knocks`],
    ],
  ]) {
    const target = await editor.target(text);
    expect([places(target.declarations), places(target.uses())], text).toEqual([declarations, uses]);
  }
  const field = await editor.target(typing("Print(held.cost.go^ld"));
  expect(places(field.declarations)).toEqual(['weapon.json:36 "gold"']);
  expect((await editor.target("Wea^pon w")).declarations[0].source.file).toBe("weapon.json");
  expect(await editor.ask("nameAt", 'Weapon w = Weapon("a^xe")')).toMatchObject({
    range: { start: 19, end: 22 },
    target: { kind: "asset", asset: { type: "Weapon", entry: { key: "axe" } } },
  });
  expect(await editor.target("Number n = P^i")).toBeUndefined();
});

describe("rename", () => {
  test("it changes the uses, and no namesake", async () => {
    const editor = game();
    for (const text of [
      'Number a\nFunction F() { Number ^% = a  %+=1  Print(Vec2(%, %).x + "a") /* a */ }',
      "Number ^%\nState S { Number b = %  Number a OnEnter() { Print(a) } }\nQuest Q { Number a }",
      "/// Add {%} to a.\nFunction F(Number ^%) { F(%: %) }\nState S { Function F(Number %) { } }\nFunction G(Number a) { }",
      "Function ^%() { }\nState S { Function %() { } OnEnter() { Off %() } }\nQuest Q { Function a() { } }",
      "State % { }\nState B { Number a OnEnter() { ChangeState(^%) } }",
      "Function OnHit(Number ^% = 1) { Broadcast(OnHit(%: %)) }",
    ])
      expect(await editor.rename(text.replaceAll("%", "a"), "é2")).toEqual({
        [MAIN]: text.replace("^", "").replaceAll("%", "é2"),
      });
  });

  test("a member that is reached through an entity changes in every script, and only then", async () => {
    const editor = game({ bell: "Function Knock(Entity by) { }" });
    expect(Object.keys(await editor.rename("Function ^Knock() { }", "Rap"))).toEqual([MAIN]);
    expect(await editor.rename("Function F() { Broadcast(^Knock(by: null)) }", "Rap")).toEqual({
      [MAIN]: "Function F() { Broadcast(Rap(by: null)) }",
      "s/bell.zephyr": "Function Rap(Entity by) { }",
      "s/doors/door.zephyr": SCRIPTS["doors/door"].replace("Knock", "Rap"),
    });
    expect(await editor.rename("Function F() { parentEntity.Knock(^by: null) }", "who")).toMatchObject({
      "s/bell.zephyr": "Function Knock(Entity who) { }",
    });
    expect(await editor.rename("Bool b = Finished(^FindKey)", "Seek")).toEqual({
      [MAIN]: "Bool b = Finished(Seek)",
      "s/story.zephyr": SCRIPTS.story.replace("FindKey", "Seek"),
    });
  });

  test("it is refused with the reason", async () => {
    const editor = game({ caller: "Function Call() { parentEntity.Knock() }" });
    for (const [text, name, reason] of [
      ["Number ^a", "2x", "a name is one word"],
      ["Number ^a", "if", "if is a keyword"],
      ["Number ^a", "while", "while is a keyword"],
      ["State S { On^Enter() { } }", "Start", "OnEnter is a keyword"],
      ["Number ^a\nNumber b", "b", `b is declared already, at ${MAIN}:2`],
      ["Function F() { Number ^a\nNumber b }", "b", `b is declared already, at ${MAIN}:2`],
      ["Quest ^Q { }", "FindKey", "FindKey is declared already, at s/story.zephyr:2"],
      ["Number b\nFunction F(Number ^a) {\nPrint(b) }", "b", `b means something else at ${MAIN}:3`],
      ["Number ^a\nFunction F(Number b) {\nPrint(a) }", "b", `at ${MAIN}:3, another b would hide this one`],
      ["Function ^F(String text) { Print(text) }", "Print", "Print means something else"],
      ["Function ^F() { }", "OnHit", "OnHit is declared already, at s/game.zephyr:7"],
      ["Function ^F() { }", "Knock", "Knock is declared already"],
      ["Number ^a\nNumber b = parentEntity.a", "health", "another health would hide"],
      ["Function F() { ^MoveTo() }", "Go", "MoveTo is a native, which the game's code names too"],
      ["Function F() { MoveTo(^speed: 1) }", "pace", "speed is a parameter of a native"],
      ["Function ^OnHit() { }", "OnBlow", "OnHit is an event"],
      ["Function OnHit(Number ^damage) { }", "harm", "damage is a parameter of an event"],
      [inHandler("Print(held.^damage)"), "harm", "x-was"],
      ["^Weapon w", "Arm", "a type of bake.json"],
      ['Number ^a\nFunction F(Weapon w) { Print(w.note["a"]) }', "b", `${MAIN}:2 may reach an entity's a`],
      ["Number ^a\nFunction F() { Print(a + }", "b", `an error hides what a means at ${MAIN}:2`],
    ])
      expect(await editor.rename(text, name), text).toEqual(expect.stringContaining(reason));
  });

  const CHASER = "Number ^speed";
  const ENEMIES = {
    "enemies/base.ini": "$abstract = true\n[variables]\nSPEED = 1\n",
    "enemies/rat.ini": "$extends = base\nscript = main\nvariables.speed = 2\n",
    "enemies/bat.xml": '<enemy script="main"><variables><speed>3</speed></variables></enemy>',
    "enemies/cat.yaml": "script: main\nvariables: {'speed': 4}\n",
    "enemies/imps.csv": "id,script,variables.speed\nimp,main,7\n",
    "enemies/pup.json": '{ "$extends": "cat", "variables": { "speed": { "$add": 1 } } }',
    "enemies/hag.json":
      '{ "pets": [{ "script": "main", "variables": { "speed": 5 } },\n{ "script": "flier", "variables": { "speed" : 6 } }] }',
  };

  test("a variable that data sets is renamed there too", async () => {
    const editor = game({ flier: "Number speed" }, ENEMIES);
    expect(places((await editor.target(CHASER)).uses())).toContain("enemies/base.ini:3 SPEED");
    expect(editor.project.diagnostics()).toEqual([]);
    const texts = await editor.rename(CHASER, "pace");
    const renamed = Object.entries(ENEMIES).map(([file, text]) => [file, text.replace(/speed(?!" :)/gi, "pace")]);
    expect(texts).toEqual({ [MAIN]: "Number pace", ...Object.fromEntries(renamed) });
    await editor.type(texts);
    expect(editor.project.diagnostics()).toEqual([]);
  });

  test.each([
    [
      { "enemies/owl.ini": "$extends = base\nscript = flier\n" },
      "enemies/base.ini:3:1 sets speed for this script, and for",
    ],
    [
      { "enemies/cat.yaml": "script: main\nvariables: &v {speed: 4}\npets: [{script: flier, variables: *v}]" },
      "and for",
    ],
    [{ "enemies/owl.json": '{ "script": "main", "variables": { "speed": ' }, "enemies/owl.json has an error"],
    [{ "enemies/imps.csv": "id,script,variables.speed\nimp,main,7\nowl,flier,8\n" }, "and for"],
    [{ "enemies/owl.ini": "script = main\nvariables.Pace = 1" }, "data files already set Pace"],
    [{ "enemies/owl.json": '{ "script": "main", "variables": { "sp\\u0065ed": 1 } }' }, "must be changed by hand"],
    [
      {},
      "a schema names the variable speed",
      { properties: { speed: { type: "number" } }, additionalProperties: true },
    ],
  ])("a variable is not renamed with %j", async (files, reason, more = {}) => {
    const spawn = { ...SPAWN, variables: { ...SPAWN.variables, ...more } };
    const editor = game({ flier: "Number speed" }, { ...ENEMIES, ...files }, spawn);
    expect(await editor.rename(CHASER, "pace")).toEqual(expect.stringContaining(reason));
  });
});

test("a file's symbols, and a script's variables", async () => {
  const editor = game();
  const outline = (symbols) => symbols.map(({ kind, name, children }) => [`${kind} ${name}`, ...outline(children)]);
  expect(outline(await editor.ask("symbols", "Bool b\nQuest Q { When true State S { OnEnter() { Print("))).toEqual([
    ["variable b"],
    ["quest Q", ["state S", ["function OnEnter"]]],
  ]);
  expect(variablesOfScript(editor.project, "doors/door")).toMatchObject([
    { name: "knocks", type: "Number", comment: "How often.", declaration: { start: 22, end: 28 } },
  ]);
  expect(variablesOfScript(editor.project, "nothing")).toEqual([]);
  expect(scriptServiceOf(editor.project, "weapons/axe.ini")).toBeUndefined();
});

describe("properties", () => {
  const SUITE = join(import.meta.dirname, "../script/suite");
  const suite = filesBelow(SUITE).map((file) => readFileSync(join(SUITE, file), "utf8"));
  const suiteProject = () => new TestProject({ [MAIN]: "" }).copy(join(SUITE, "../project"), ".");
  const scriptsIn = (folder) => filesBelow(folder.dir).filter((file) => file.endsWith(".zephyr"));

  test("text that is cut anywhere answers every question", async () => {
    const [inSuite, folder] = [new Editor(suiteProject()), sample()];
    const inSample = new Editor(folder);
    const scripts = fc.oneof(
      fc.constantFrom(...suite.map((text) => () => [inSuite, MAIN, text])),
      fc.constantFrom(...scriptsIn(folder).map((file) => () => [inSample, file, folder.read(file)])),
    );
    const typed = fc.constantFrom("", ".", "(", '"', "[", ", ", "{", "}", " x", "/*");
    const place = fc.noBias(fc.nat());
    const property = fc.asyncProperty(scripts, place, typed, fc.boolean(), async (script, at, more, keepsRest) => {
      const [editor, file, whole] = script();
      const cut = at % (whole.length + 1);
      const text = whole.slice(0, cut) + more + (keepsRest ? whole.slice(cut) : "");
      await editor.type({ [file]: text });
      const service = scriptServiceOf(editor.project, file);
      for (const offset of [cut + more.length, at % (cut + 1)]) {
        const { items } = service.completionsAt(offset);
        expect(items.filter(({ edit }) => edit.start > offset || edit.end < offset || edit.end > text.length)).toEqual(
          [],
        );
        service.signatureAt(offset);
        const name = service.nameAt(offset);
        for (const { range } of [name, service.hoverAt(offset)].filter((each) => each))
          expect(range.start <= offset && offset <= range.end).toBe(true);
        if (name?.target.kind !== "declared") continue;
        expect(
          [...name.target.declarations, ...name.target.uses()].filter(({ source, end }) => end > source.text.length),
        ).toEqual([]);
        name.target.rename("renamed");
      }
      expect(service.symbols().filter(({ range }) => range.end > text.length)).toEqual([]);
      await editor.type({ [file]: whole });
    });
    await fc.assert(property, seeded(100));
  });

  /** Returns the diagnostics, and what the scripts print and ask of the game. */
  function behaviourOf({ project, bytecode }, content, spawned) {
    const faults = project.diagnostics().map(({ file, line, code }) => `${file}:${line} ${code}`);
    if ([...bytecode.values()].includes(undefined)) return { faults };
    const built = content[BUILD_REF].current;
    const get = (type, key) => (type === "Script" ? bytecode.get(key) : built.get(type, key));
    const { world, tick, errors, printed } = recording(
      new LoadedContent(Object.create(built, { get: { value: get } }), {}),
      {
        limits: { steps: 100_000 },
        host: Object.fromEntries(
          project.assets.scripts.bindings.flatMap(({ binding: { kind, name } }) =>
            kind === "event"
              ? []
              : [[name, kind === "native" ? () => void printed.push(name) : { get() {}, set() {} }]],
          ),
        ),
      },
    );
    for (const key of spawned) world.spawn(key, { id: key });
    return { faults, printed: tick(4), errors: errors.map(({ line }) => line) };
  }

  /** Renames a name of the file, to a new one or to another of its words, and returns whether that was allowed. */
  async function checkRename(editor, file, [which, other], isFresh, run) {
    const service = scriptServiceOf(editor.project, file);
    // Quests are left out, since they start in the order of their names.
    const words = [
      ...service.source.text
        .replace(/\/\/.*|"[^"\n]*"|Quest \w+/g, (text) => " ".repeat(text.length))
        .matchAll(/\p{L}\w*/gu),
    ];
    const declaredFrom = (from) =>
      [...words.slice(from % words.length), ...words].find(
        ({ 0: word, index }) =>
          !HOOKS.includes(word) && service.nameAt(index)?.target.declarations?.some(({ start }) => start === index),
      );
    const word = declaredFrom(which);
    if (!word) return false;
    const { target } = service.nameAt(word.index);
    const texts = editor.textsAfter(target.rename(isFresh ? "renamed" : declaredFrom(other)[0]));
    if (typeof texts === "string" || Object.keys(texts).length === 0) return false;
    const [before, old] = [run(), Object.keys(texts).map((each) => [each, editor.text(each)])];
    await editor.type(texts);
    expect(run(), JSON.stringify(texts)).toEqual(before);
    await editor.type(Object.fromEntries(old));
    return true;
  }

  test("a rename that is allowed leaves a project that checks and runs the same", async () => {
    const [suiteFolder, sampleFolder] = [suiteProject(), sample()];
    const [inSuite, inSample] = [new Editor(suiteFolder), new Editor(sampleFolder)];
    const [suiteContent, sampleContent] = [await suiteFolder.load(), await sampleFolder.load()];
    const runs = suite.filter((text) => text.includes("// expect") && text.length < 2000);
    const sampleScripts = scriptsIn(sampleFolder);
    await inSample.type({});
    let allowed = 0;
    const choice = fc.noBias(fc.nat());
    const property = fc.asyncProperty(choice, fc.tuple(choice, choice), fc.boolean(), async (pick, names, isFresh) => {
      const isSample = pick % 4 === 0;
      const index = Math.floor(pick / 4);
      if (!isSample) await inSuite.type({ [MAIN]: runs[index % runs.length] });
      const [editor, file, content] = isSample
        ? [inSample, sampleScripts[index % sampleScripts.length], sampleContent]
        : [inSuite, MAIN, suiteContent];
      const run = () => behaviourOf(editor, content, isSample ? content.keys("Script") : ["main"]);
      allowed += Number(await checkRename(editor, file, names, isFresh, run));
    });
    await fc.assert(property, seeded(60));
    expect(allowed).toBeGreaterThan(25);
  });
});
