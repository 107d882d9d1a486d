// Which strings are texts, and the context, place and help of each.
import { expect, test } from "vitest";
import { positionOf } from "../../src/diagnostics/diagnostic.js";
import { extractTexts } from "../../src/locale/extract.js";
import { MESSAGE, poText, storedTranslations, TEXT, translated } from "../support/languages.js";

const list = (items, more = {}) => ({ type: "array", items, ...more });
const object = (properties, more = {}) => ({ type: "object", properties, ...more });

async function textsOf(project) {
  const loaded = (await project.workspace()).project;
  expect(loaded.diagnostics()).toEqual([]);
  return extractTexts(loaded);
}

const described = (texts) =>
  texts.map((text) => {
    const { file, line } = positionOf(text.place());
    return `${text.context} ${text.source} ${file}:${line}`;
  });

test("a mark holds through references, lists, maps, tuples and the branch that matches", async () => {
  const project = translated(
    {
      name: { $ref: "#/properties/lines/items", description: "Over its head." },
      code: { $ref: "#/properties/lines/items", "x-translate": false },
      both: { allOf: [{ type: "string", maxLength: 9 }, { "x-translate": "icu" }] },
      lines: list(TEXT, { description: "What it says." }),
      hints: { type: "object", additionalProperties: { ...TEXT, type: ["string", "null"] } },
      pair: { type: "array", prefixItems: [{ type: "string" }, TEXT] },
      steps: list({
        oneOf: [
          object({ kind: { const: "say" }, what: TEXT }, { required: ["kind"] }),
          object({ kind: { const: "run" }, what: { type: "string" } }, { required: ["kind"] }),
        ],
      }),
      titles: list({ anyOf: [{ const: "none" }, { type: "string", "x-ref": "T" }, TEXT] }),
    },
    {
      "t/a.json": {
        name: "Ant",
        code: "ant",
        both: "{n} legs",
        lines: ["Hi", "", "Bye", "Hi"],
        hints: { "a/b": "Dig", c: null },
        pair: ["id", "Label"],
        steps: [
          { kind: "run", what: "dig.lua" },
          { kind: "say", what: "Done" },
        ],
        titles: ["none", "a", "Queen"],
      },
    },
  );
  const texts = await textsOf(project);
  expect(texts.map((each) => [each.context, each.source, each.kind, each.maxLength, each.help()])).toEqual([
    ["T:a/name", "Ant", "plain", undefined, "Over its head."],
    ["T:a/both", "{n} legs", "icu", 9, undefined],
    ["T:a/lines", "Hi", "plain", undefined, "What it says."],
    ["T:a/lines", "Bye", "plain", undefined, "What it says."],
    ["T:a/hints/a/b", "Dig", "plain", undefined, undefined],
    ["T:a/pair", "Label", "plain", undefined, undefined],
    ["T:a/steps/what", "Done", "plain", undefined, undefined],
    ["T:a/titles", "Queen", "plain", undefined, undefined],
  ]);
});

test("the loader gives a translation wherever a marked string can be stored", async () => {
  const variant = (kind, what) => object({ kind: { const: kind }, what }, { required: ["kind"] });
  const fields = {
    mixed: list({ ...TEXT, type: ["string", "number", "null"] }),
    untyped: { "x-translate": true },
    map: { type: "object", additionalProperties: list(list(TEXT)) },
    pair: { type: "array", prefixItems: [{ type: "integer" }, TEXT] },
    steps: list({ oneOf: [variant("say", TEXT), variant("run", { type: "string" })] }),
    filled: object({ inner: { ...TEXT, default: "x" } }, { default: {} }),
  };
  const assetWith = (text) => ({
    mixed: [1, text, null],
    untyped: text,
    map: { "a/~b": [[], [text]] },
    pair: [1, text],
    steps: [
      { kind: "run", what: "x" },
      { kind: "say", what: text },
    ],
  });
  const content = await translated(fields, { "t/a.json": assetWith("x"), "locale/de.po": poText(["x", "y"]) }).load();
  await content.setLanguage("de");
  expect(content.get("T", "a")).toEqual({ ...assetWith("y"), filled: { inner: "y" } });
});

