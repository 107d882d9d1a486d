// Random assets of the kinds that INI and XML can write, and writers for both that owe nothing to the source's.
import fc from "fast-check";
import { writeYaml } from "./random-yaml.js";
import { boolean, integer, list, number, object, string } from "./schemas.js";

const awkward = fc.constantFrom(..." ,;#=[]<>&'\"\\/é名%", "a", "B", "007", "true", "null", " ; ", "]]>", "1.0");
export const awkwardText = fc.array(awkward, { maxLength: 5 }).map((parts) => parts.join(""));

const scalar = fc.constantFrom(
  { schema: string, value: awkwardText },
  { schema: integer, value: fc.oneof(fc.integer({ min: -9, max: 99 }), fc.maxSafeInteger()) },
  { schema: number, value: fc.double({ noNaN: true, min: -1e9, max: 1e9 }).map((value) => value + 0) },
  { schema: boolean, value: fc.boolean() },
  { schema: { enum: ["fire", "Ice", "a b"] }, value: fc.constantFrom("fire", "Ice", "a b") },
);

const listOf = (item, minLength = 0) => ({
  schema: list(item.schema),
  value: fc.array(item.value, { minLength, maxLength: 3 }),
});

function objectOf(types) {
  const names = types.map((_, i) => "abcdef"[i]);
  return {
    schema: object(Object.fromEntries(types.map(({ schema }, i) => [names[i], schema]))),
    value: fc.record(Object.fromEntries(types.map(({ value }, i) => [names[i], value])), {
      requiredKeys: [],
      noNullPrototype: true,
    }),
  };
}

const plain = fc.oneof(
  scalar,
  scalar.map((item) => listOf(item)),
);
const flat = fc.array(plain, { minLength: 1, maxLength: 3 }).map(objectOf);
const nested = fc.array(fc.oneof(plain, flat), { minLength: 1, maxLength: 3 }).map(objectOf);
export const textType = fc
  .array(
    fc.oneof(
      plain,
      nested,
      nested.map((item) => listOf(item)),
    ),
    { minLength: 1, maxLength: 6 },
  )
  .map(objectOf);

const isObject = (value) => typeof value === "object" && !Array.isArray(value);
const holdsObjects = (value) => isObject(value) || (Array.isArray(value) && isObject(value[0]));

/** `choose(n)` picks among the ways to write each thing. */
export function writeIni(value, choose = (_) => 0, prefix = "") {
  const quote = (item) => {
    const isPlain = typeof item !== "string" || (/^\w+$/.test(item) && choose(2) === 0);
    return isPlain ? String(item) : `"${item.replaceAll('"', '""')}"`;
  };
  const line = (name, text) =>
    `${["", "  "][choose(2)]}${name}${[" = ", "=", "\t=  "][choose(3)]}${text}${["", " ; note"][choose(2)]}\n${["", "\n", "# remark\n"][choose(3)]}`;
  const lines = Object.entries(value).flatMap(([name, member]) => {
    if (holdsObjects(member)) return [];
    if (!Array.isArray(member)) return line(name, quote(member));
    const style = member.length === 0 ? 0 : choose(3);
    return style === 0
      ? line(name, member.map(quote).join([", ", ","][choose(2)]))
      : member.map((item) => line(`${name}${style === 1 ? "[]" : ""}`, quote(item)));
  });
  const sections = Object.entries(value).flatMap(([name, member]) =>
    holdsObjects(member)
      ? [member].flat().map((inner) => `[${prefix}${name}]\n${writeIni(inner, choose, `${prefix}${name}.`)}`)
      : [],
  );
  return [...lines, ...sections].join("");
}

export function writeXml(value, choose = (_) => 0, tag = "asset", indent = "") {
  const escaped = (item) => String(item).replace(/[<>&"']|^ | $/g, (letter) => `&#${letter.charCodeAt(0)};`);
  const element = (name, item, inner) =>
    isObject(item) ? writeXml(item, choose, name, inner) : `${inner}<${name}>${escaped(item)}</${name}>\n`;
  const inner = `${indent}  `;
  let attributes = "";
  let children = "";
  for (const [name, member] of Object.entries(value)) {
    if (Array.isArray(member)) {
      const isRepeated = member.length > 1 && choose(2) === 0;
      const items = member
        .map((item) => element(isRepeated ? name : "item", item, isRepeated ? inner : `${inner}  `))
        .join("");
      children += isRepeated ? items : `${inner}<${name}>\n${items}${inner}</${name}>\n`;
    } else if (isObject(member) || choose(2) === 1) {
      children += `${element(name, member, inner)}${["", `${inner}<!-- note -->\n`][choose(2)]}`;
    } else {
      const mark = `"'`[choose(2)];
      attributes += `${[" ", `\n${inner}`][choose(2)]}${name}=${mark}${escaped(member)}${mark}`;
    }
  }
  return `${indent}<${tag}${attributes}${children ? `>\n${children}${indent}</${tag}>` : ["/>", ` />`, `></${tag}>`][choose(3)]}\n`;
}

export function writeJson(value, choose = (_) => 0) {
  const text = JSON.stringify(value, null, [2, 0, "\t"][choose(3)]);
  return `${["", "// note\n"][choose(2)]}${choose(2) === 0 ? text : text.replaceAll(",\n", ", // note\n")}\n`;
}

export const WRITERS = { ini: writeIni, xml: writeXml, json: writeJson, yaml: writeYaml };

/** A function that makes random choices. */
export const chooser = fc.nat().map((seed) => {
  let state = seed;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 12) % count;
  };
});

/** The ways in which editors save the same text. */
export const SAVES = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  (text) => text.replaceAll("\n", "\r"),
  (text) => text.trimEnd(),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
];
