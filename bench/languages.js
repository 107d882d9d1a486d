// 100,000 texts in 10 languages. A saved PO file is timed against a saved source file of as many bytes, in a watcher
// of a project without languages. `TEXTS` changes the number of texts.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadContent } from "gamebake/runtime";
import { BAKE, ROUNDS, race, row, run } from "./measure.js";
import { keyOf, object, projectFiles, writeFiles } from "./records.js";
import { startWatcher } from "./watching.js";

const TEXTS = Number(process.env.TEXTS ?? 100_000);
const LANGUAGES = ["de", "es", "fr", "it", "ja", "ko", "pl", "pt", "ru", "tr"];
const UNITS_PER_FILE = 50;
const text = { type: "string", "x-translate": true };
const SCHEMA = object({
  name: { ...text, maxLength: 40 },
  description: text,
  taunt: text,
  loot: { ...text, "x-translate": "icu" },
  level: { type: "integer" },
});
const FORMS = "one {# coin} few {# coins} many {# coins} other {# coins}";

const textsOf = (index) => ({
  name: `Unit ${index}`,
  description: `A veteran of ${index} battles, who deals 50% more damage at night and never leaves a friend behind.`,
  taunt: `Run, {player}! I have beaten <b>${index}</b> like you.`,
  loot: `Unit ${index} drops {n, plural, ${FORMS}}.`,
});
const indexes = Array.from({ length: TEXTS / 4 }, (_, index) => index);
const unitsOf = (some) => Object.fromEntries(some.map((index) => [keyOf(index), { ...textsOf(index), level: 1 }]));

function poOf(language) {
  const entries = indexes.flatMap((index) =>
    Object.entries(textsOf(index)).map(
      ([field, source]) =>
        `msgctxt "Unit:${keyOf(index)}/${field}"\nmsgid "${source}"\nmsgstr "${source} ${language}é"\n`,
    ),
  );
  return entries.join("\n");
}

function writeTranslated(folder) {
  const source = { files: "units/*.json", records: "/*" };
  const [[, settings], ...others] = projectFiles(source, SCHEMA);
  const files = Array.from({ length: indexes.length / UNITS_PER_FILE }, (_, file) => [
    `units/${file}.json`,
    unitsOf(indexes.slice(file * UNITS_PER_FILE, (file + 1) * UNITS_PER_FILE)),
  ]);
  writeFiles(folder, [
    ["bake.json", { ...settings, languages: { source: "en", others: LANGUAGES } }],
    ...others,
    ...files,
    ...LANGUAGES.map((language) => [`locale/${language}.po`, poOf(language)]),
  ]);
}

/** Writes one source file with about that many bytes of the same units. */
function writePlain(folder, bytes) {
  const length = Math.round((bytes * indexes.length) / JSON.stringify(unitsOf(indexes)).length);
  const units = JSON.stringify(unitsOf(Array.from({ length }, (_, index) => index)));
  writeFiles(folder, [...projectFiles({ files: "units.json", records: "/*" }, SCHEMA), ["units.json", units]]);
}

/** Returns a contender that replaces the first `old` in a file, and waits for the watcher's report. */
function saving(watcher, file, old, replacementOf) {
  const original = readFileSync(file, "utf8");
  return {
    before(round) {
      writeFileSync(`${file}.tmp`, original.replace(old, replacementOf(round)));
      return sleep(200);
    },
    async work() {
      renameSync(`${file}.tmp`, file);
      const report = await watcher.nextReport();
      if (!report.ok || report.diagnostics.length > 0) throw new Error(`the watcher said ${JSON.stringify(report)}`);
    },
  };
}

/** Returns how many bytes of its own packs, and of other languages', loading all assets in a language reads. */
async function bytesRead(folder, language) {
  const { others } = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")).languages;
  const read = new Set();
  const reader = { read: async (file) => read.add(file) && readFileSync(join(folder, file)) };
  const content = await loadContent(reader, { language });
  if (!content.all("Unit").at(-1).name.endsWith(`${language}é`)) throw new Error("the assets are not translated");
  const sizeOf = (isOwn) =>
    others
      .flatMap(({ tag, packs }) => ((tag === language) === isOwn ? packs : []))
      .reduce((sum, { file, size }) => sum + (read.has(file) ? size : 0), 0);
  return { own: sizeOf(true), others: sizeOf(false) };
}

export async function languages(scratch) {
  const [translated, plain] = ["translated", "plain"].map((name) => join(scratch, name));
  writeTranslated(translated);
  writePlain(plain, readFileSync(join(translated, "locale/de.po")).length);
  for (const folder of [translated, plain]) run(folder, process.execPath, BAKE, "build");
  const watchers = [await startWatcher(translated, 0), await startWatcher(plain, 3000)];
  const saves = {
    po: saving(watchers[0], join(translated, "locale/de.po"), "deé", (round) => `de ${round}`),
    source: saving(watchers[1], join(plain, "units.json"), "Unit 0", (round) => `Saved ${round}`),
    text: saving(watchers[0], join(translated, "units/0.json"), "Unit 0", (round) => `Saved ${round}`),
    number: saving(watchers[0], join(translated, "units/1.json"), /"level": ?1/, (round) => `"level": ${round + 2}`),
  };
  const times = await race(saves, Math.min(ROUNDS, 5)).finally(() =>
    Promise.all(watchers.map((watcher) => watcher.stop())),
  );
  row("Saved translation to published manifest", times.po, "a saved source of that size", times.source, 3);
  row("Saved text, with 10 languages to follow", times.text, "a saved number", times.number);
  const { own, others } = await bytesRead(join(translated, "build"), "pl");
  row("Other languages' bytes that loading one reads", others / 1000, "its own", own / 1000, 0, "kB");
}
