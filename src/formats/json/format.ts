// Describes JSON to the registry of formats.
import { DATA_RULES } from "../binding-rules.js";
import type { Format } from "../format.js";
import { JsonEditor } from "./edit.js";
import { parseCleanJson } from "./fast-parse.js";
import { readJsonLazily } from "./lazy-read.js";
import { readJson } from "./read.js";
import { jsonTypingsAt } from "./typing.js";

export const JSON_FORMAT: Format = {
  name: "json",
  label: "JSON",
  relaxations: [
    { option: "lenient", value: true, reason: "There are # comments, bare names, single quotes or strings over lines" },
  ],
  recognises: (text) => /^(\s|(\/\/|#).*[\r\n])*(\{|\[\s*[{["\]])/.test(text.slice(0, 2000)),
  rules: DATA_RULES,
  read: readJson,
  readPlain(text) {
    const value = parseCleanJson(text);
    if (value === undefined) return undefined;
    return { value, mayHaveDirectives: text.includes("$") || text.includes("\\u0024"), locate: readJsonLazily };
  },
  typingsAt: jsonTypingsAt,
  editorOf: (text, root, options) => new JsonEditor(text, root, !!options.json?.lenient),
};
