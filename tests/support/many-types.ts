// Projects with many types, so that one bake and one process serve many cases.
import fc from "fast-check";
import { toJson } from "../../src/formats/json/write.js";
import { TestProject } from "./project.js";
import { asWritten, randomAssets, seeded } from "./random-types.js";
import { integer, list, map, object, string } from "./schemas.js";

/** The files of a project whose types are T0, T1 and so on. Each type is `{ schema, values }`. */
export function filesOfTypes(types) {
  const source = (i) => ({ schema: `${i}.schema.json`, sources: [{ files: `${i}.json`, records: "/*" }] });
  const files = types.flatMap(({ schema, values = [] }, i) => [
    [`${i}.schema.json`, schema],
    [`${i}.json`, toJson({ ...asWritten(values) })],
  ]);
  const declared = Object.fromEntries(types.map((_, i) => [`T${i}`, source(i)]));
  return { "bake.json": { types: declared }, ...Object.fromEntries(files) };
}

export const randomTypes = (count) => fc.sample(randomAssets, seeded(count));

/** Bakes a project that must have no errors, and gives the folder of its build. */
export async function built(project) {
  await project.load();
  return project.path("build");
}

const text = { ...string, "x-translate": true };
const po = (language, entries) =>
  [["", `Language: ${language}\nContent-Type: text/plain; charset=UTF-8\n`], ...Object.entries(entries)]
    .map(([source, translation]) => `msgid ${JSON.stringify(source)}\nmsgstr ${JSON.stringify(translation)}\n`)
    .join("\n");

export const COINS = "{n, plural, one {# coin} other {# coins}}";
export const KEYS = ["Axe", "axe-2", "axe_big", "épée", "～", "😀", "10", "9"];

/** A project with packages, languages, redirects, linked files and awkward keys. */
export function shippedGame() {
  const unit = object({
    name: text,
    id: string,
    loot: { ...string, "x-translate": "icu" },
    lines: list(list(text)),
    moods: map(text),
    either: { anyOf: [integer, text] },
    art: { ...string, "x-file": "art" },
  });
  const moods = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`a/${i}~`, i % 2 ? "Bat" : "Boo"]));
  return new TestProject({
    "bake.json": {
      types: {
        Unit: { schema: "unit.json", sources: [{ files: "units/*.json", records: "/*" }] },
        Note: { schema: "note.json", sources: ["notes/*.json"] },
      },
      packages: { caves: { files: "units/caves.json" }, depths: { files: "units/depths.json", needs: ["caves"] } },
      languages: { source: "en", others: ["pl", "pt", "pt-BR"] },
      redirects: { Unit: { hâche: "Axe" } },
    },
    "unit.json": unit,
    "note.json": text,
    "notes/a.json": '"Boo"',
    "units/main.json": Object.fromEntries(KEYS.map((key) => [key, { name: "Bat", id: "Bat", art: "é.txt" }])),
    "units/caves.json": { bat: { name: "Bat", loot: COINS, lines: [["Boo", "Bat"]], moods, either: "Boo" } },
    "units/depths.json": { troll: { name: "Troll" }, adder: {} },
    "art/é.txt": ":-)",
    "locale/pl.po": po("pl", { Bat: "Nietoperz", Boo: "Bu" }),
    "locale/pt.po": po("pt", { Bat: "Morcego", Troll: "Trol" }),
    "locale/pt-BR.po": po("pt_BR", { Troll: "Ogro" }),
  });
}
