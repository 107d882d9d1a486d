// Random well-formed XML, with the corners of the specification that real writers use.

export const XSI = "http://www.w3.org/2001/XMLSchema-instance";
export const TAGS = ["unit", "b", "g:part", "prototype", "名前", "x-y.z"];

const ATTRIBUTES = ["id", "hp", "g:size", "constructor", "é", "p:type", "q:type", "p:schemaLocation", "xml:lang"];
const SPACES = [" ", "  ", "\t", "\n", "\r\n", "\r"];
const WORDS = ["a", "007", "名", "😀", "\u00a0", "\u3000", ">", "/", "=", ";", "#", "]", "?>", "-"];
const REFERENCES = [
  "&lt;",
  "&amp;",
  "&gt;",
  "&quot;",
  "&apos;",
  "&amp;lt;",
  "&#32;",
  "&#9;",
  "&#10;",
  "&#13;",
  "&#x1F600;",
];
/** Each is expanded once where it is declared, and again where it is used. */
const DOUBLE_REFERENCES = ["&#38;#38;", "&#38;#60;", "&#38;#10;", "&#38;amp;"];
const COMMENTS = ["<!-- a <b> & 'c -->", "<!---->", "<?editor it's \"here?>", "<?pi <unit> ?>", "<?pi a='<' \" ?>"];
const CDATA = [
  "<![CDATA[]]>",
  "<![CDATA[ <z>&amp; ]]>",
  "<![CDATA[]]]]>",
  "<![CDATA[a\r\nb]]>",
  "<![CDATA[<!-- ' -->]]>",
];

/** slimdom wants these declared before an attribute's default uses them. */
const PREDEFINED = Object.entries({ lt: 60, amp: 38, gt: 62, quot: 34, apos: 39 })
  .map(([name, code]) => `<!ENTITY ${name} "&#38;#${code};">`)
  .join("");

/** `choose(n)` gives a random number below `n`. */
export function randomXml(choose) {
  const pick = (list) => list[choose(list.length)];
  const some = (most, make) => Array.from({ length: choose(most + 1) }, make).join("");
  const space = () => pick(SPACES);
  const textEntities = [];
  const markupEntities = [];

  const text = (more = []) =>
    some(4, () =>
      pick(pick([WORDS, SPACES, REFERENCES, textEntities, more].filter((list) => list.length > 0))),
    ).replaceAll("]>", "] >");
  const quoted = (value) => {
    const [quote, other] = pick([`"'`, `'"`]);
    return quote + value + some(1, () => other) + quote;
  };

  const element = (depth, more = "") => {
    const tag = pick(TAGS);
    const values = new Map(Array.from({ length: choose(4) }, () => [pick(ATTRIBUTES), quoted(text())]));
    // The prefixes may come to mean one namespace, in which an attribute cannot repeat.
    if (values.has("p:type")) values.delete("q:type");
    if (choose(5) === 0) values.set("xml:space", pick(['"preserve"', '"default"']));
    if (choose(6) === 0) values.set(pick(["p:nil", "xsi:nil"]), pick(['"true"', '"0"']));
    if (!more && choose(5) === 0) values.set(pick(["xmlns:p", "xmlns:q", "xmlns"]), pick([`"${XSI}"`, '"urn:other"']));
    const attributes = Array.from(values, ([name, value]) => `${space()}${name}${pick(["=", " = "])}${value}`).join("");
    const head = `<${tag}${more}${attributes}${some(1, space)}`;
    return choose(5) === 0 ? `${head}/>` : `${head}>${content(depth)}</${tag}${some(1, space)}>`;
  };
  const content = (depth) =>
    some(4, () => {
      const child = () => (depth > 0 ? element(depth - 1) : space());
      return pick([
        text,
        text,
        space,
        child,
        child,
        () => pick(COMMENTS),
        () => pick(CDATA),
        () => pick(markupEntities) ?? "",
      ])();
    }).replace(/\]\]>(?<!CDATA\[[^[]*)/g, "]] >");

  const declaration = (_, index) => {
    const kind = choose(4);
    if (kind === 0) {
      const type = pick(["CDATA", "CDATA", "NMTOKENS", "(a | b)"]);
      const fallback = pick(["#IMPLIED", quoted(text()), `#FIXED ${quoted(text())}`]);
      const spacing = some(1, () => ' xml:space (default|preserve) "preserve"');
      return `<!ATTLIST ${pick(TAGS)}${space()}${pick(["id", "hp", "rank"])} ${type} ${fallback}${spacing}${some(1, space)}>`;
    }
    if (kind === 1) return pick([...COMMENTS, "<!ELEMENT unit ANY>", '<!NOTATION png SYSTEM "a>]b">', space()]);
    const value =
      kind === 2
        ? text(DOUBLE_REFERENCES)
        : `${some(1, space)}${element(1)}${content(0)}`
            .replaceAll("&#13;", "")
            .replace(/&(?=[# ])/g, "&#38;")
            .replaceAll('"', "&#34;");
    (kind === 2 ? textEntities : markupEntities).push(`&e${index};`);
    return `<!ENTITY e${index} "${value}">`;
  };

  const doctype = choose(3) === 0 ? "" : `<!DOCTYPE unit [${PREDEFINED}${some(6, declaration)}]>`;
  const namespaces = ` xmlns:g="urn:game" xmlns:xsi="${XSI}" xmlns:p="${XSI}" xmlns:q="urn:other"`;
  const outside = () => some(2, () => pick([...SPACES, ...COMMENTS]));
  return `${some(1, () => '<?xml version="1.0"?>')}${outside()}${doctype}${outside()}${element(3, namespaces)}${outside()}`;
}
