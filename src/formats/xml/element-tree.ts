// Gets a second opinion on a file that read.ts has refused. fast-xml-parser gives the nesting of its elements, and
// where that fails or differs from ours, fast-xml-validator says why.
import { createRequire } from "node:module";
import type * as Parser from "fast-xml-parser";
import type * as Validator from "fast-xml-validator";
import type { SourceText } from "../../diagnostics/source-text.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import { malformed } from "./syntax.js";

/** The offset of an element's `<`, and the element's children. */
export interface ElementTree {
  readonly start: number;
  readonly children: readonly ElementTree[];
}

/** A node as fast-xml-parser returns it. Every element is renamed `e`, so `e` holds an element's children. */
interface ParsedNode {
  readonly e?: readonly ParsedNode[];
  readonly [metadata: symbol]: { readonly startIndex: number };
}

/** The two libraries are half of the program's code, so they are loaded only for a malformed file. */
const load = createRequire(import.meta.url);
let loaded: { readonly parser: Parser.XMLParser; readonly metadata: symbol } | undefined;

function loadParser() {
  const { XMLParser } = load("fast-xml-parser") as typeof Parser;
  return { parser: new XMLParser(OPTIONS), metadata: XMLParser.getMetaDataSymbol() as symbol };
}

/** Stops the parser at an element that is nested too deeply. */
class NestingError extends Error {}

const OPTIONS: Parser.X2jOptions = {
  preserveOrder: true,
  captureMetaData: true,
  jPath: false,
  // read.ts takes names and values from the text itself, with their ranges. The parser would refuse or rename names
  // that JavaScript reserves, and turn 007 into 7.
  transformTagName: (name) => (name.endsWith("/") ? "e/" : "e"),
  ignoreAttributes: true,
  parseTagValue: false,
  trimValues: false,
  processEntities: false,
  ignoreDeclaration: true,
  ignorePiTags: true,
  // The parser's own limit throws a plain `Error`, which cannot be told from a syntax error, so `updateTag` checks the
  // depth. A file that is only a few levels too deep passes, and read.ts then points to the exact element.
  maxNestedTags: Number.POSITIVE_INFINITY,
  updateTag(name, path) {
    if ((path as Parser.MatcherView).getDepth() > MAX_NESTING + 3) throw new NestingError();
    return name;
  },
};

/** Matches processing instructions. Comments and CDATA are matched too, since a `<?` inside them starts none. */
const UNPARSED = /<\?.*?(?:\?>|$)|<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)/gs;

/**
 * Returns the tree of the element at `start`. The parser is lenient, so the caller checks the tree against the text.
 */
export function elementTreeOf(source: SourceText, start: number): ElementTree {
  loaded ??= loadParser();
  const { parser, metadata } = loaded;
  const treesOf = (nodes: readonly ParsedNode[]): ElementTree[] => {
    const found: ElementTree[] = [];
    for (const node of nodes) {
      if (node.e) found.push({ start: start + (node[metadata]?.startIndex ?? 0), children: treesOf(node.e) });
    }
    return found;
  };
  // The parser would take a lone quote in a processing instruction for the start of a value.
  const rest = source.text.slice(start);
  const text = rest.includes("<?") ? rest.replace(UNPARSED, (part) => part.replace(/["']/g, " ")) : rest;
  try {
    const [root] = treesOf(parser.parse(text) as ParsedNode[]);
    if (root) return root;
  } catch (cause) {
    if (cause instanceof NestingError) throw new ParseError(tooDeep(source.range(start, start + 1)));
  }
  throw whyMalformed(source, start);
}

/** Returns the validator's explanation of a malformed file. The error is at `at` if the validator gives no position. */
export function whyMalformed(source: SourceText, at: number): ParseError {
  const { SyntaxValidator } = load("fast-xml-validator") as typeof Validator;
  try {
    SyntaxValidator.validate(source.text.replace(/\r\n?/g, "\n"), { multipleRoots: false });
  } catch (cause) {
    const { message, line, col } = cause as { message: string; line?: number; col?: number };
    const offset = line ? Math.min(source.startOfLine(line) + (col ?? 1) - 1, source.text.length) : at;
    return malformed(source, offset, `this is not well-formed XML: ${message.replace(/\.$/, "")}`);
  }
  return malformed(source, at, "this is not well-formed XML");
}