test("inherited text is one entry of the record that typed it, and every heir gets its translation", async () => {
  const project = translated(
    {
      name: TEXT,
      farewell: { ...TEXT, default: "Bye" },
      barks: list(TEXT),
      moves: list(object({ id: { type: "string" }, label: TEXT, cry: TEXT }), { "x-merge": { by: "id" } }),
    },
    {
      "t/base.yaml": "$abstract: true\nname: Beast\nbarks: [Grr]\nmoves:\n- {id: bite, label: Bite, cry: Snap}\n",
      "t/loud.yaml": "$abstract: true\n$extends: base\nname: Loud\n",
      "t/mute.yaml": "$abstract: true\n$extends: base\nname: {$unset: true}\nbarks: []\n",
      "t/pup.yaml": "$extends: [loud, mute]\nfarewell: Bye\n",
      "t/wolf.yaml":
        "$extends: base\nbarks: {$add: [Howl]}\nmoves:\n- {id: claw, label: Claw}\n- {id: bite, cry: Crunch}",
      "locale/de.po": poText(
        ["Bite", "Biss", "T:base/moves/label"],
        ["Bite", "Falsch", "T:wolf/moves/label"],
        ["Howl", "Heul", "T:wolf/barks"],
        ["Bye", "Ade", "T:*/farewell"],
      ),
    },
  );
  expect(described(await textsOf(project)).sort()).toEqual([
    "T:*/farewell Bye t.json:11",
    "T:base/barks Grr t/base.yaml:3",
    "T:base/moves/cry Snap t/base.yaml:5",
    "T:base/moves/label Bite t/base.yaml:5",
    "T:base/name Beast t/base.yaml:2",
    "T:loud/name Loud t/loud.yaml:3",
    "T:pup/farewell Bye t/pup.yaml:2",
    "T:wolf/barks Howl t/wolf.yaml:2",
    "T:wolf/moves/cry Crunch t/wolf.yaml:5",
    "T:wolf/moves/label Claw t/wolf.yaml:4",
  ]);
  expect(await project.faults()).toEqual([]);
  expect(storedTranslations(project, "de")).toEqual({
    "T:pup /moves/0/label": "Biss",
    "T:wolf /moves/0/label": "Biss",
    "T:wolf /barks/1": "Heul",
    "T:wolf /farewell": "Ade",
  });
});

test("aliases, cells, transforms, external parents and keys in another spelling each have their place", async () => {
  const sources = [
    { files: "lib/*", external: true },
    { files: "t/*.yaml", records: "/*" },
    { files: "t/*.csv", key: "id" },
    { files: "t/*.ini", transform: "shout.mjs" },
  ];
  const greetings = { type: "object", propertyNames: { "x-ref": "T" }, additionalProperties: TEXT };
  const project = translated(
    { id: { type: "string" }, name: TEXT, greetings },
    {
      "lib/core.ini": "name = Core\n",
      "lib/unused.ini": "name = Unused\n",
      "t/a.yaml": "a:\n  name: &n Twin\nb:\n  name: *n\nc:\n  $extends: core\n  greetings: {ROW: Hello}\n",
      "t/rows.csv": "id,name\nrow,Cell\n",
      "t/x.ini": "\nname = quiet\n",
      "shout.mjs": `export default (record) => ({
        ...record,
        children: record.children.map((field) => ({ ...field, text: field.text.toUpperCase() })),
      });`,
      "locale/de.po": poText(["Hello", "Hallo", "T:c/greetings/row"]),
    },
    { types: { T: { schema: "t.json", ignoreCase: true, sources } } },
  );
  expect(described(await textsOf(project))).toEqual([
    "T:a/name Twin t/a.yaml:2",
    "T:b/name Twin t/a.yaml:2",
    "T:core/name Core lib/core.ini:1",
    "T:c/greetings/row Hello t/a.yaml:7",
    "T:row/name Cell t/rows.csv:2",
    "T:x/name QUIET t/x.ini:2",
  ]);
  await project.build();
  expect(storedTranslations(project, "de")).toEqual({ "T:c /greetings/row": "Hallo" });
});

