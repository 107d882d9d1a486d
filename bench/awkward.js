// Content that must not leave the fast path: JSON with comments, and large files that each have one warning.
import { join } from "node:path";
import { coldBake, race, row, run } from "./measure.js";
import { keyOf, projectFiles, UNIT_SCHEMA, unit, WRITERS, writeFiles } from "./records.js";

const FILES = 20;
const UNITS_PER_FILE = 200;
const PARSE = `const fs = require("node:fs");
for (const file of fs.readdirSync("units")) JSON.parse(fs.readFileSync("units/" + file, "utf8"));`;

// With no "additionalProperties", an unknown field is a warning.
const OPEN_UNIT = { ...UNIT_SCHEMA, additionalProperties: undefined };
const LEVEL_SCHEMA = { type: "object", properties: { units: { type: "array", items: OPEN_UNIT } } };

function unitsOf(file, hasWarning) {
  const units = Array.from({ length: UNITS_PER_FILE }, (_, i) => unit(file * UNITS_PER_FILE + i));
  if (hasWarning) units[UNITS_PER_FILE / 2].mood = "grim";
  return units;
}

const toJson = (units) => JSON.stringify({ units }, null, 1);
const toCommentedJson = (units) =>
  toJson(units)
    .replace(/"level": \d+,/g, "$& // From 1 to 100.")
    .replace(/"sight": [\d.]+/g, "$&, /* In metres. */");
const toXml = (units) => `<units>\n${units.map((each) => WRITERS.xml(each)).join("")}</units>\n`;

/** Writes a project, and returns its cold build. */
function project(folder, source, schema, write, hasWarning = false) {
  const extension = source.files.split(".").at(-1);
  writeFiles(folder, projectFiles(source, schema));
  for (let file = 0; file < FILES; file += 1)
    writeFiles(folder, [[`units/${keyOf(file)}.${extension}`, write(unitsOf(file, hasWarning))]]);
  return coldBake(folder);
}

export async function awkward(scratch) {
  const levels = (name, ...rest) => project(join(scratch, name), { files: "units/*.json" }, LEVEL_SCHEMA, ...rest);
  const lists = (name, files, records, ...rest) =>
    project(join(scratch, name), { files, records, key: "name" }, OPEN_UNIT, ...rest);
  const times = await race({
    levels: levels("levels", toJson),
    commented: levels("commented", toCommentedJson),
    warned: levels("warned", toJson, true),
    parse: { work: () => run(join(scratch, "warned"), process.execPath, "--eval", PARSE) },
    lists: lists("lists", "units/*.json", "/units/*", toJson),
    warnedLists: lists("warned-lists", "units/*.json", "/units/*", toJson, true),
    xml: lists("xml", "units/*.xml", "/unit", toXml),
    warnedXml: lists("warned-xml", "units/*.xml", "/unit", toXml, true),
  });
  row("Cold build, 20 large JSON files with comments", times.commented, "bake with none", times.levels, 1.3);
  row("The same with no comments, and a warning in each", times.warned, "bake with none", times.levels, 1.4);
  row("The same with no comments, and a warning in each", times.warned, "parsing alone", times.parse, 6);
  row("200 records in each, one with a warning", times.warnedLists, "bake with none", times.lists, 1.4);
  row("The same records as XML", times.warnedXml, "bake with none", times.xml, 1.3);
}
