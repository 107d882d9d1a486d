// A diagnostic that suggests a name or one definite text carries it as a fix. Applying the fix must end the diagnostic.
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { oneType } from "../support/project.js";
import { boolean, integer, list, map, number, object, string, unit, variant } from "../support/schemas.js";

const raw = String.raw;

async function onlyDiagnostic(project) {
  const { diagnostics = [] } = await project.build().catch((failure) => failure);
  expect(diagnostics).toHaveLength(1);
  return diagnostics[0];
}

/** Applies the fix of a project's only diagnostic, checks that the project is then clean, and returns the new text. */
async function applyFix(project) {
  const { file, fix } = await onlyDiagnostic(project);
  expect([...new Set(fix?.map((replacement) => replacement.file))]).toEqual([file]);
  const source = new SourceText(file, project.read(file));
  const offset = (line, column) => source.startOfLine(line) + column - 1;
  let { text } = source;
  for (const each of fix.toSorted((a, b) => b.line - a.line || b.column - a.column))
    text = text.slice(0, offset(each.line, each.column)) + each.text + text.slice(offset(each.endLine, each.endColumn));
  expect(await project.write({ [file]: text }).faults()).toEqual([]);
  return text;
}

const DRAFT_2020 = '"$schema": "https://json-schema.org/draft/2020-12/schema"';

test.each([
  ['{"minimun": 1}', '{"minimum": 1}'],
  ['{"type": "int"}', '{"type": "integer"}'],
  ['{"$ref": "#/$defs/def", "$defs": {"Def": {}}}', '{"$ref": "#/$defs/Def", "$defs": {"Def": {}}}'],
  ['{"$ref": "#/$defs/a-b%25", "$defs": {"a/b%": {}}}', '{"$ref": "#/$defs/a~1b%25", "$defs": {"a/b%": {}}}'],
  ['{"$ref": "t.schema.json#/$defs/t", "$defs": {"T": {}}}', '{"$ref": "t.schema.json#/$defs/T", "$defs": {"T": {}}}'],
  [`{${DRAFT_2020}, "items": [{}]}`, `{${DRAFT_2020}, "prefixItems": [{}]}`],
  [`{${DRAFT_2020}, "items": [{}], "additionalItems": false}`, `{${DRAFT_2020}, "prefixItems": [{}], "items": false}`],
  [raw`{"pattern": "\\Aa"}`, '{"pattern": "^a"}'],
  [raw`{"pattern": "\\\\Z\\Z"}`, raw`{"pattern": "\\\\Z$"}`],
  ['{"patternProperties": {"[++]a++": {}}}', '{"patternProperties": {"[++]a+": {}}}'],
])("the schema %s becomes %s", async (before, after) => {
  expect(await applyFix(oneType(before, { "a.json": "1" }))).toBe(after);
});

const effect = { oneOf: [variant("heal", {}), variant("burn", {})] };

test.each([
  ["an enum member", unit, "a.json", '{"size": "smal"}', '{"size": "small"}'],
  ["an enum member", unit, "a.ini", "size = lrage ; big", "size = large ; big"],
  ["an enum member", unit, "a.xml", '<u size="smal"/>', '<u size="small"/>'],
  ["an item of a list", object({ v: list({ enum: ["fire", "ice"] }) }), "a.ini", "v = fire, fir", "v = fire, fire"],
  ["a tag", effect, "a.json", '{"kind": "brun"}', '{"kind": "burn"}'],
  ["the name of a tag", effect, "a.json", '{"knid": "burn"}', '{"kind": "burn"}'],
  ["a key of a map", map(integer, { propertyNames: { enum: ["fire"] } }), "a.json", '{"fier": 1}', '{"fire": 1}'],
  ["a field", unit, "a.json", '{"sped": 1}', '{"speed": 1}'],
  ["a field", unit, "a.ini", "bite.damge = 1", "bite.damage = 1"],
  ["a field", unit, "a.xml", "<u>\n<sped>1</sped></u>", "<u>\n<speed>1</speed></u>"],
  ["a field of an open object", { type: "object", properties: { armor: string } }, "a.ini", "armour = 4", "armor = 4"],
  ["a required field", { required: ["name"] }, "a.json", '{"nmae": 1}', '{"name": 1}'],
  ["a field with x-name", object({ hp: { ...integer, "x-name": "Health" } }), "a.ini", "Helth = 1", "Health = 1"],
  ["a quoted number", object({ v: number }), "a.json", '{"v": "-1.50"}', '{"v": -1.50}'],
  ["a quoted boolean", object({ v: boolean }), "a.json", '{"v": "true"}', '{"v": true}'],
])("%s is fixed (%#)", async (_, schema, file, before, after) => {
  expect(await applyFix(oneType(schema, { [file]: before }))).toBe(after);
});

test("a field of bake.json is fixed", async () => {
  const project = oneType({}, { "a.json": {} });
  const right = project.read("bake.json");
  expect(await applyFix(project.write({ "bake.json": right.replace('"sources"', '"soures"') }))).toBe(right);
});

test.each([
  [object({ v: integer }), '{"v": "1.5"}', "drop the quotes"],
  [object({ v: integer }), '{"v": "007"}', "drop the quotes"],
  [{ propertyNames: integer }, '{"1": 1}', "drop the quotes"],
  [{ pattern: raw`[\A]` }, "1", "write ^ for the start"],
  [`{${DRAFT_2020}, "items": [{}], "prefixItems": [{}]}`, "1", 'a tuple is written "prefixItems"'],
])("a hint that would not mend the file is given in words alone (%#)", async (schema, json, message) => {
  const { notes, fix } = await onlyDiagnostic(oneType(schema, { "a.json": json }));
  expect({ notes, fix }).toEqual({ notes: [{ message }], fix: undefined });
});
