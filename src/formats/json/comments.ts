// Removes the comments and trailing commas of a JSON text, so that `JSON.parse` can read it.

/**
 * Matches a stretch with no comment and no trailing comma. It also ends at a comma before a comment, which may be a
 * trailing one. The count is bounded because the engine keeps an entry on its stack for each repeat.
 */
const STRICT_STRETCH = /(?:[^"/,]+|"[^"\\]*(?:\\.[^"\\]*)*"|,(?![ \t\r\n]*[\]}/])){0,4096}/y;
const SPACE_AND_COMMENTS = /[ \t\r\n]*(?:(?:\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)[ \t\r\n]*){0,4096}/y;

/** Returns the offset after the white space and comments that start at `start`. */
export function afterComments(text: string, start: number): number {
  for (let at = start; ; at = SPACE_AND_COMMENTS.lastIndex) {
    SPACE_AND_COMMENTS.lastIndex = at;
    SPACE_AND_COMMENTS.test(text);
    const end = SPACE_AND_COMMENTS.lastIndex;
    if (end === at || text[end] !== "/") return end;
  }
}

/** A text with a syntax error still has one afterwards. Offsets are not kept. */
export function withoutComments(text: string): string {
  let strict = "";
  let copied = 0;
  // The last character so far that is in no comment and is no white space.
  let last = "";
  for (let at = 0; at < text.length; ) {
    STRICT_STRETCH.lastIndex = at;
    STRICT_STRETCH.test(text);
    const stop = STRICT_STRETCH.lastIndex;
    const isComma = text[stop] === ",";
    const end = isComma || text[stop] === "/" ? afterComments(text, isComma ? stop + 1 : stop) : stop;
    if (end === at) break;
    at = end;
    if (end === stop) continue;
    const kept = text.slice(copied, stop);
    last = kept.trimEnd().at(-1) ?? last;
    // A comma that follows no value stays, since `[,]` is an error. A space keeps `1/**/2` from becoming a number.
    const keepsComma = isComma && ((text[end] !== "]" && text[end] !== "}") || "[{,".includes(last));
    if (keepsComma) last = ",";
    strict += kept + (keepsComma ? "," : " ");
    copied = end;
  }
  return copied === 0 ? text : strict + text.slice(copied);
}
