// Writes units as XLIFF 1.2 or 2.0. Placeholders and tags stay plain text, as they are in a PO file.
import { escapeAttribute } from "../../formats/xml/render.js";
import {
  CHARACTER_TYPE,
  EXPORTED,
  FORBIDDEN_IN_XML,
  NAMESPACE,
  withoutForbidden,
  workDigest,
  type XliffUnit,
  type XliffVersion,
} from "./unit.js";

export interface ExportedUnit extends XliffUnit {
  /** What the project has to tell the translator, a line each. */
  readonly help: readonly string[];
  readonly maxLength: number | undefined;
}

type Attributes = Readonly<Record<string, string | number | undefined>>;

const ESCAPES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

export function writeXliff(
  version: XliffVersion,
  source: string,
  target: string,
  units: readonly ExportedUnit[],
): string {
  const own = { "xmlns:bake": NAMESPACE };
  const lines =
    version === "1.2"
      ? [
          startTag("xliff", { xmlns: "urn:oasis:names:tc:xliff:document:1.2", ...own, version }),
          `  ${startTag("file", { original: "messages.pot", datatype: "plaintext", "source-language": source, "target-language": target })}`,
          "    <body>",
          ...units.flatMap(transUnitLines).map((line) => `      ${line}`),
          "    </body>",
        ]
      : [
          startTag("xliff", {
            xmlns: "urn:oasis:names:tc:xliff:document:2.0",
            ...own,
            version: "2.0",
            srcLang: source,
            trgLang: target,
          }),
          `  ${startTag("file", { id: "messages", original: "messages.pot" })}`,
          // A file must have a unit or a group.
          ...(units.length > 0 ? units.flatMap(unitLines) : ['<group id="empty"/>']).map((line) => `    ${line}`),
        ];
  return `<?xml version="1.0" encoding="UTF-8"?>\n${lines.join("\n")}\n  </file>\n</xliff>\n`;
}

function transUnitLines(unit: ExportedUnit): string[] {
  const { context, source, translation, isFuzzy, help, remarks, places, maxLength } = unit;
  const withCodes = (text: string) => {
    let id = 0;
    return content(text, (code) => `<x id="${++id}" ctype="${CHARACTER_TYPE}${code}"/>`);
  };
  const locations = places.map((place) => {
    const [, file = place, line] = /^(.*):(\d+)$/.exec(place) ?? [];
    const parts = Object.entries({ sourcefile: file, linenumber: line });
    const contexts = parts.map(([type, text]) => (text ? plain("context", { "context-type": type }, text) : ""));
    return `<context-group purpose="location">${contexts.join("")}</context-group>`;
  });
  const inner = [
    `<source>${withCodes(source)}</source>`,
    ...(translation
      ? [`<target state="${isFuzzy ? "needs-review-translation" : "translated"}">${withCodes(translation)}</target>`]
      : []),
    ...locations,
    ...notes("from", { developer: help, translator: remarks }),
  ];
  const attributes = {
    resname: context,
    approved: translation && !isFuzzy ? "yes" : undefined,
    ...(maxLength !== undefined && { maxwidth: maxLength, "size-unit": "char" }),
  };
  return [unitTag("trans-unit", unit, attributes), ...indented(inner), "</trans-unit>"];
}

function unitLines(unit: ExportedUnit): string[] {
  const { context, source, translation, isFuzzy, help, remarks, places } = unit;
  const withCodes = (text: string) => content(text, (code) => `<cp hex="${code}"/>`);
  const all = notes("category", { developer: help, location: places, translator: remarks });
  const target = translation ? [`<target>${withCodes(translation)}</target>`] : [];
  const inner = [
    ...(all.length > 0 ? ["<notes>", ...indented(all), "</notes>"] : []),
    startTag("segment", { state: !translation ? undefined : isFuzzy ? "initial" : "translated" }),
    ...indented([`<source>${withCodes(source)}</source>`, ...target]),
    "</segment>",
  ];
  return [unitTag("unit", unit, { name: context }), ...indented(inner), "</unit>"];
}

function unitTag(name: string, unit: XliffUnit, attributes: Attributes): string {
  return startTag(name, {
    id: unit.id,
    ...attributes,
    "xml:space": "preserve",
    [`bake:${EXPORTED}`]: workDigest(unit),
  });
}

function notes(attribute: string, linesByKind: Readonly<Record<string, readonly string[]>>): string[] {
  const given = Object.entries(linesByKind).filter(([, lines]) => lines.length > 0);
  return given.map(([kind, lines]) => plain("note", { [attribute]: kind }, lines.join("\n")));
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function startTag(name: string, attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${given.map(([key, value]) => ` ${key}="${escapeAttribute(withoutForbidden(String(value)), '"')}"`).join("")}>`;
}

function plain(name: string, attributes: Attributes, text: string): string {
  return `${startTag(name, attributes)}${escaped(withoutForbidden(text))}</${name}>`;
}

/** `inlineCode` writes a character that XML forbids, given its code in hex. */
function content(text: string, inlineCode: (code: string) => string): string {
  const hexOf = (character: string) => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return escaped(text).replace(FORBIDDEN_IN_XML, (character) => inlineCode(hexOf(character)));
}

/** A parser would turn a carriage return into a line feed. */
function escaped(text: string): string {
  return text.replace(/[&<>\r]/g, (character) => ESCAPES[character] ?? "&#13;");
}
