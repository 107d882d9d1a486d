// Checks objects whose schema has `x-variables-of`. Such an object sets a script's variables, so the script decides
// which members it may have, and their types.

import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { contentPathOf, itemTypeOf, type Type, typeWithArticle, widthOf } from "../../runtime/format/bytecode/types.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { nearestIn } from "../../runtime/format/data/name-index.js";
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import type { SourceMap } from "../../schema/bind/source-map.js";
import type { ScriptVariablesField, ValueLink } from "../../schema/finish/finish.js";
import { INVALID, type PathDiagnostic, subjectOf } from "../../schema/path-diagnostic.js";
import type { Schema, SchemaCheckResult } from "../../schema/schemas.js";
import type { Declarations } from "../../script/declarations.js";
import type { Catalog } from "../catalog.js";
import type { ResolvedRecord } from "../inherit/resolver.js";
import { meaningOf } from "../reference-meaning.js";
import { factsOf } from "./scripts.js";
import { typesByName, VariableRebinder } from "./variable-text.js";

/**
 * Validates a record against its schema and its scripts. `written` is its value with the variables bound to their
 * types. That binding needs a `sourceMap`, so without one, a value that it could change gives a diagnostic, and the
 * caller tries again with positions.
 */
export function checkWithVariables(
  schema: Schema,
  { value, hasLongNumbers }: ResolvedRecord,
  scripts: Catalog | undefined,
  sourceMap?: SourceMap,
): { written: unknown; checked: SchemaCheckResult } {
  const first = schema.check(value, hasLongNumbers);
  if (first.variables.length === 0) return { written: value, checked: first };
  const scriptPathOf = ({ path, scriptField: of }: ScriptVariablesField) => [...path.slice(0, -1), of];
  const declarationsOf = (each: ScriptVariablesField) => {
    const path = scriptPathOf(each);
    const text = String(valueAt(first.value, path));
    const prefixes = first.links.find((link) => link.prefixes && String(link.path) === String(path))?.prefixes;
    const meaning =
      scripts && prefixes && meaningOf({ text, targets: [SCRIPT_TYPE], prefixes }, new Map([[SCRIPT_TYPE, scripts]]));
    const owner = scripts?.get(meaning?.key ?? text.normalize("NFC"))?.owner;
    return owner && factsOf(owner).declarations;
  };
  const found: Diagnostic[] = [];
  let written = value;
  if (sourceMap) {
    const rebinder = new VariableRebinder(sourceMap, (diagnostic) => found.push(diagnostic));
    for (const each of first.variables)
      written = rebinder.rebindAt(written, each.path, declarationsOf(each)?.variables ?? []);
  }
  const checked = written === value ? first : schema.check(written, hasLongNumbers);
  const checker = new VariableChecker([...checked.pathDiagnostics], [...checked.links], !sourceMap);
  for (const each of checked.variables) {
    const object = valueAt(checked.value, each.path);
    const isListed = checked.plainConstantPaths.some((path) => String(path) === String(scriptPathOf(each)));
    if (isMembers(object))
      checker.checkObject(
        object,
        each.path,
        isListed ? undefined : valueAt(checked.value, scriptPathOf(each)),
        scriptPathOf(each),
        declarationsOf(each),
      );
  }
  return {
    written,
    checked: {
      ...checked,
      pathDiagnostics: checker.diagnostics,
      links: checker.links,
      schemaWarnings: [...checked.schemaWarnings, ...found],
    },
  };
}

class VariableChecker {
  constructor(
    readonly diagnostics: PathDiagnostic[],
    readonly links: ValueLink[],
    /** True if text has not been bound to the variables' types, so that no list can be trusted. */
    private readonly mayBeUnbound: boolean,
  ) {}

  checkObject(object: Members, path: Path, key: unknown, scriptPath: Path, script: Declarations | undefined): void {
    if (typeof key === "string") this.addLink(scriptPath, key, SCRIPT_TYPE);
    else if (key !== INVALID && Object.keys(object).length > 0) {
      const message = `these are a script's variables, and ${subjectOf(scriptPath)} names no script`;
      this.diagnostics.push({ code: "missing-field", path, atName: true, message });
    }
    if (!script || typeof key !== "string") return;
    const { skippedNames } = script;
    const types = typesByName(script.variables);
    for (const [name, member] of Object.entries(object)) {
      const type = types.get(name);
      if (type !== undefined) this.checkValue(member, type, [...path, name]);
      if (type !== undefined || skippedNames.includes(name)) continue;
      const hint = didYouMean(name, nearestIn(name, types));
      const message = `the script ${quote(key)} has no top-level variable ${quote(name)}`;
      this.diagnostics.push({ code: "unknown-field", path: [...path, name], atName: true, message, hint });
    }
  }

  private checkValue(given: unknown, type: Type, path: Path): void {
    if (given === INVALID || this.fits(given, type, path)) return;
    const hint = type === "Entity" ? "give its id" : widthOf(type) > 1 ? `give ${widthOf(type)} numbers` : undefined;
    this.diagnostics.push({
      code: "wrong-type",
      path,
      message: `${subjectOf(path)} is ${typeWithArticle(type)} in the script, and cannot be ${quote(given)}`,
      hint,
    });
  }

  private fits(given: unknown, type: Type, path: Path): boolean {
    const width = widthOf(type);
    const item = width > 1 ? "Number" : itemTypeOf(type);
    if (item) {
      const steps = String(Object.keys(Object(given)).sort());
      const isVector = [
        [0, 1, 2],
        ["x", "y", "z"],
      ].some((axes) => steps === String(axes.slice(0, width)));
      if (typeof given !== "object" || !(width > 1 ? isVector : Array.isArray(given) && !this.mayBeUnbound))
        return false;
      for (const [step, inner] of Object.entries(given as object))
        this.checkValue(inner, item, [...path, Array.isArray(given) ? Number(step) : step]);
      return true;
    }
    if (width === 1 || type === "String")
      return typeof given === { Number: "number", Bool: "boolean", String: "string" }[type];
    const [target] = contentPathOf(type);
    const isKey = typeof given === "string" || (!!target && Number.isInteger(given));
    if (isKey && target && given !== "") this.addLink(path, String(given), target, true);
    return isKey || given === null;
  }

  private addLink(path: Path, text: string, target: string, isForScript = false): void {
    const at = this.links.findIndex((link) => link.targets && String(link.path) === String(path));
    const link = this.links[at] ?? { path, atName: false, text, targets: [target] };
    this.links[at < 0 ? this.links.length : at] = isForScript ? { ...link, isForScript } : link;
  }
}
