// A C# game's start: generated views on .NET, against System.Text.Json on the same assets as one minified file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, DOTNET_ENVIRONMENT, sourcesIn } from "../tests/support/csharp-compiler.js";
import { BAKE, median, PACKAGE, ROUNDS, race, row, run } from "./measure.js";
import { unit, writeFiles, writeInLists } from "./records.js";

const COUNT = Number(process.env.SIZE ?? 100_000);
const CONTENDERS = ["first", "classesFirst", "documentFirst", "all", "classesAll", "documentAll"];

export async function csharpLoad(folder) {
  writeInLists(folder, COUNT, 100);
  const units = Array.from({ length: COUNT }, (_, index) => unit(index));
  const { name: key } = units[COUNT >> 1];
  writeFiles(folder, [
    ["bake.json", { ...JSON.parse(readFileSync(join(folder, "bake.json"), "utf8")), generate: { cs: "Content.cs" } }],
    ["all.json", Object.fromEntries(units.splice(0).map((each) => [each.name, each]))],
  ]);
  run(folder, process.execPath, BAKE, "build");

  Object.assign(process.env, DOTNET_ENVIRONMENT);
  const dotnet = run(folder, "which", "dotnet").trim();
  const own = [join(PACKAGE, "bench/csharp/Load.cs"), join(folder, "Content.cs")];
  const files = [...sourcesIn("runtimes/csharp/Runtime"), ...own];
  const program = await compile({ dotnet, platform: "dotnet", name: "load", files });

  const results = Object.fromEntries(CONTENDERS.map((name) => [name, []]));
  const work = (name) => (round) => {
    const [sum, cold, warm] = run(folder, dotnet, program, name, key).split(" ").map(Number);
    if (round > 0) results[name].push({ sum, cold, warm });
  };
  await race(Object.fromEntries(CONTENDERS.map((name) => [name, { work: work(name) }])), Math.min(ROUNDS, 5));

  const report = (title, ours, part, goal) => {
    const time = (name, when) => median(results[name].map((result) => result[when]));
    for (const peer of [`classes${part}`, `document${part}`])
      if (results[peer][0].sum !== results[ours][0].sum) throw new Error(`${peer} read other values`);
    for (const [when, how] of Object.entries({ cold: "in a new process", warm: "once compiled" })) {
      row(`C#: ${title}, ${how}`, time(ours, when), "JsonSerializer", time(`classes${part}`, when), goal);
      row("The same", time(ours, when), "JsonDocument", time(`document${part}`, when));
    }
  };
  report(`the first of ${COUNT.toLocaleString("en")} assets`, "first", "First", 0.02);
  report("every field of all", "all", "All", 0.5);
}
