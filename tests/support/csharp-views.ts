// Says what tests/csharp/game/Mirror.cs must read through generated views, given what the JavaScript loader reads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { jsonTypeOf } from "../../src/runtime/format/data/members.js";
import { shortestFloat } from "../../src/runtime/format/numbers.js";
import { compileStoredPattern } from "../../src/runtime/format/patterns.js";
import { loadContent } from "../../src/runtime/loader/node.js";

const isObject = (value) => jsonTypeOf(value) === "object";
const memberOf = (value, name) => (isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined);
const byKey = ([a], [b]) => (a < b ? -1 : 1);
const MISMATCH = { error: "Mismatch", message: expect.any(String) };

/** JSON has no -0, and JavaScript keeps the members of an object in an order of its own. */
export function comparable(json) {
  return JSON.parse(json, (name, value) =>
    name === "entries" && Array.isArray(value) && value.every(Array.isArray)
      ? value.sort(byKey)
      : value === 0
        ? 0
        : value,
  );
}

function free(value) {
  const plain = (_, part) => (typeof part === "bigint" ? Number(part) : ArrayBuffer.isView(part) ? [...part] : part);
  return value === undefined ? {} : { free: JSON.parse(JSON.stringify(value, plain)) };
}

export async function expectedViews(build) {
  const read = (file) => JSON.parse(readFileSync(join(build, file), "utf8"));
  const { types, definitions } = read(read("manifest.json").model.file);
  const entries = (pairs, slot) => ({ entries: pairs.map(([key, each]) => [key, ofSlot(slot, each)]).sort(byKey) });

  function ofSlot({ type, list, attributes, itemAttributes }, value) {
    if (!list || value === undefined || value === null) return list ? null : ofOne(type, attributes, value);
    return Array.from(value, (item) =>
      ofOne(type, itemAttributes, type === "float" ? shortestFloat(Math.fround(item)) : item),
    );
  }

  function ofOne(type, attributes, value) {
    if (type === "value") return free(value);
    if (value === undefined || value === null) return null;
    const definition = definitions[type];
    if (definition && definition.kind !== "enum") return { object, tuple, union }[definition.kind](definition, value);
    const targets = attributes?.["x-ref-in-branch"]?.types ?? [attributes?.["x-ref"]].flat();
    if (types.some(({ name, isBytecode }) => targets.includes(name) && !isBytecode)) return String(value);
    return /^integer|int64$/.test(type) ? `${value}n` : value === 0 ? 0 : value;
  }

  function object({ fields, extras, map, other }, value) {
    const properties = fields.flatMap((field) => {
      const member = memberOf(value, field.name);
      if (field.loose) return [free(member)];
      const seen = field.always && member === undefined ? MISMATCH : ofSlot(field, member);
      return field.always || field.nullSlot === undefined ? [seen] : [seen, member !== undefined];
    });
    if (!map || !extras) return properties;
    if (!isObject(value)) return [...properties, MISMATCH];
    const entry = definitions[extras.type];
    const isEntry = ([key]) =>
      !fields.some(({ name }) => name === key) &&
      (entry.other?.patterns.some((pattern) => compileStoredPattern(pattern).test(key)) ?? true);
    const members = entries(Object.entries(value).filter(isEntry), entry.value);
    return fields.length === 0 && !other ? members : [...properties, members];
  }

  function tuple({ items, rest }, value) {
    const further = rest ? [ofSlot(rest, value.slice(items.length))] : [];
    if (rest && items.length === 0) return further[0];
    return [...items.map((item, i) => ofSlot(item, value[i])), ...further, value.length];
  }

  function union({ members, tag }, value) {
    const json = ArrayBuffer.isView(value) ? "array" : jsonTypeOf(value);
    const index = members.findIndex(
      (each) => each.json === json && (each.tags?.includes(memberOf(value, tag)) ?? true),
    );
    return [index, ...members.map((member, i) => (i === index ? ofSlot(member, value) : null))];
  }

  const content = await loadContent(build);
  return types
    .filter(({ isBytecode }) => !isBytecode)
    .map(({ name, entry }) =>
      entries(
        content.keys(name).map((key) => [key, content.get(name, key)]),
        definitions[entry].value,
      ),
    );
}
