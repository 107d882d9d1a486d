// What XML's own attributes, DOCTYPEs and markup mean to a schema.
import { describe, expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { XSI } from "../support/random-xml.js";
import { boolean, integer, list, map, object, string, unit } from "../support/schemas.js";

const nullable = (schema) => ({ ...schema, type: [schema.type, "null"] });
const ownText = (schema) => ({ ...schema, "x-xml": "text" });
const inRoot = (content) => `<r xmlns:i="${XSI}">\n${content}</r>`;
const projectOf = (schema, content, source) => oneType(object({ v: schema }), { "a.xml": inRoot(content) }, source);

/** The value of `v`, which must bake with no warning. */
async function read(schema, content, source = {}) {
  const project = projectOf(schema, content, source);
  expect(await project.faults()).toEqual([]);
  return (await project.baked()).a.v;
}

describe("xsi:nil", () => {
  test.each([
    [nullable(boolean), '<v i:nil="true"/>', null],
    [nullable(string), '<v xsi:nil="1"></v>', null],
    [nullable(list(string)), '<v i:nil="true"/>', null],
    [nullable(object({})), '<v i:nil="true" i:type="Heal"/>', null],
    [{}, '<v i:nil="true"/>', null],
    [boolean, '<v i:nil="true"/>', undefined],
    [string, '<v i:nil="true"/>', undefined],
    [list(nullable(string)), '<v i:nil="true"/>', undefined],
    [integer, '<v i:nil="false">3</v>', 3],
    [list(nullable(integer)), '<v><n>1</n><n i:nil="true"/></v>', [1, null]],
    [list(nullable(integer), { "x-split": " " }), '<v>1 2</v><v i:nil="true"/>', [1, 2, null]],
    [list(nullable(integer), { "x-xml": "element" }), '<v i:nil="true"/>', [null]],
    [object({ unit: string, n: ownText(nullable(integer)) }), '<v unit="m" i:nil="true"/>', { unit: "m", n: null }],
    [object({ "i:nil": boolean }), '<v i:nil="true"/>', { "i:nil": true }],
    [map(string), '<v xmlns:i="urn:other" i:nil="true"/>', { "i:nil": "true" }],
  ])("%j reads %s", async (schema, content, value) => expect(await read(schema, content)).toEqual(value));

  test.each([
    [integer, '<v i:nil="true">3</v>', "2:17 stray-text"],
    [integer, '<v i:nil="yes"/>', "2:11 syntax"],
    [integer, '<v unit="m" i:nil="true"/>', "2:4 unknown-field!"],
    [list(integer), '<v>1</v><v i:nil="true"/>', "2:9 wrong-type"],
    [integer, '<w i:nil="true"/>', "2:2 unknown-field"],
    [boolean, '<v xsi:nill="true"/>', "2:4 unknown-field"],
  ])("%j reports %s", async (schema, content, diagnostic) =>
    expect(await projectOf(schema, content).faults()).toEqual([`t/a.xml:${diagnostic}`]),
  );

  test("a nil directive is no directive", async () => {
    const text = inRoot('<Parent i:nil="true"/><Abstract i:nil="true"/><hp>1</hp>');
    const project = oneType(unit, { "a.xml": text }, { extends: "Parent", abstract: "Abstract" });
    expect(await project.baked()).toEqual({ a: { hp: 1 } });
  });
});

describe("xsi:type", () => {
  const kind = (name, fields) =>
    object({ kind: { const: name, "x-name": "xsi:type" }, ...fields }, { required: ["kind"] });
  const effect = { oneOf: [kind("Heal", { n: integer }), kind("Say", { n: string })] };

  test.each([
    [object({ "xsi:type": string }), '<v i:type="Heal"/>', { "xsi:type": "Heal" }],
    [object({ "i:type": string }), '<v i:type="Heal"/>', { "i:type": "Heal" }],
    [effect, '<v i:type="Say"><n>5</n></v>', { kind: "Say", n: "5" }],
    [list(effect), '<v i:type="Heal"/>', [{ kind: "Heal" }]],
    [list(effect), '<v><e i:type="Heal" n="5"/></v>', [{ kind: "Heal", n: 5 }]],
    [{}, '<v xsi:type="Heal"><n>5</n></v>', { "xsi:type": "Heal", n: "5" }],
  ])("%j reads %s", async (schema, content, value) => expect(await read(schema, content)).toEqual(value));

  test.each([
    [object({ n: integer }), '<v i:type="Heal" n="5"/>'],
    [integer, '<v i:type="int">5</v>'],
    [{}, '<v i:type="int">5</v>'],
    [list(integer, { "x-split": " " }), '<v i:type="ints">5 6</v>'],
  ])("%j does not take it in %s, unless it is ignored", async (schema, content) => {
    expect(await projectOf(schema, content).faults()).toEqual(["t/a.xml:2:4 unknown-field!"]);
    expect(await read(schema, content, { ignore: ["xsi:type"] })).toBeDefined();
  });

  test("a source can select by it", async () => {
    const text = inRoot('<e id="a" i:type="Heal"/><e id="b" i:type="Burn"/>');
    const source = { records: "/e", key: "id", where: { "xsi:type": "Burn" }, ignore: ["xsi:type"] };
    expect(await oneType(object({ id: string }), { "a.xml": text }, source).baked()).toEqual({ b: { id: "b" } });
  });
});

describe("xml:space and xml:lang", () => {
  const preserved = (content) => `<v xml:space="preserve">${content}</v>`;

  test.each([
    [string, preserved(" a\r\n"), " a\n"],
    [string, preserved("  "), "  "],
    [object({ a: string, b: string }), preserved('\n <a> </a>\n <b xml:space="default"> x </b>\n'), { a: " ", b: "x" }],
    [object({ n: integer, on: boolean }), preserved("<n> 5 </n><on> </on>"), { n: 5, on: true }],
    [object({ tags: list(string), o: object({}) }), preserved("<tags>\n</tags><o>\n</o>"), { tags: [], o: {} }],
    [object({ id: string, text: ownText(string) }), '<v id="a" xml:space="preserve"> </v>', { id: "a", text: " " }],
    [string, '<v xml:lang="de">Axt</v>', "Axt"],
    [list(string), '<v xml:lang="de"><li>Axt</li></v>', ["Axt"]],
    [object({ lang: { ...string, "x-name": "xml:lang" } }), '<v xml:lang="de"/>', { lang: "de" }],
  ])("%j reads %s", async (schema, content, value) => expect(await read(schema, content)).toEqual(value));
});

describe("a sentence with markup", () => {
  const line = object({ id: string, note: string, text: ownText(string) });

  test.each([
    [string, "<v>\n  Press <b>fire</b> to begin\n</v>", "Press <b>fire</b> to begin"],
    [string, "<v>R&amp;D<!-- no --><br/><![CDATA[<x>]]><a href='a&amp;b'>!</a></v>", "R&D<br/><x><a href='a&b'>!</a>"],
    [string, "<v><b>Run!</b></v>", "<b>Run!</b>"],
    [string, "<v>按<key>火</key></v>", "按<key>火</key>"],
    [{}, "<v>Press <key>A</key></v>", "Press <key>A</key>"],
    [list(string), "<v>Press <b>A</b></v>", ["Press <b>A</b>"]],
    [{ oneOf: [string, list(string)] }, "<v>Press <b>A</b></v>", "Press <b>A</b>"],
    [
      line,
      '<v id="a">Press <key>A</key> now\n<note>n</note></v>',
      { id: "a", note: "n", text: "Press <key>A</key> now" },
    ],
    [line, '<v id="a"><i>Run</i></v>', { id: "a", text: "<i>Run</i>" }],
    [line, "<v>Run<note>n</note></v>", { note: "n", text: "Run" }],
  ])("%j reads %s", async (schema, content, value) => expect(await read(schema, content)).toEqual(value));

  test.each([
    [line, "<v>Press <note>A</note> now</v>", "2:11 ambiguous-text!"],
    [line, "<v>Run<nte>n</nte></v>", "2:8 unknown-field"],
    [string, "<v><first>Ann</first></v>", "2:5 unknown-field"],
    [integer, "<v>1<b/>2</v>", "2:6 unknown-field"],
  ])("%j reports %s", async (schema, content, diagnostic) =>
    expect(await projectOf(schema, content).faults()).toEqual([`t/a.xml:${diagnostic}`]),
  );
});

describe("a DOCTYPE", () => {
  const project = (declarations, root) => oneType(unit, { "a.xml": `<!DOCTYPE u [\n${declarations}]>\n${root}` });

  test.each([
    ['<!ATTLIST u hp CDATA "5" size (small|large) " large ">', '<u hp="1"/>', { hp: 1, size: "large" }],
    ['<!ENTITY e "a&#10;b&#38;#10;c">', '<u name="&e;"><tags>&e;</tags></u>', { name: "a b\nc", tags: ["a\nb\nc"] }],
    [
      '<!ENTITY d "<drops item=\'a\'/>"><!ENTITY two "\n&d;\n&d;">',
      "<u>&two;</u>",
      { drops: [{ item: "a" }, { item: "a" }] },
    ],
    ['<!ENTITY key "<b>A</b>">', "<u><name>Press &key;.</name></u>", { name: "Press <b>A</b>." }],
    ["<!ENTITY % hp '<!ATTLIST u hp CDATA \"7\">'> %hp;", "<u/>", { hp: 7 }],
  ])("%s applies to %s", async (declarations, root, value) => {
    expect((await project(declarations, root).baked()).a).toEqual(value);
  });

  test.each([
    ['<!ATTLIST drops item CDATA "a" odds CDATA "x">', "<u><drops/><drops/></u>", "2:44 wrong-type"],
    ["<!ATTLIST u hp 5>", "<u/>", "2:13 syntax"],
    ['<!ENTITY e "<hp>x</hp>">', "<u>\n  &e;</u>", "4:3 wrong-type"],
    ['<!ENTITY e "<hp>1</hp>">', "<u>&e;\n<speed>x</speed></u>", "4:8 wrong-type"],
    ['<!ENTITY e "<hp>">', "<u>&e;1</u>", "3:4 syntax"],
    ['<!ENTITY e "<bite>&e;</bite>">', "<u>&e;</u>", "3:4 syntax"],
    ['<!ENTITY e "<b/>">', '<u name="&e;"/>', "3:10 syntax"],
    ['<!ENTITY % e "&#37;e;"> %e;', "<u/>", "2:25 too-deep"],
  ])("%s with %s is refused", async (declarations, root, diagnostic) => {
    expect(await project(declarations, root).faults()).toEqual([`t/a.xml:${diagnostic}`]);
  });

  test("elements and defaults cannot multiply without bound", async () => {
    const entities = Array.from({ length: 40 }, (_, i) => `<!ENTITY e${i + 1} "&e${i};&e${i};">`).join("");
    const defaults = `<!ATTLIST tags item CDATA "${"x".repeat(100_000)}">`;
    expect(await project(`<!ENTITY e0 "<tags/>">${entities}`, "<u>&e40;</u>").message()).toContain("adds more than");
    expect(await project(defaults, `<u>${"<tags/>".repeat(200)}</u>`).message()).toContain("adds more than");
  });
});

test("a transform that leaves these alone changes nothing", async () => {
  const schema = object({ a: nullable(boolean), b: object({ "xsi:type": string }), c: string, d: string });
  const text = inRoot('<a i:nil="true"/><b i:type="T"/><c xml:space="preserve"> </c><d>x <b>y</b> z</d>');
  const copy = "const copy = (node) => ({ ...node, children: node.children?.map(copy) }); export default copy;";
  const project = oneType(schema, { "a.xml": text }, { transform: "copy.mjs" }).write({ "copy.mjs": copy });
  expect(await project.faults()).toEqual([]);
  expect((await project.baked()).a).toEqual({ a: null, b: { "xsi:type": "T" }, c: " ", d: "x <b>y</b> z" });
});

describe("markup or a list", () => {
  const textOrList = { type: ["string", "array"], items: string };

  test.each([
    [textOrList, "<v><s>a</s><s>b</s></v>", ["a", "b"]],
    [textOrList, "<v><s>a</s></v>", ["a"]],
    [textOrList, "<v><b>Run</b></v>", "<b>Run</b>"],
    [{ anyOf: [string, list(integer)] }, "<v><i>1</i><i>2</i></v>", [1, 2]],
    [list(string), "<v><s>a</s> <s>b</s></v>", ["a", "b"]],
    [list(string), "<v><b>a</b><b>b</b></v>", ["a", "b"]],
    [list(string), "<v>\n<b>a</b>\n</v>", ["a"]],
    [list(string, { "x-xml": "element" }), "<v><b>Fire</b> <b>now</b></v>", ["<b>Fire</b> <b>now</b>"]],
  ])("%j reads %j", async (schema, content, value) => {
    expect(await read(schema, content)).toEqual(value);
  });

  test.each([
    [list(string), "<v><b>Fire</b> <b>now</b></v>", "2:5"],
    [list(string), "<v><em>Warning</em></v>", "2:5"],
    [list(string, { "x-split": "," }), "<v>a, <b>x, y</b>, c</v>", "2:4"],
  ])("%j warns of ambiguous text in %j", async (schema, content, position) => {
    expect(await projectOf(schema, content).faults()).toEqual([`t/a.xml:${position} ambiguous-text!`]);
  });
});
