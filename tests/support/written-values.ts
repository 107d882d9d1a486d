// The values that a file has, by readers that owe nothing to ours, and whether baked assets have them all.
import { getNodeValue, parseTree } from "jsonc-parser";
import { parseXmlDocument } from "slimdom";

// A written value is `{ names, text }` or `{ names, literal }`. It must be baked under one of its names.

function jsonValues(value, name = "") {
  if (Array.isArray(value) && value.length > 0) return value.flatMap((item) => jsonValues(item, name));
  if (typeof value !== "object" || value === null) return [{ names: [name], literal: value }];
  const members = Object.entries(value);
  if (members.length === 0) return [{ names: [name], literal: Array.isArray(value) ? "[]" : "{}" }];
  return members.flatMap(([inner, member]) => (inner === "$schema" ? [] : jsonValues(member, inner)));
}

function xmlValues(element) {
  const attributes = element.attributes.filter(({ name }) => !/^(xmlns|xsi:.*Location)/.test(name));
  const texts = element.childNodes.filter((node) => /^#(text|cdata)/.test(node.nodeName));
  const text = texts
    .map(({ data }) => data)
    .join("")
    .trim();
  // An item of a wrapper is baked under the wrapper's name, and a root element has no name in the build.
  const names = [`${element.nodeName}Element`, element.nodeName, element.parentElement?.nodeName ?? "", "text"];
  const isLeaf = attributes.length + element.children.length === 0;
  return [
    ...attributes.map(({ name, value }) => ({ names: [name], text: value })),
    ...(text || isLeaf ? [{ names, text, isElement: true }] : []),
    ...element.children.flatMap(xmlValues),
  ];
}

export function iniValues(text) {
  return Array.from(
    text.matchAll(/^[ \t]*([^\s;#[][^=\r\n]*?)[ \t]*=[ \t]*(.*?)(?:[ \t]+;.*|[ \t]*)$/gm),
    ([, name, value]) => ({
      names: [name, name.split(".").at(-1)],
      text: value,
    }),
  );
}

export function writtenValues(file, text) {
  if (/\.(ini)$/i.test(file)) return iniValues(text);
  return text.trimStart().startsWith("<")
    ? xmlValues(parseXmlDocument(text).documentElement)
    : jsonValues(getNodeValue(parseTree(text)));
}

const BOOLEANS = { true: true, yes: true, on: true, false: false, no: false, off: false };
const idOf = (name, value) => JSON.stringify([name.toLowerCase(), typeof value === "bigint" ? Number(value) : value]);

/** A reference such as `core:orc` is baked as its key. */
const withoutScope = (text) => text.replace(/^[\w.-]+::?(?=[^:/])/, "");

/** What text may be baked as, the most literal meaning first. */
function meaningsOf(text) {
  const bare = text.trim();
  const number = bare.endsWith("%") ? Number(`${bare.slice(0, -1)}e-2`) : Number(bare || Number.NaN);
  const unquoted = /^"([^"]*)"$/.exec(bare)?.[1];
  return [
    text,
    unquoted,
    withoutScope(bare),
    Number.isNaN(number) ? undefined : number,
    BOOLEANS[bare.toLowerCase()],
  ].filter((each) => each !== undefined);
}

/** The written values that the assets lack. Each baked value answers for one written value at most. */
export function missingValues(written, assets) {
  const baked = new Map();
  for (const { names, literal } of assets.flatMap((asset) => jsonValues(asset))) {
    baked.set(idOf(names[0], literal), (baked.get(idOf(names[0], literal)) ?? 0) + 1);
  }
  const take = (names, meanings) => {
    const id = meanings
      .flatMap((meaning) => names.map((name) => idOf(name, meaning)))
      .find((each) => baked.get(each) > 0);
    return !!id && !!baked.set(id, baked.get(id) - 1);
  };
  const takeItems = (names, items) =>
    items.length > 1 && items.every((item) => item.trim() === "" || take(names, meaningsOf(item.trim())));
  return written.filter(({ names, literal, text, isElement }) => {
    if (text === undefined)
      return !take(names, typeof literal === "string" ? [literal, withoutScope(literal)] : [literal]);
    // An empty element may be a flag, so it must leave a trace, which in a list of children is its tag. Other empty
    // text is no value.
    if (text === "") return isElement && !take(names, ["", true, "[]", "{}"]) && !take(["tag"], [names[1]]);
    return !take(names, meaningsOf(text)) && !takeItems(names, text.split(text.includes(",") ? "," : /\s+/));
  });
}
