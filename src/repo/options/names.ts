// Refuses an `alias` that names a field with another job, since a directive is taken off its record.
import type { Hint } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { SourceOptions } from "../project-file.js";

export function checkAlias(source: SourceOptions, refuse: (path: Path, message: string, hint: Hint) => void): void {
  const { alias, key, extends: parents = "$extends", abstract = "$abstract" } = source;
  if (alias === undefined) return;
  const refuseAs = (job: string, hint: string) =>
    refuse(["alias"], `${quote(alias)} ${job}, so it cannot be the alias too`, hint);
  if (alias === key) refuseAs("holds the key", 'children can name a record by its key; remove "alias"');
  else if (alias === parents) refuseAs("names a record's parents", "give the field that holds the record's own name");
  else if (alias === abstract)
    refuseAs("marks a template", 'a record with an alias and no key is a template; remove "abstract"');
}
