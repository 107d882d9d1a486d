// Finds the options in bake.json that its schema allows and that still cannot apply. Each would otherwise be ignored,
// and its author would believe that it worked.

import { type Diagnostic, error, type Hint } from "../../diagnostics/diagnostic.js";
import type { JsonFile } from "../../formats/json/file.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { SourceOptions, TypeOptions } from "../project-file.js";
import { checkExternal } from "./external.js";
import { checkIniOptions } from "./ini.js";
import { checkAlias } from "./names.js";
import { checkSeverity } from "./severity.js";
import { checkTableOptions } from "./table.js";
import { checkTextOptions } from "./text-options.js";

/** Reports why the option at `path`, which starts at the type or the source, cannot apply. */
export type RefuseOption = (path: Path, message: string, ...hints: Hint[]) => void;

const TYPE_CHECKS: readonly ((type: TypeOptions, refuse: RefuseOption) => void)[] = [checkSeverity, checkExternal];
const SOURCE_CHECKS: readonly ((source: SourceOptions, refuse: RefuseOption) => void)[] = [
  checkIniOptions,
  checkAlias,
  checkTextOptions,
  checkTableOptions,
];

export function checkOptions(types: Readonly<Record<string, TypeOptions>>, json: JsonFile): Diagnostic[] {
  const errors: Diagnostic[] = [];
  const refuseBelow =
    (...base: Path): RefuseOption =>
    (path, message, ...hints) =>
      errors.push(error("bad-project", json.rangeOf([...base, ...path], "name"), message, ...hints));
  for (const [name, type] of Object.entries(types)) {
    for (const check of TYPE_CHECKS) check(type, refuseBelow("types", name));
    for (const [index, source] of (type.sources ?? []).entries()) {
      if (typeof source === "string") continue;
      for (const check of SOURCE_CHECKS) check(source, refuseBelow("types", name, "sources", index));
    }
  }
  return errors;
}
