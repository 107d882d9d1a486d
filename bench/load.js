// A game's start: the loader, against reading and parsing the same assets as one minified JSON file.
import { pathToFileURL } from "node:url";
import { BAKE, PACKAGE, race, row, run } from "./measure.js";
import { unit, writeFiles, writeInLists } from "./records.js";

const COUNT = 100_000;

export async function load(folder) {
  writeInLists(folder, COUNT, 100);
  run(folder, process.execPath, BAKE, "build");
  const units = Array.from({ length: COUNT }, (_, index) => unit(index));
  const wanted = units[COUNT >> 1];
  const key = JSON.stringify(wanted.name);
  const open = `import { loadContent } from "${pathToFileURL(PACKAGE)}/dist/runtime-node.js";
    const content = await loadContent("build");`;
  const parse = 'import { readFileSync } from "node:fs"; const units = JSON.parse(readFileSync("all.json", "utf8"));';
  const sum = ".reduce((sum, unit) => sum + unit.stats.health, 0)";
  const programs = {
    first: `${open} console.log(content.get("Unit", ${key}).level);`,
    jsonFirst: `${parse} console.log(units[${key}].level);`,
    all: `${open} console.log(content.all("Unit")${sum});`,
    jsonAll: `${parse} console.log(Object.values(units)${sum});`,
  };
  writeFiles(folder, [["all.json", Object.fromEntries(units.map((each) => [each.name, each]))]]);
  writeFiles(
    folder,
    Object.entries(programs).map(([name, text]) => [`${name}.mjs`, text]),
  );

  const health = units.reduce((total, each) => total + each.stats.health, 0);
  units.length = 0;
  const contender = (name) => () => {
    const printed = Number(run(folder, process.execPath, `${name}.mjs`));
    if (printed !== (/first/i.test(name) ? wanted.level : health)) throw new Error(`${name} printed ${printed}`);
  };
  const times = await race(Object.fromEntries(Object.keys(programs).map((name) => [name, { work: contender(name) }])));
  row("Loading the first of 100,000 assets", times.first, "JSON", times.jsonFirst, 0.125);
  row("Loading all of them", times.all, "JSON", times.jsonAll, 1.25);
}
