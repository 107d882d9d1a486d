// Lists the source formats. A new format is a folder beside this file and an entry in `FORMATS`.
import type { BindingRules } from "./binding-rules.js";
import { CSV_FORMAT, TSV_FORMAT } from "./csv/format.js";
import type { Format } from "./format.js";
import { INI_FORMAT } from "./ini/format.js";
import { JSON_FORMAT } from "./json/format.js";
import { XLSX_FORMAT } from "./xlsx/format.js";
import { XML_FORMAT } from "./xml/format.js";
import { YAML_FORMAT } from "./yaml/format.js";

export const FORMATS: readonly Format[] = [
  INI_FORMAT,
  XML_FORMAT,
  JSON_FORMAT,
  YAML_FORMAT,
  CSV_FORMAT,
  TSV_FORMAT,
  XLSX_FORMAT,
];

/** The format of a new file, when nothing else says which it should have. */
export const DEFAULT_FORMAT = JSON_FORMAT;

/** The result of a project's own importer is bound as INI is: values are text, and names match in any letter case. */
export const IMPORTER_RULES: BindingRules = INI_FORMAT.rules;

/** Returns the format that a source's `format` option names, or else the one that the file's extension does. */
export function formatOf(file: string, option?: string): Format | undefined {
  const wanted = option ?? extensionOf(file);
  return FORMATS.find(({ name, otherExtensions }) => name === wanted || otherExtensions?.includes(wanted));
}

/** Returns how to convert a file, if its extension is one that is often taken for that of a format. */
export function conversionHintFor(file: string): string | undefined {
  const extension = extensionOf(file);
  return FORMATS.find(({ lookalikes }) => lookalikes?.extensions.includes(extension))?.lookalikes?.hint;
}

function extensionOf(file: string): string {
  return file.slice(file.lastIndexOf(".") + 1).toLowerCase();
}

/** Returns the formats of a source's files, or undefined if some glob does not tell and so may match any. */
export function formatsOfGlobs(globs: readonly string[], option?: string): Format[] | undefined {
  const formats = [...new Set(globs.filter((glob) => !glob.startsWith("!")).map((glob) => formatOf(glob, option)))];
  return formats.length > 0 && formats.every((format) => format !== undefined) ? formats : undefined;
}

/** Returns the labels of a source's formats, if its `format` or its globs show that no file is in the format `name`. */
export function otherFormats(name: string, globs: readonly string[], option?: string): string[] | undefined {
  const formats = formatsOfGlobs(globs, option);
  return formats?.every((format) => format.name !== name) ? formats.map(({ label }) => label) : undefined;
}