test("an overlay's text is in its package, and the text that it hides is extracted for a target without it", async () => {
  const project = translated(
    { name: TEXT },
    {
      "t/wolf.ini": "name = Wolf\n",
      "t/pup.ini": "$extends = wolf\n",
      "dlc/wolf.ini": "\nname = Warg\n",
      "locale/de.po": poText(["Wolf", "Isegrim", "T:wolf/name"], ["Warg", "Warge", "T:wolf/name"]),
    },
    {
      types: { T: { schema: "t.json", sources: ["t/*", { files: "dlc/*", overlay: true }] } },
      packages: { dlc: { files: "dlc/*" } },
      targets: { base: { packages: [] } },
    },
  );
  const texts = await textsOf(project);
  expect(described(texts)).toEqual(["T:wolf/name Warg dlc/wolf.ini:2", "T:wolf/name Wolf t/wolf.ini:1"]);
  expect(texts.map((text) => text.package)).toEqual(["dlc", "main"]);
  await project.build({ target: "base" });
  expect(storedTranslations(project, "de", "build-base")).toEqual({
    "T:pup /name": "Isegrim",
    "T:wolf /name": "Isegrim",
  });
});

test("a broken message is one error where it was typed", async () => {
  const project = translated(
    { say: MESSAGE, ask: { ...MESSAGE, default: "{" } },
    { "t/a.ini": "$abstract = true\nsay = Take l'{item}\n", "t/b.ini": "$extends = a\n", "t/c.ini": "$extends = a\n" },
  );
  expect(await project.faults()).toEqual(["t.json:11:19 bad-message", "t/a.ini:2:13 bad-message"]);
});

test.each([
  [{ ...TEXT, enum: ["a"] }, "enum"],
  [{ ...TEXT, "x-ref": "T" }, "x-ref"],
  [{ allOf: [TEXT], "x-file": "art" }, "x-file"],
  [{ ...TEXT, type: "integer" }, "cannot be one"],
  [{ ...TEXT, type: "array" }, 'put it in "items"'],
  [{ type: "object", propertyNames: TEXT }, "propertyNames"],
  [{ ...TEXT, "x-translate": "yes" }, 'true, false or "icu"'],
])("a mark that can mean nothing is an error: %j", async (field, cause) => {
  expect(await translated({ field }, { "t/a.json": {} }).message()).toContain(cause);
});

test.each([
  [{ source: "English" }, {}, "is no language tag"],
  [{ source: "en", others: ["pt_br"] }, {}, 'did you mean "pt-BR"?'],
  [{ source: "en", others: ["../de"] }, {}, "is no language tag"],
  [{ source: "en", others: ["de", "de"] }, {}, "is listed twice"],
  [{ source: "en", others: ["en"] }, {}, "is the source language"],
  [{ source: "en", others: ["en-XA"], pseudo: true }, {}, '"pseudo" adds'],
  [{ source: "en", folder: "build/po" }, {}, "the out folder holds"],
  [{ source: "en" }, { a: { languages: ["fr"] } }, 'no language called "fr"'],
  [undefined, { a: { languages: ["fr"] } }, 'has no "languages"'],
])("bake.json's languages are checked: %j", async (languages, targets, cause) => {
  const failure = await translated({}, {}, { languages, targets })
    .build()
    .catch((thrown) => thrown);
  expect(failure.diagnostics).toMatchObject([{ file: "bake.json", code: "bad-project" }]);
  const [{ message, notes, line }] = failure.diagnostics;
  expect(line > 1 || cause.includes("out folder")).toBe(true);
  expect([message, ...notes.map((note) => note.message)].join()).toContain(cause);
});
