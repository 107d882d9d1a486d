// Writes src/locale/rules-numbers.json: how each of CLDR's locales writes numbers. It reads them from the CLDR data in
// the Node that runs it, as formatjs does. The table is committed, so that a build does not depend on a user's Node.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));
const readCldr = (file) => JSON.parse(readFileSync(`node_modules/cldr-core/${file}.json`, "utf8"));

function patternOf(tag, style) {
  const format = new Intl.NumberFormat(tag, { style });
  const one = style === "percent" ? 0.01 : 1;
  const shapeOf = (value) => format.formatToParts(value).map((part) => (part.type === "integer" ? "#" : part.value));
  const sizes = format.formatToParts(1e12).flatMap(({ type, value }) => (type === "integer" ? [...value].length : []));
  const groups = sizes.length > 1 ? [sizes.at(-1), sizes.at(-2)] : [0, 0];
  return { positive: shapeOf(one).join(""), negative: shapeOf(-one).join(""), groups };
}

function numberRulesOf(tag) {
  const format = new Intl.NumberFormat(tag);
  const partOf = (type, value) => format.formatToParts(value).find((part) => part.type === type)?.value ?? "";
  const plain = patternOf(tag, "decimal");
  return {
    digits: Array.from({ length: 10 }, (_, digit) => format.format(digit)).join(""),
    decimal: partOf("decimal", 0.5),
    group: partOf("group", 1e12),
    minimumGrouping: [1, 2, 3, 4].find((count) => partOf("group", 10 ** (plain.groups[0] + count - 1))) ?? 1,
    infinity: partOf("infinity", Number.POSITIVE_INFINITY),
    nan: partOf("nan", Number.NaN),
    plain,
    percent: patternOf(tag, "percent"),
  };
}

const listed = [...readCldr("availableLocales").availableLocales.full, ...readCldr("defaultContent").defaultContent];
// People write zh-TW for zh-Hant-TW.
const withoutScripts = listed.map((tag) => tag.replace(/-[A-Z][a-z]{3}(?=-)/, ""));
const tags = [...new Set([...listed, ...withoutScripts])]
  .filter((tag) => Intl.NumberFormat.supportedLocalesOf(tag).length > 0)
  .sort();

const english = numberRulesOf("en");
const differencesOf = (tag) =>
  Object.entries(numberRulesOf(tag)).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(english[name]));
const byTag = new Map(tags.map((tag) => [tag, JSON.stringify(Object.fromEntries(differencesOf(tag)))]));
const inherited = (tag) => {
  const general = tag.replace(/-?[^-]+$/, "");
  return general ? (byTag.get(general) ?? inherited(general)) : "{}";
};

const tagsByDifferences = new Map();
for (const [tag, differences] of byTag)
  if (differences !== inherited(tag))
    tagsByDifferences.set(differences, [...(tagsByDifferences.get(differences) ?? []), tag.toLowerCase()]);

const notice =
  `Made by scripts/number-rules.js from CLDR ${process.versions.cldr}. Copyright © Unicode, Inc., under the Unicode ` +
  "License v3, whose text is in cldr-core and in dist/THIRD-PARTY-LICENSES.txt. Each row has the differences from English.";
const rows = Array.from(
  tagsByDifferences,
  ([differences, all]) => `{"tags":"${all.join(" ")}","differences":${differences}}`,
);
// Spaces and direction marks are escaped, so that a reader can see them.
const visible = (text) =>
  text.replace(/(?! )[\p{Z}\p{Cf}]/gu, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
writeFileSync("src/locale/rules-numbers.json", visible(`{"notice":"${notice}",\n"rows":[\n${rows.join(",\n")}\n]}\n`));
