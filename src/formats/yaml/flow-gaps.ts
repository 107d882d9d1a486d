// Finds the line ends, tabs and comments inside brackets, which `events.ts` masks for js-yaml. This is a quick scan of
// a text that did not parse, so the caller checks its findings against the parser's.
import type { Range } from "../../diagnostics/source-text.js";

export interface FlowGaps {
  /** The offset of the opening bracket. */
  readonly start: number;
  readonly gaps: readonly Range[];
}

const QUOTED = String.raw`"(?:[^"\\]|\\[\s\S])*"|'[^']*(?:''[^']*)*'`;
const BEFORE_VALUE = String.raw`(?:^ *|[:-][ \t]+)(?:[&!]\S*[ \t]+)*`;
/** Matches a block scalar from its header to the last line that is indented as its first is. */
const BLOCK = String.raw`[|>][-+\d]*(?:[ \t].*)?[\r\n]+(?<indent> +).*(?:[\r\n]+\k<indent>.*)*`;
/** Matches a comment or a string, which are skipped, or a bracket that starts a value. */
const OUTSIDE = new RegExp(String.raw`(?<!\S)#.*|${BEFORE_VALUE}(?:${QUOTED}|${BLOCK}|(?<bracket>[[{]))`, "gm");
const INSIDE = new RegExp(String.raw`(?<=[\s[{,:])(?:${QUOTED})|(?<=\s)#.*|[[\]{}\r\n\t]`, "g");
/** The scan gives up after this many brackets that never close, since each costs a scan to the end of the text. */
const MAX_UNCLOSED = 8;

/** Returns the collections that have gaps, apart from those whose bracket is at a `skipped` offset. */
export function findFlowCollections(text: string, skipped: ReadonlySet<number>): FlowGaps[] {
  const collections: FlowGaps[] = [];
  let unclosed = 0;
  OUTSIDE.lastIndex = 0;
  for (let match = OUTSIDE.exec(text); match && unclosed < MAX_UNCLOSED; match = OUTSIDE.exec(text)) {
    const start = OUTSIDE.lastIndex - 1;
    if (!match.groups?.bracket || skipped.has(start)) continue;
    const tabs = Array.from(match[0].matchAll(/\t/g), ({ index }) => match.index + index);
    const gaps = tabs.map((at) => ({ start: at, end: at + 1 }));
    const end = scanInside(text, start, gaps);
    if (end === undefined) unclosed += 1;
    else OUTSIDE.lastIndex = end;
    if (end !== undefined && gaps.length > 0) collections.push({ start, gaps });
  }
  return collections;
}

/** Adds a collection's gaps to `gaps`. Returns the offset after its closing bracket, or undefined if it has none. */
function scanInside(text: string, start: number, gaps: Range[]): number | undefined {
  INSIDE.lastIndex = start + 1;
  for (let depth = 1; depth > 0; ) {
    const match = INSIDE.exec(text);
    if (!match) return undefined;
    const sign = match[0][0] as string;
    if ("[{".includes(sign)) depth += 1;
    else if ("]}".includes(sign)) depth -= 1;
    else if (!`"'`.includes(sign)) gaps.push({ start: match.index, end: INSIDE.lastIndex });
  }
  return INSIDE.lastIndex;
}
