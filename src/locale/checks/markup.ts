// Finds the placeholders and the tags in a text, in the forms that games use. Prose has the same signs, as in "50%
// damage" and "[Locked]", so a form that prose can have counts only if the source text shows that it is meant.

/** A placeholder or a tag. Two with one `id` mean the same, though they may be written differently. */
export interface MarkupItem {
  readonly id: string;
  readonly written: string;
  readonly start: number;
}

export interface MarkupTag extends MarkupItem {
  /** The tag's bracket and name, which its end tag shares. */
  readonly name: string;
  readonly isEnd: boolean;
}

const BRACED = /[$%]?\{+(?<name>[\p{L}\d_$][\p{L}\d_.-]*)?(?:[,:!][^{}]*)?\}+/u;
const VARIABLE = /(?<variable>%[A-Z][A-Z\d_]+%|\$[A-Za-z_]\w*)/;
/** A percent sign after a number belongs to that number, as in the German "50%ig". The 1 of `%1%2` is no number. */
const PERCENT = /%(?<!(?:(?<!%)\d|\})%)/;
const PRINTF = /(?:(?<position>\d+)\$|\((?<key>\w+)\))?[-+#0]?\d*(?:\.\d+)?(?:ll?|hh?|z)?(?<type>[diufegxXsc@])/;
const NUMBERED = /(?<numbered>[1-9])(?!\d)/;
const PLACEHOLDER = new RegExp(
  `%%|${BRACED.source}|${VARIABLE.source}|${PERCENT.source}(?:${PRINTF.source}|${NUMBERED.source})`,
  "gu",
);

export interface Placeholder extends MarkupItem {
  readonly form: "braced" | "variable" | "printf" | "numbered";
}

/** Returns the placeholders of a plain text. For a translation, `ofSource` has those of its source. */
export function placeholdersIn(text: string, ofSource?: readonly Placeholder[]): Placeholder[] {
  const found: Placeholder[] = [];
  let unnamed = 0;
  for (const { 0: written, index: start, groups = {} } of text.matchAll(PLACEHOLDER)) {
    const { name, variable, position, key, type, numbered } = groups;
    if (written === "%%") continue;
    const form = type ? "printf" : variable ? "variable" : numbered ? "numbered" : "braced";
    const isUnmistakable =
      form === "braced" || (/[sd]/.test(type ?? "") && !/\p{Ll}/u.test(text.charAt(start + written.length)));
    if (ofSource && !isUnmistakable && !ofSource.some((each) => each.form === form)) continue;
    // Placeholders without a name are filled in order, so `%s %d` is `%1$s %2$d`.
    const id = type
      ? `%${key ?? position ?? ++unnamed}$${type === "i" ? "d" : type}`
      : form === "braced"
        ? `${/^.?\{+/.exec(written)?.[0]}${name ?? unnamed++}`
        : written;
    found.push({ id, written, start, form });
  }
  return found;
}

const TAG =
  /<(\/?)([A-Za-z][\w:-]*|#[\dA-Fa-f]+|\d+|(?<=\/))((?:[\s=/][^<>]*)?)>|\[(\/?)([A-Za-z]\w*|(?<=\/))((?:[\s=][^[\]]*)?)\]/g;
/** These are tags even without an end tag or a value. */
const LONE_TAG = /^.(?:br|hr|b|i|u|p|nbsp|page|lb|rb|#.*)$/;
/** The values of these attributes are shown to players, so a translation has its own. */
const SHOWN_VALUE = /\b(title|alt|hint|tooltip)\s*=\s*(?:"[^"]*"|'[^']*'|.*)/g;

/** Returns the tags of each text. A word in brackets is a tag only if one of the texts closes it. */
export function tagsIn(texts: readonly string[]): MarkupTag[][] {
  const candidates = texts.map((text) => Array.from(text.matchAll(TAG), candidateOf));
  const closed = new Set(candidates.flat().flatMap(({ isEnd, name }) => (isEnd ? name : [])));
  // An end tag without a name, as in `<Red>text</>`, closes any tag.
  const isTag = ({ name, id }: MarkupTag) =>
    closed.has(name) || closed.has(name.charAt(0)) || LONE_TAG.test(name) || /=|\/$/.test(id);
  return candidates.map((tags) => tags.filter(isTag));
}

function candidateOf(match: RegExpExecArray): MarkupTag {
  const [written] = match;
  const [slash = "", word = "", rest = ""] = match.slice(written[0] === "<" ? 1 : 4);
  const name = `${written[0]}${word}`;
  const attributes = rest.replace(SHOWN_VALUE, "$1=").replace(/\s+/g, "").replaceAll("'", '"');
  const id = `${slash}${name}${LONE_TAG.test(name) ? attributes.replace(/\/$/, "") : attributes}`;
  return { id, written, start: match.index, name, isEnd: slash !== "" };
}

/** Returns a quick test that two texts have the same matches in the same order, as most translations have. */
function sameMatchesTest(sign: RegExp, pattern: RegExp): (a: string, b: string) => boolean {
  const matchesIn = (text: string) => (sign.test(text) && text.match(pattern)?.join("\0")) || "";
  return (a, b) => matchesIn(a) === matchesIn(b);
}

export const haveSamePlaceholders = sameMatchesTest(/[{%$]/, PLACEHOLDER);
export const haveSameTags = sameMatchesTest(/[<[]/, TAG);
