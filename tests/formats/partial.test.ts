// For editors, every format gives what it can of a damaged file. For a build, none does.
import fc from "fast-check";
import { expect, test } from "vitest";
import projectSchema from "../../bake.schema.json" with { type: "json" };
import { SourceText } from "../../src/diagnostics/source-text.js";
import { readDocument, readPartialDocument } from "../../src/formats/read.js";
import { FORMATS, formatOf } from "../../src/formats/registry.js";
import { chooser, textType, WRITERS } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";

function outline(node) {
  if (node.kind === "list") return node.items.map(outline);
  if (!node.members) return node.value ?? node.text;
  if (node.kind === "element" && node.members.length === 0) return node.text?.text ?? "";
  return Object.fromEntries(node.members.map(({ name, value }) => [name, outline(value)]));
}

const nodesOf = (node) => [node, ...(node.items ?? node.members?.map(({ value }) => value) ?? []).flatMap(nodesOf)];

test("bake.json's schema offers the formats of the registry", () => {
  expect(JSON.stringify(projectSchema)).toContain(`"enum":${JSON.stringify(FORMATS.map(({ name }) => name))}`);
});

test.each([
  ["a.ini", "hp = 5\nspe\n[drop]\nitem = axe", { hp: "5", drop: { item: "axe" } }],
  ["a.ini", "<<<<<<< ours\nhp = 5\n=======\nspeed = 2\n>>>>>>> theirs", { hp: "5", speed: "2" }],
  ["a.json", '{"hp": 5, "speed": , "drop": {"item": "axe"}}', { hp: 5, drop: { item: "axe" } }],
  ["a.json", '{"hp": 5, "tags": ["a", "b', { hp: 5, tags: ["a", "b"] }],
  ["a.json", '{"hp": 5 "speed": 2}', { hp: 5, speed: 2 }],
  ["a.xml", '<unit hp="5"><name>Orc</name><drop><item>axe', { hp: "5", name: "Orc", drop: { item: "axe" } }],
  ["a.xml", "<unit><spe\n<name>Orc</name></unit>", { spe: "", name: "Orc" }],
  ["a.xml", '<unit hp="5" spe><name>Orc</name></unit>', { hp: "5", name: "Orc" }],
  ["a.xml", '<unit hp="5" spe\n<name>Orc</name></unit>', { hp: "5", name: "Orc" }],
  ["a.xml", "<unit><drop><item>axe</drop></oops><hp>5</hp></unit>", { drop: { item: "axe" }, hp: "5" }],
  ["a.xml", "<unit><name>A & B</name><!-- <x> --><hp><![CDATA[5]]></hp></unit>", { name: "", hp: "5" }],
])("%s: %j has errors, and a tree beside them", (file, text, expected) => {
  const [source, format] = [new SourceText(file, text), formatOf(file)];
  const { root, diagnostics } = readPartialDocument(source, format);
  expect(outline(root)).toEqual(expected);
  const reported = [];
  expect(readDocument(source, format, (each) => reported.push(each))).toBeUndefined();
  expect(reported).not.toEqual([]);
  expect(diagnostics).toEqual(reported);
});

// In a table, a member's name is in the header and so outside its record.
test.each(FORMATS.filter(({ isTable }) => !isTable))(
  "$label that is cut anywhere gives nodes that lie inside the text and inside each other",
  (format) => {
    let trees = 0;
    const values = textType.chain(({ value }) => value);
    fc.assert(
      fc.property(values, chooser, (value, choose) => {
        const whole = WRITERS[format.name](value, choose);
        const cut = choose(whole.length + 1);
        const text = whole.slice(0, cut) + whole.slice(cut + choose(20));
        const { root, diagnostics } = readPartialDocument(new SourceText("a", text), format);
        if (root && diagnostics.length > 0) trees += 1;
        for (const outer of root ? nodesOf(root) : []) {
          expect(outer.end, text).toBeLessThanOrEqual(text.length);
          expect(
            nodesOf(outer).filter(({ start, end }) => start < outer.start || end > outer.end || end < start),
            text,
          ).toEqual([]);
        }
      }),
      seeded(300),
    );
    expect(trees).toBeGreaterThan(20);
  },
);
