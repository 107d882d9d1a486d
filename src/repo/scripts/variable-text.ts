// Gives the values in an `x-variables-of` object the types that their script declares. In INI and XML the schema
// decides what text means, but a record's script is known only after inheritance, so these values are bound a second
// time.

import type { Report } from "../../diagnostics/diagnostic.js";
import { isUntyped, rulesOf } from "../../formats/document.js";
import type { TypedName } from "../../runtime/format/bytecode/bytecode.js";
import { contentPathOf, itemTypeOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import { type Members, setMember } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { Binder } from "../../schema/bind/binder.js";
import type { SourceMap, TracedValue } from "../../schema/bind/source-map.js";
import { onlyMatch } from "../../schema/bind/text.js";
import { Schemas } from "../../schema/schemas.js";
import type { Shape } from "../../schema/shape/shape.js";

const AXES = ["x", "y", "z"].map((name): TypedName => ({ name, type: "Number" }));

const shapes = new Map<Type, Shape>();

function schemaOf(type: Type): object {
  const item = itemTypeOf(type);
  const number = { type: "number" };
  if (item) return { type: "array", items: schemaOf(item) };
  if (widthOf(type) > 1)
    return { type: ["array", "object"], items: number, "x-split": ",", additionalProperties: number };
  const [target] = contentPathOf(type);
  return type === "Number" ? number : { type: type === "Bool" ? "boolean" : "string", "x-ref": target };
}

/** Returns the shape by which the text of a variable of this type is read. */
export function shapeOfVariable(type: Type): Shape {
  const read = () => Buffer.from(JSON.stringify(schemaOf(type)));
  const shape =
    shapes.get(type) ??
    (new Schemas(".", [{ address: "type.json", range: () => "" }], read, () => {}).loaded[0]?.shape as Shape);
  shapes.set(type, shape);
  return shape;
}

/** Returns the type of each variable. Of two variables with one name, the first counts. */
export const typesByName = oncePer(
  (variables: readonly TypedName[]) => new Map(variables.toReversed().map(({ name, type }) => [name, type])),
);

/** Binds the text of script variables again. The rebinder returns copies, since values are shared with parents. */
export class VariableRebinder {
  constructor(
    private readonly sourceMap: SourceMap,
    private readonly report: Report,
  ) {}

  /** Returns a copy of `container` in which the members of the object at `path` have the types of `variables`. */
  rebindAt(container: unknown, path: Path, variables: readonly TypedName[]): unknown {
    const [step, ...rest] = path;
    return this.mapMembers(container, (name, value, traced) => {
      if (step !== undefined) return [name, String(step) === name ? this.rebindAt(value, rest, variables) : value];
      const declared = declaredName(name, traced, variables);
      const type = typesByName(variables).get(declared);
      return [declared, type ? this.rebindValue(value, traced, type) : value];
    });
  }

  private rebindValue(value: unknown, traced: TracedValue | undefined, type: Type): unknown {
    // An operator's result is not in the text, and an object may hold inherited members, so neither is bound again.
    const isText = traced && !traced.operation && isUntyped(traced.node);
    if (isText && (typeof value !== "object" || Array.isArray(value) || itemTypeOf(type)))
      return new Binder({}, this.report, this.sourceMap).member(traced.members, shapeOfVariable(type));
    const node = traced?.operation ? undefined : traced?.node;
    if (node?.kind === "literal" && node.plain !== undefined && node.value !== null) {
      const members = traced?.members.length ? traced.members : [{ ...node, name: "item", value: node }];
      return new Binder({}, this.report, this.sourceMap).member(members, shapeOfVariable(type));
    }
    const item = node?.kind === "list" && itemTypeOf(type);
    if (item) return this.mapMembers(value, (index, inner, written) => [index, this.rebindValue(inner, written, item)]);
    return widthOf(type) > 1 ? this.rebindAt(value, [], AXES) : value;
  }

  /** Copies an object or a list with a new name and value for each member. Members keep their source map entries. */
  private mapMembers(
    container: unknown,
    change: (name: string, value: unknown, traced: TracedValue | undefined) => [name: string, value: unknown],
  ): unknown {
    if (typeof container !== "object" || container === null) return container;
    const copy = (Array.isArray(container) ? [] : {}) as Members;
    for (const oldName of Object.keys(container)) {
      const traced = this.sourceMap.get(container, oldName);
      const [name, value] = change(oldName, childOf(container, oldName), traced);
      if (value === undefined) continue;
      setMember(copy, name, value);
      this.sourceMap.set(copy, name, traced);
    }
    return copy;
  }
}

/** Returns the script's spelling of a variable's name, if the name was written where letter case does not matter. */
export function declaredName(
  written: string,
  traced: TracedValue | undefined,
  variables: readonly TypedName[],
): string {
  const node = traced?.node;
  const ignoresCase = node?.kind === "text" ? node.syntax === "entry" : node && rulesOf(node)?.ignoresCase;
  const names = typesByName(variables);
  return ignoresCase && !names.has(written) ? (onlyMatch(written, names) ?? written) : written;
}
