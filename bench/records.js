// The benchmark's content: seeded, nested records of about 1 KB, in each of the three formats.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const list = (items) => ({ type: "array", items });
const text = { type: "string" };
const whole = { type: "integer", format: "int32", minimum: 0 };
const number = { type: "number" };
const ELEMENTS = ["none", "fire", "ice", "poison", "shock"];
const WORDS = "ash bone cave dusk ember frost gloom husk iron moss oath rust shade thorn veil wisp".split(" ");

export const UNIT_SCHEMA = object({
  name: text,
  description: text,
  level: { ...whole, maximum: 100 },
  flying: { type: "boolean" },
  element: { enum: ELEMENTS },
  tags: list(text),
  stats: object({ health: whole, mana: whole, armor: whole, speed: number, sight: number }),
  spawn: object({ x: number, y: number, radius: number }),
  attacks: list(object({ name: text, damage: whole, range: number, cooldown: number, element: { enum: ELEMENTS } })),
  loot: list(object({ item: text, chance: { ...number, maximum: 1 }, most: whole })),
  curve: list(whole),
});

export function keyOf(index) {
  return `unit${String(index).padStart(6, "0")}`;
}

export function unit(index) {
  let state = index * 2654435761 + 1;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
  const pick = (choices) => choices[below(choices.length)];
  const times = (count, make) => Array.from({ length: count }, make);
  const words = (count) => times(count, () => pick(WORDS)).join(" ");
  const decimal = (most) => below(most * 100) / 100;
  return {
    name: `${words(2)} ${index}`,
    description: words(24),
    level: 1 + below(99),
    flying: below(4) === 0,
    element: pick(ELEMENTS),
    tags: times(4, () => pick(WORDS)),
    stats: { health: below(5000), mana: below(500), armor: below(100), speed: decimal(10), sight: decimal(40) },
    spawn: { x: decimal(1000), y: decimal(1000), radius: decimal(20) },
    attacks: times(4, () => ({
      name: words(2),
      damage: below(300),
      range: decimal(12),
      cooldown: decimal(5),
      element: pick(ELEMENTS),
    })),
    loot: times(5, () => ({ item: words(2), chance: decimal(1), most: 1 + below(9) })),
    curve: times(12, () => below(10000)),
  };
}

const isNested = (value) => typeof (Array.isArray(value) ? value[0] : value) === "object";
const plainOf = (value) => Object.entries(value).filter(([, member]) => !isNested(member));
const nestedOf = (value) =>
  Object.entries(value).flatMap(([name, member]) =>
    isNested(member) ? [member].flat().map((item) => [name, item]) : [],
  );
const flat = (member) => [member].flat().join(", ");

function toIni(value) {
  const lines = plainOf(value).map(([name, member]) => `${name} = ${flat(member)}\n`);
  return [...lines, ...nestedOf(value).map(([name, inner]) => `\n[${name}]\n${toIni(inner)}`)].join("");
}

function toXml(value, tag = "unit") {
  const attributes = plainOf(value).map(([name, member]) => ` ${name}="${flat(member)}"`);
  const children = nestedOf(value).map(([name, inner]) => `  ${toXml(inner, name)}`);
  return `<${tag}${attributes.join("")}${children.length > 0 ? `>\n${children.join("")}</${tag}>` : "/>"}\n`;
}

export const WRITERS = { json: (value) => JSON.stringify(value), ini: toIni, xml: toXml };

export function writeFiles(folder, files) {
  const made = new Set();
  for (const [file, content] of files) {
    const path = join(folder, file);
    if (!made.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    made.add(dirname(path));
    writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }
}

export function projectFiles(source, schema = UNIT_SCHEMA) {
  return Object.entries({
    "bake.json": { types: { Unit: { schema: "unit.schema.json", sources: [source] } } },
    "unit.schema.json": schema,
  });
}

export function pathOf(index, format = "json") {
  return `units/${Math.floor(index / 100)}/${keyOf(index)}.${format}`;
}

/** One record a file, a hundred to a folder. Returns the files. */
export function writeOneEach(folder, count, format = "json", make = unit, schema = UNIT_SCHEMA) {
  const files = Array.from({ length: count }, (_, index) => pathOf(index, format));
  writeFiles(folder, projectFiles(`units/**/*.${format}`, schema));
  writeFiles(
    folder,
    files.map((file, index) => [file, WRITERS[format](make(index))]),
  );
  return files;
}

/** The records as lists in a few files, in a form that flatc reads too. Returns the files. */
export function writeInLists(folder, count, fileCount) {
  const each = count / fileCount;
  const files = Array.from({ length: fileCount }, (_, index) => `units/${index}.json`);
  writeFiles(folder, projectFiles({ files: "units/*.json", records: "/units/*", key: "name" }));
  for (const [index, file] of files.entries()) {
    writeFiles(folder, [[file, { units: Array.from({ length: each }, (_, i) => unit(index * each + i)) }]]);
  }
  return files;
}
