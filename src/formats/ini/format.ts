// Describes INI to the registry of formats.
import type { Format } from "../format.js";
import { IniEditor } from "./edit.js";
import { readIni } from "./read.js";
import { INI_RULES } from "./rules.js";

export const INI_FORMAT: Format = {
  name: "ini",
  label: "INI",
  otherExtensions: [],
  rules: INI_RULES,
  hasFormsFor: "objects",
  read: readIni,
  editorOf: (text, root, options) => new IniEditor(text, root, options),
  whyUnwritable: (value, options) =>
    typeof value === "string" && value.includes("\n") && !options.ini?.escapes
      ? "an INI value cannot hold a line break"
      : undefined,
};
