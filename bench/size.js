// Bytes to ship, against minified JSON and one buffer that flatc makes with the same field widths.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeFlatcSchema } from "./cold.js";
import { BAKE, row, run } from "./measure.js";
import { writeFiles, writeInLists } from "./records.js";

export function size(folder) {
  const [list] = writeInLists(folder, 10_000, 1);
  const read = (file) => readFileSync(join(folder, file));
  writeFiles(folder, [["bake.json", { ...JSON.parse(read("bake.json")), targets: { release: { release: true } } }]]);
  writeFlatcSchema(folder);
  run(folder, process.execPath, BAKE, "build", "--target", "release");
  run(folder, "flatc", "--binary", "--root-type", "content.Units", "-o", "flatc", "units.fbs", list);
  // All that a game fetches.
  const build = (out) => [
    `${out}/manifest.json`,
    ...["packs", "types"].flatMap((own) => readdirSync(join(folder, out, own)).map((name) => `${out}/${own}/${name}`)),
  ];
  for (const [how, pack] of [
    ["", (bytes) => bytes],
    [", gzipped", gzipSync],
  ]) {
    const [usual, release, flatc, json] = [build("build"), build("build-release"), ["flatc/0.bin"], [list]].map(
      (files) => files.reduce((sum, file) => sum + pack(read(file)).length, 0) / 1000,
    );
    row(`Size of 10,000 assets${how}`, usual, "flatc, one buffer", flatc, undefined, "kB");
    row(`Size of their release${how}`, release, "flatc, one buffer", flatc, how ? undefined : 1, "kB");
    row(`Size of their release${how}`, release, "minified JSON", json, undefined, "kB");
  }
}
