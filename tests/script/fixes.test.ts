// Tests the fixes that scripts' diagnostics carry. Each fix is applied to the text, which must then compile cleanly.
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { integer, object } from "../support/schemas.js";
import { compileAlone, withScripts } from "../support/scripts.js";

const HOST = `Native Function Say(String text): Bool
Native Number health
Event OnHit(Number damage)
Quest FindKey { Function Found() { Finish() } }
Number score
`;

function offsetsOf(text, { line, column, endLine, endColumn }) {
  const source = new SourceText("", text);
  return [source.startOfLine(line) + column - 1, source.startOfLine(endLine) + endColumn - 1];
}

const textAt = (text, range) => text.slice(...offsetsOf(text, range));

function applyFix(text, { fix }) {
  expect(fix).toHaveLength(1);
  const [start, end] = offsetsOf(text, fix[0]);
  return text.slice(0, start) + fix[0].text + text.slice(end);
}

const inFunction = (code) => `Function Run() { ${code} }`;

// Each row has a script with `$` where the mistake goes, the mistake, its mended form, and the text that is underlined.
test.each([
  ["$ Idle { }", "Stat", "State", "Stat"],
  ["State Idle { $() { } }", "OnEntr", "OnEnter", "OnEntr"],
  ["State $ { }", "Go Home", "GoHome", "Go Home"],
  [inFunction("if (true) { } $ (false) { }"), "elif", "else if", "elif"],
  [inFunction('if (Say("a") $ true) { }'), "and", "&&", "and"],
  [inFunction('if (Say("a") $ true) { }'), "or", "||", "or"],
  [inFunction("if (true $ false) { }"), "&", "&&", "&"],
  [inFunction("if (true $ false) { }"), "|", "||", "|"],
  ["$ a remark", "#", "//", "#"],
  [inFunction('Print("C:$")'), "\\games", "\\\\games", "\\g"],
  [inFunction("score $ 1"), "==", "=", "score == 1"],
  [inFunction("List<Bool> a a[Floor(Length(Vec2(1, 0)))] $ (1 == 1)"), "==", "=", expect.stringMatching(/^a\[.*1\)$/)],
  ["$ lives", "Numbr", "Number", "Numbr"],
  ["List<$> lives", "Numbr", "Number", "Numbr"],
  [inFunction("$ = 1"), "scroe", "score", "scroe"],
  [inFunction("$ = 1"), "health", "parentEntity.health", "health"],
  [inFunction("parentEntity.$ = 1"), "helth", "health", "helth"],
  [inFunction('$("a")'), "Prnt", "Print", "Prnt"],
  [inFunction('Say($: "a")'), "txet", "text", "txet"],
  [inFunction("parentEntity.$()"), "OnHti", "OnHit", "OnHti"],
  [inFunction("Broadcast(OnHit($: 1))"), "damge", "damage", "damge: 1"],
  ["Function OnHit(Number $) { }", "damge", "damage", "damge"],
  ["Native Function Hush() Until $", "Sya", "Say", "Sya"],
  [`State Idle { } ${inFunction("ChangeState($)")}`, "Idel", "Idle", "Idel"],
  [inFunction("List<Number> a a.$(1)"), "Ad", "Add", "Ad"],
  [inFunction("Print([1].$)"), "length", "count", "length"],
  [inFunction("Print([1].$)"), "cuont", "count", "cuont"],
  [inFunction("Print($(score + 1))"), "String", '"" + ', "String"],
  [inFunction("$"), "Finish()", "Destroy(parentEntity)", "Finish"],
  [inFunction("Print(Finished($))"), "FindKye", "FindKey", "FindKye"],
  [inFunction("Print(Finished($))"), '"FindKey"', "FindKey", 'Finished("FindKey")'],
])("in %s, the fix turns %s into %s", (script, wrong, right, underlined) => {
  const text = HOST + script.replace("$", wrong);
  const { diagnostics } = compileAlone(text);
  expect(diagnostics.map((each) => textAt(text, each))).toEqual([underlined]);
  const mended = applyFix(text, diagnostics[0]);
  expect(mended).toBe(HOST + script.replace("$", right));
  expect(compileAlone(mended).diagnostics).toEqual([]);
});

const WEAPON = object({
  damage: { ...integer, "x-was": ["dmg"] },
  "max-hp": { ...integer, "x-was": ["hp"] },
  element: { enum: ["frost", "fire & smoke"], "x-was-members": { ice: "frost" } },
});

test.each([
  ["w.damge", "w.damage"],
  ['w["damge"]', 'w["damage"]'],
  ["w.maxhp", 'w["max-hp"]'],
  ["w.dmg", "w.damage"],
  ["w.hp", 'w["max-hp"]'],
  ['w.element == "forst"', 'w.element == "frost"'],
  ['w.element == "fire + smoke"', 'w.element == "fire & smoke"'],
  ['w.element == "ice"', 'w.element == "frost"'],
  ['Waepon("axe")', 'Weapon("axe")'],
])("with content, the fix turns %s into %s", async (wrong, right) => {
  const script = (value) => `Weapon w\n${inFunction(`Print(${value})`)}`;
  const types = { Weapon: { schema: "w.json", sources: ["w/*"] } };
  const project = withScripts({ a: script(wrong) }, { "w.json": WEAPON, "w/axe.ini": "" }, types);
  const { diagnostics } = await project.build();
  expect(diagnostics).toHaveLength(1);
  const mended = applyFix(script(wrong), diagnostics[0]);
  expect(mended).toBe(script(right));
  expect((await project.write({ "s/a.zephyr": mended }).build()).diagnostics).toEqual([]);
});

test.each([
  ["a positional argument", "Function F(Number a) { } Function G() { parentEntity.F(1, 2) }", "did you mean"],
  ["a name of the wrong kind", "Native Function Hush() Until OnHit", "did you mean"],
  ["a choice of two", inFunction("OnHit()"), "to send it"],
  ["an example", "List items", "List<Number>"],
  ["an escape of no character", 'String s = "\\u{D800}"', "for a backslash"],
  ["a quest that does not exist", inFunction('Print(Finished("No Such"))'), "with no quotes"],
])("a hint about %s has no fix", (_, script, hint) => {
  const { diagnostics } = compileAlone(HOST + script);
  expect(diagnostics.map(({ notes, fix }) => [notes[0].message, fix])).toEqual([
    [expect.stringContaining(hint), undefined],
  ]);
});

test("a function with too many variables has its first line underlined", () => {
  const variables = Array.from({ length: 22_000 }, (_, i) => `Vec3 v${i}`).join("\n");
  const text = `Function F() {\n${variables}\n}`;
  const { diagnostics } = compileAlone(text);
  expect(diagnostics.map((each) => [each.code, textAt(text, each)])).toEqual([["too-large", "Vec3 v0"]]);
});
