// A build from nothing, against one call of flatc on the same files with the same field widths.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BAKE, coldBake, race, remove, row, run } from "./measure.js";
import { writeFiles, writeInLists, writeOneEach } from "./records.js";

/** Gives flatc the schema that bake generates. */
export function writeFlatcSchema(folder) {
  run(folder, process.execPath, BAKE, "build");
  const generated = readFileSync(join(folder, "build/schema.fbs"), "utf8");
  writeFiles(folder, [["units.fbs", `${generated}table Units { units: [Unit]; }\n`]]);
}

function coldFlatc(folder, root, files) {
  writeFlatcSchema(folder);
  return {
    before: () => remove(folder, "flatc"),
    work: () =>
      run(folder, "flatc", "--binary", "--root-type", `content.${root}`, "-o", "flatc", "units.fbs", ...files),
  };
}

export async function cold(scratch) {
  const [json, ini, xml, lists] = ["json", "ini", "xml", "lists"].map((name) => join(scratch, name));
  const files = writeOneEach(json, 10_000);
  writeOneEach(ini, 10_000, "ini");
  writeOneEach(xml, 10_000, "xml");
  const listFiles = writeInLists(lists, 10_000, 100);
  const times = await race({
    json: coldBake(json),
    flatc: coldFlatc(json, "Unit", files),
    ini: coldBake(ini),
    xml: coldBake(xml),
    lists: coldBake(lists),
    flatcLists: coldFlatc(lists, "Units", listFiles),
  });
  row("Cold build, 10,000 JSON files", times.json, "flatc, one call", times.flatc, 0.8);
  row("The same records in 100 files", times.lists, "flatc, one call", times.flatcLists, 1.5);
  row("The same records as INI", times.ini, "bake on JSON", times.json, 2);
  row("The same records as XML", times.xml, "bake on JSON", times.json, 4);
}
