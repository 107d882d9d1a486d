// Describes XML to the registry of formats.
import type { Format } from "../format.js";
import { XmlEditor } from "./edit.js";
import { readXml } from "./read.js";
import { readDamagedXml } from "./read-damaged.js";
import { XML_RULES } from "./rules.js";
import { xmlTypingsAt } from "./typing.js";

export const XML_FORMAT: Format = {
  name: "xml",
  label: "XML",
  relaxations: [],
  recognises: (text) => /^\s*<[?!\p{L}]/u.test(text.slice(0, 2000)),
  rules: XML_RULES,
  hasFormsFor: "values",
  read: readXml,
  readDamaged: readDamagedXml,
  typingsAt: xmlTypingsAt,
  editorOf: (text, root) => new XmlEditor(text, root),
  mayDeclareDefaults: (text) => text.includes("<!ATTLIST"),
};
