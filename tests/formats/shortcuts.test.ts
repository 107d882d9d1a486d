// The readers and the binder take a short way through the commonest text. Each test here adds something to a text that
// changes no meaning and rules that way out, and holds the two results equal.
import fc from "fast-check";
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { readIni } from "../../src/formats/ini/read.js";
import { splitText } from "../../src/formats/split-text.js";
import { readXml } from "../../src/formats/xml/read.js";
import { readText } from "../../src/schema/bind/text.js";
import { Schemas } from "../../src/schema/schemas.js";

const RUNS = { seed: 1, numRuns: 2000 };
const textOf = (units, minLength = 0) => fc.string({ unit: fc.constantFrom(...units), minLength, maxLength: 6 });

/** Returns the document and the messages, with each function and each source reduced to its presence. */
function resultOf(read, text, options = {}) {
  const messages = [];
  const root = read(new SourceText("a", text), ({ message }) => messages.push(message), options);
  const plain = (name, value) => (name === "source" || typeof value === "function" ? name : value);
  return JSON.parse(JSON.stringify({ root, messages }, plain));
}

const INI_UNITS = [..."aab1_.-+*[] \t\u00a0\u3000;#\"'/=é"];
const iniOptions = fc.constantFrom({}, { inlineComments: ["/"] }, { multiline: true });

test("an INI value is the same with a space after it", () => {
  const property = fc.property(textOf(INI_UNITS), iniOptions, (value, ini) => {
    // A space would make a last # look like the start of a comment.
    fc.pre(!value.endsWith("#"));
    const [bare, spaced] = ["", " "].map((end) => resultOf(readIni, `a = x${value}${end}\n`, { ini }));
    expect(bare.root.members).toEqual(spaced.root.members);
    expect(bare.messages).toEqual(spaced.messages);
  });
  fc.assert(property, RUNS);
});

test("an INI entry is the same with a space or a form feed before its =", () => {
  const property = fc.property(textOf(INI_UNITS.filter((unit) => unit !== "=")), iniOptions, (name, ini) => {
    const [space, formFeed] = [" ", "\f"].map((gap) => resultOf(readIni, `a${name}${gap}= 1\n`, { ini }));
    expect(space.root).toEqual(formFeed.root);
  });
  fc.assert(property, RUNS);
});

test("an INI list has the same items with a comment after it", () => {
  const itemsOf = (text, ini) => {
    const [{ value }] = readIni(new SourceText("a", text), () => {}, { ini }).members;
    return splitText(value, ",").map(({ source: _, ambiguity, ...item }) => ({ ...item, isAmbiguous: !!ambiguity }));
  };
  const property = fc.property(textOf([..."a1,,,  .-+_\t/(", "x, "]), iniOptions, (list, ini) => {
    const comment = ` ${ini.inlineComments?.[0] ?? ";"} note`;
    expect(itemsOf(`a = 1${list}\n`, ini)).toEqual(itemsOf(`a = 1${list}${comment}\n`, ini));
  });
  fc.assert(property, RUNS);
});

test("an XML element's text is the same with a comment after it", () => {
  const property = fc.property(textOf([..."aab \t\r\n\u00a0]>&", "&amp;", "]]>"]), (text) => {
    const [bare, commented] = ["", "<!---->"].map((end) => resultOf(readXml, `<a>${text}${end}</a>`));
    expect(bare.root?.text).toEqual(commented.root?.text);
    expect(bare.messages).toEqual(commented.messages);
  });
  fc.assert(property, RUNS);
});

test.for([{ type: "integer" }, { type: ["number", "null"] }, { type: "integer", format: "int64" }, { enum: [1, 10] }])(
  "text for %j gives the same number with a space after it",
  (schema) => {
    const read = () => Buffer.from(JSON.stringify(schema));
    const [{ shape }] = new Schemas(".", [{ address: "s.json" }], read, expect.unreachable).loaded;
    const property = fc.property(textOf([..."0019-.", "90071992", "54740993"], 1), (digits) => {
      const [bare, spaced] = ["", " "].map((end) => readText({ text: digits + end, syntax: "entry" }, shape));
      expect(bare).toBe(spaced);
    });
    fc.assert(property, RUNS);
  },
);
