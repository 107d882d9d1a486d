// Describes INI to the registry of formats.
import type { Format } from "../format.js";
import { IniEditor } from "./edit.js";
import { readIni } from "./read.js";
import { INI_RULES } from "./rules.js";
import { iniTypingsAt } from "./typing.js";

/** Prose has a sign here and there, so a good part of the first lines must be headers or entries. */
function looksLikeIni(text: string): boolean {
  const lines = text.slice(0, 2000).match(/^[ \t]*(?!\/\/)[^\s;#].*/gm) ?? [];
  const entries = lines.filter((line) => /^\s*[^\s=<>(){}"]+( [^\s=<>(){}"]+)?\s*=/.test(line)).length;
  const headers = lines.filter((line) => /^\s*\[\w.*\]/.test(line)).length;
  return entries > 0 && entries + headers >= lines.length / 3;
}

export const INI_FORMAT: Format = {
  name: "ini",
  label: "INI",
  relaxations: [
    { option: "inlineComments", value: [";", "//"], reason: "Comments start with //" },
    { option: "multiline", value: true, reason: "A value goes on over several lines" },
    { option: "strayLines", value: "warning", reason: "Lines with no meaning are skipped", skipsText: true },
  ],
  recognises: looksLikeIni,
  rules: INI_RULES,
  hasFormsFor: "objects",
  read: readIni,
  typingsAt: iniTypingsAt,
  editorOf: (text, root, options) => new IniEditor(text, root, options),
  whyUnwritable: (value, options) =>
    typeof value === "string" && value.includes("\n") && !options.ini?.escapes && !options.ini?.multiline
      ? "an INI value cannot hold a line break"
      : undefined,
};
