// Describes YAML to the registry of formats.
import type { Format } from "../format.js";
import { YamlEditor } from "./edit.js";
import { readYaml } from "./read.js";
import { readDamagedYaml } from "./read-damaged.js";
import { YAML_RULES } from "./rules.js";
import { yamlTypingsAt } from "./typing.js";

export const YAML_FORMAT: Format = {
  name: "yaml",
  otherExtensions: ["yml"],
  label: "YAML",
  relaxations: [],
  // Almost any text is YAML, so only an extension or a source's `format` says that a file is meant to be.
  recognises: () => false,
  rules: YAML_RULES,
  read: (source, report) => readYaml(source, report),
  readDamaged: readDamagedYaml,
  typingsAt: yamlTypingsAt,
  editorOf: (text, root) => new YamlEditor(text, root),
};
