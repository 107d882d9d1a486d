// A game's start: the loader, against reading and parsing the same assets as one minified JSON file.
import { pathToFileURL } from "node:url";
import { BAKE, median, PACKAGE, race, row, run } from "./measure.js";
import { unit, writeFiles, writeInLists } from "./records.js";

const COUNT = 100_000;

/** Makes a program that runs `code`, and prints the `level` that it declares and the milliseconds that it took. */
function timed(code) {
  return `const started = process.hrtime.bigint(); ${code}
    console.log(\`\${level} \${Number(process.hrtime.bigint() - started) / 1e6}\`);`;
}

export async function load(folder) {
  writeInLists(folder, COUNT, 100);
  run(folder, process.execPath, BAKE, "build");
  const units = Array.from({ length: COUNT }, (_, index) => unit(index));
  const wanted = units[COUNT >> 1];
  const key = JSON.stringify(wanted.name);
  const runtime = `"${pathToFileURL(PACKAGE)}/dist/runtime-node.js"`;
  const open = `import { loadContent } from ${runtime}; const content = await loadContent("build");`;
  const parse = 'import { readFileSync } from "node:fs"; const units = JSON.parse(readFileSync("all.json", "utf8"));';
  const sum = ".reduce((sum, unit) => sum + unit.stats.health, 0)";
  const programs = {
    first: `${open} console.log(content.get("Unit", ${key}).level);`,
    lazyFirst: timed(`const { loadContent } = await import(${runtime});
      const { level } = (await loadContent("build", { lazy: true })).get("Unit", ${key});`),
    jsonFirst: timed(`${parse} const { level } = units[${key}];`),
    empty: "console.log(0);",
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
  const inside = { lazyFirst: [], jsonFirst: [] };
  const contender = (name) => (round) => {
    const [printed, milliseconds] = run(folder, process.execPath, `${name}.mjs`).split(" ").map(Number);
    const expected = name === "empty" ? 0 : /first/i.test(name) ? wanted.level : health;
    if (printed !== expected) throw new Error(`${name} printed ${printed}`);
    if (round > 0) inside[name]?.push(milliseconds);
  };
  const times = await race(Object.fromEntries(Object.keys(programs).map((name) => [name, { work: contender(name) }])));
  row("Loading the first of 100,000 assets", times.first, "JSON", times.jsonFirst, 0.125);
  row("The first, lazily", times.lazyFirst, "JSON", times.jsonFirst, 0.02);
  row("The first, lazily, without Node's start", median(inside.lazyFirst), "JSON", median(inside.jsonFirst), 0.02);
  row("Node's start alone", times.empty, "JSON", times.jsonFirst);
  row("Loading all of them", times.all, "JSON", times.jsonAll, 1.25);
}
