// The nesting of elements, from fast-xml-parser, and the reason why a file has none, from fast-xml-validator.
import { createRequire } from "node:module";
import type * as Parser from "fast-xml-parser";
import type * as Validator from "fast-xml-validator";
import type { SourceText } from "../../diagnostics/source-text.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import { malformed } from "./syntax.js";

/** An element: where its `<` is, and its child elements. */
export interface ElementTree {
  readonly start: number;
  readonly children: readonly ElementTree[];
}

interface Parsed {
  readonly e?: readonly Parsed[];
  readonly [metadata: symbol]: { readonly startIndex: number };
}

/** They are half of all the code, so each is loaded only when a file needs it. */
const load = createRequire(import.meta.url);
let loaded: { readonly parser: Parser.XMLParser; readonly metadata: symbol } | undefined;

function loadParser() {
  const { XMLParser } = load("fast-xml-parser") as typeof Parser;
  return { parser: new XMLParser(OPTIONS), metadata: XMLParser.getMetaDataSymbol() as symbol };
}

const OPTIONS: Parser.X2jOptions = {
  preserveOrder: true,
  captureMetaData: true,
  jPath: false,
  // Names and values are read from the text, with their places. The parser would refuse or rename names that
  // JavaScript reserves, and turn 007 into 7.
  transformTagName: (name) => (name.endsWith("/") ? "e/" : "e"),
  ignoreAttributes: true,
  parseTagValue: false,
  trimValues: false,
  processEntities: false,
  ignoreDeclaration: true,
  ignorePiTags: true,
  maxNestedTags: MAX_NESTING + 2,
};

/** Comments and CDATA are matched too, since a `<?` inside one starts no processing instruction. */
const UNPARSED = /<\?.*?(?:\?>|$)|<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)/gs;

/** The element that starts at `start`. The parser is lenient, so the caller checks it against the text. */
export function elementTreeOf(source: SourceText, start: number): ElementTree {
  loaded ??= loadParser();
  const { parser, metadata } = loaded;
  const outlines = (nodes: readonly Parsed[]): ElementTree[] => {
    const found: ElementTree[] = [];
    for (const node of nodes) {
      if (node.e) found.push({ start: start + (node[metadata]?.startIndex ?? 0), children: outlines(node.e) });
    }
    return found;
  };
  // The parser would take a lone quote in a processing instruction for the start of a value.
  const rest = source.text.slice(start);
  const text = rest.includes("<?") ? rest.replace(UNPARSED, (part) => part.replace(/["']/g, " ")) : rest;
  try {
    const [root] = outlines(parser.parse(text) as Parsed[]);
    if (root) return root;
  } catch (cause) {
    if (/nested/i.test(String(cause))) throw new ParseError(tooDeep(source.range(start, start + 1)));
  }
  throw whyMalformed(source, start);
}

/** The validator's account of the fault; `at` is the place to blame if it has none. */
export function whyMalformed(source: SourceText, at: number): ParseError {
  const { SyntaxValidator } = load("fast-xml-validator") as typeof Validator;
  try {
    SyntaxValidator.validate(source.text.replace(/\r\n?/g, "\n"), { multipleRoots: false });
  } catch (cause) {
    const { message, line, col } = cause as { message: string; line?: number; col?: number };
    const place = line ? Math.min(source.startOfLine(line) + (col ?? 1) - 1, source.text.length) : at;
    return malformed(source, place, `this is not well-formed XML: ${message.replace(/\.$/, "")}`);
  }
  return malformed(source, at, "this is not well-formed XML");
}
