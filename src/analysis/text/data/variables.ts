// Finds the script whose variables an object sets, if the object's schema has `x-variables-of`.
import type { Project } from "../../../repo/project.js";
import { meaningOf } from "../../../repo/reference-meaning.js";
import { declaredName, shapeOfVariable } from "../../../repo/scripts/variable-text.js";
import { SCRIPT_TYPE, type TypedName } from "../../../runtime/format/bytecode/bytecode.js";
import { valueAt } from "../../../runtime/format/data/paths.js";
import { shapeAt } from "../../../schema/shape/walk.js";
import type { BoundField, BoundObject } from "./bindings.js";
import type { BoundText } from "./bound-text.js";
import { linksOf } from "./links.js";

export interface NamedScript {
  readonly key: string;
  readonly variables: readonly TypedName[];
}

export function scriptOf({ catalogs }: Project, bound: BoundText, object: BoundObject): NamedScript | undefined {
  const field = object.shape.keyword("x-variables-of");
  if (typeof field !== "string") return undefined;
  const path = [...(bound.pathOf(object) ?? object.path).slice(0, -1), field];
  const { value } = bound.resolved;
  const shape = shapeAt(bound.schema.shape, value, path);
  const text = valueAt(value, path) ?? shape.keyword("default");
  if (typeof text !== "string") return undefined;
  const prefixes = linksOf(shape).flatMap((link) => link.prefixes ?? []);
  const { key } = meaningOf({ text, targets: [SCRIPT_TYPE], prefixes }, catalogs);
  const variables = catalogs.get(SCRIPT_TYPE)?.get(key)?.owner.script?.declarations.variables;
  return variables && { key, variables };
}

/** Returns the variable that a field sets. */
export function variableOf({ variables }: NamedScript, { name, members }: BoundField): TypedName | undefined {
  const declared = declaredName(name, members[0] && { node: members[0].value, members }, variables);
  return variables.find((variable) => variable.name === declared);
}

/** Binds the values of scripts' variables again, by the types that the scripts give them. */
export function bindVariables(project: Project, bound: BoundText): void {
  for (const field of bound.bindings.fields) {
    const script = scriptOf(project, bound, field.owner);
    const variable = script && variableOf(script, field);
    if (variable) bound.bindings.rebind(field, shapeOfVariable(variable.type));
  }
}
