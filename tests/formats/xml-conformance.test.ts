// Our XML reader against slimdom, a parser that passes the W3C's conformance suite, and against fast-xml-parser.
import fc from "fast-check";
import { parseXmlDocument } from "slimdom";
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { isAttribute } from "../../src/formats/document.js";
import { readDocument } from "../../src/formats/read.js";
import { Doctype } from "../../src/formats/xml/doctype.js";
import { elementTreeOf } from "../../src/formats/xml/element-tree.js";
import { XML_FORMAT } from "../../src/formats/xml/format.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { randomXml, TAGS, XSI } from "../support/random-xml.js";

const USUAL_PREFIXES = { [XSI]: "xsi", "http://www.w3.org/XML/1998/namespace": "xml" };
const TAG = new RegExp(`</?(?:${TAGS.join("|")})(?:[^"'>]|"[^"]*"|'[^']*')*>`, "g");
const trimmed = (text) => text.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, "");

function expectSame(ours, theirs, outerPreserves, seen) {
  expect(ours.tag).toBe(theirs.nodeName);
  const attributes = theirs.attributes
    .map(({ namespaceURI, localName, name, value }) => {
      const prefix = USUAL_PREFIXES[namespaceURI];
      return [prefix ? `${prefix}:${localName}` : name, value];
    })
    .filter(([name]) => !/^(xmlns|xsi:schemaLocation)/.test(name));
  const ourAttributes = [...ours.members.filter(isAttribute), ...(ours.reserved ?? [])];
  expect(ourAttributes.map((each) => [each.standardName ?? each.name, each.value.text]).sort()).toEqual(
    attributes.sort(),
  );

  const preserves = theirs.hasAttribute("xml:space") ? theirs.getAttribute("xml:space") === "preserve" : outerPreserves;
  const children = ours.members.filter((member) => !isAttribute(member));
  const text = (ours.text ?? ours.blank)?.text ?? "";
  const theirText = theirs.childNodes
    .flatMap((node) => (/^#(text|cdata)/.test(node.nodeName) ? node.data : []))
    .join("");
  if (preserves && children.length === 0) expect(text).toBe(theirText);
  // A DOM does not tell typed white space, which we trim, from that of references and CDATA, which we keep.
  expect(theirText).toContain(text);
  expect(trimmed(text)).toBe(trimmed(theirText));
  if (trimmed(theirText) !== "" && children.length > 0) {
    expect(trimmed(ours.markup.text(() => false).text.replace(TAG, ""))).toBe(trimmed(theirs.textContent));
    seen.add("a sentence");
  }

  if (ourAttributes.some((each) => each.defaultedIn !== undefined)) seen.add("a default");
  if (ourAttributes.some(({ name, standardName }) => standardName && name !== standardName)) seen.add("another prefix");
  if (ours.isDerived) seen.add("an element from an entity");
  if (ours.blank) seen.add("preserved space");
  expect(children).toHaveLength(theirs.children.length);
  for (const [i, { value }] of children.entries()) expectSame(value, theirs.children[i], preserves, seen);
}

test("random well-formed documents read as a conforming parser reads them", () => {
  const seen = new Set();
  const documents = chooser.map(randomXml);
  const property = fc.property(documents, (text) => {
    const theirs = parseXmlDocument(text).documentElement;
    const diagnostics = [];
    const ours = readDocument(new SourceText("a.xml", text), XML_FORMAT, (each) => diagnostics.push(each));
    expect(diagnostics).toEqual([]);
    expectSame(ours, theirs, false, seen);
  });
  fc.assert(property, seeded(600));
  expect([...seen].sort()).toEqual([
    "a default",
    "a sentence",
    "an element from an entity",
    "another prefix",
    "preserved space",
  ]);
});

function read(text) {
  const source = new SourceText("a.xml", text);
  const diagnostics = [];
  return { source, diagnostics, root: readDocument(source, XML_FORMAT, (each) => diagnostics.push(each)) };
}

/** Leaves out the elements that come from entities, which the library does not expand. */
function nestingOf({ start, members }) {
  const written = members.filter((member) => !isAttribute(member) && !member.value.isDerived);
  return { start, children: written.map(({ value }) => nestingOf(value)) };
}

const DAMAGE = ["<", ">", "/", '"', "'", "&", "</b>", "<b>", "<b/>", "<!--", "<![CDATA[", "<?", "=", " ", ""];

test("a damaged document gets one error, or has the nesting that fast-xml-parser finds", () => {
  const outcomes = new Set();
  const property = fc.property(chooser, (choose) => {
    const whole = randomXml(choose);
    const at = choose(whole.length);
    const { source, diagnostics, root } = read(
      whole.slice(0, at) + DAMAGE[choose(DAMAGE.length)] + whole.slice(at + choose(3)),
    );
    expect(diagnostics).toHaveLength(root ? 0 : 1);
    if (root) expect(nestingOf(root)).toEqual(elementTreeOf(source, new Doctype(source).end));
    outcomes.add(root ? "read" : diagnostics[0].message.includes("not well-formed XML:") ? "theirs" : "ours");
  });
  fc.assert(property, seeded(600));
  expect([...outcomes].sort()).toEqual(["ours", "read", "theirs"]);
});
