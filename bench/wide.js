// One INI file whose sections draw on very many fields, as the rules of a strategy game do.
import { join } from "node:path";
import { coldBake, parseOnly, race, row } from "./measure.js";
import { projectFiles, writeFiles } from "./records.js";

const SECTIONS = 600;
const FIELDS_A_SECTION = 35;

function writeRules(folder, fieldCount) {
  const names = Array.from({ length: fieldCount }, (_, i) => `Field${i}`);
  const schema = { type: "object", properties: Object.fromEntries(names.map((name) => [name, { type: "integer" }])) };
  const sectionOf = (_, section) => {
    const entryOf = (_, i) => `${names[(section * 31 + i * 3) % fieldCount]}=${section + i}\n`;
    return `[Unit${section}]\n${Array.from({ length: FIELDS_A_SECTION }, entryOf).join("")}`;
  };
  writeFiles(folder, projectFiles({ files: "rules.ini", records: "/*" }, schema));
  writeFiles(folder, [["rules.ini", Array.from({ length: SECTIONS }, sectionOf).join("\n")]]);
  return folder;
}

export async function wide(scratch) {
  const [narrow, broad] = [140, 1400].map((count) => writeRules(join(scratch, String(count)), count));
  const times = await race({
    narrow: coldBake(narrow),
    broad: coldBake(broad),
    parse: parseOnly(broad, ["rules.ini"]),
  });
  row("Cold build, 0.3 MB of INI with 1,400 fields", times.broad, "parsing alone", times.parse);
  row("Cold build, 0.3 MB of INI with 1,400 fields", times.broad, "bake with 140", times.narrow);
}
