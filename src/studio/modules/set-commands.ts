// Turns what a project's widget has set into commands. They name only what differs, so that an asset goes on inheriting
// the rest.
import { isMembers } from "../../runtime/format/data/members.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import { type Command, type Edit, isValueCommand } from "../../tree/commands.js";
import { areEqual, type Handle } from "../../tree/handle.js";

/** A value for a path that starts at the widget's field. Undefined reverts. */
export interface WidgetSet {
  readonly path: Path;
  readonly value: unknown;
}

interface PartEdit {
  readonly path: Path;
  readonly edit: Edit;
}

/** Returns no commands if the field has these values already. */
export function commandsFor(field: Handle, sets: readonly WidgetSet[], isOfGame: boolean): Command[] {
  const isWhole = field
    .commands({ op: "revert" })
    .some((command) => isValueCommand(command) && command.path.length === 0);
  const reverts = sets.filter(({ value }) => value === undefined);

  const editsOf = (part: Handle | undefined, path: Path, value: unknown): PartEdit[] => {
    const asOne: PartEdit[] = [{ path, edit: value === undefined ? { op: "revert" } : { op: "set", value } }];
    if (!part || part.isMixed || value === undefined) return asOne;
    const { value: old, type, origin } = part;
    if (areEqual(old, value)) return [];
    if (!isMembers(old) || !isMembers(value)) return asOne;
    const fields = new Map(fieldsOf(part).map((child) => [child.name, child]));
    const names = Object.keys({ ...old, ...value }).filter(
      (name) => !areEqual(childOf(old, name), childOf(value, name)),
    );
    const isInherited = (name: string) => fields.get(name)?.origin?.kind === "inherited";
    const isLeftOut = (name: string) => childOf(value, name) === undefined;
    // An object is set in one piece if it is in a game, is a default, or becomes another member of a union. So is one
    // that leaves out a field of its own, which a revert could bring back. A root is always set field by field.
    const isOnePiece =
      isOfGame ||
      origin?.kind === "default" ||
      (type.kind === "union" && names.some((name) => name === type.tag)) ||
      names.some((name) => isLeftOut(name) && !isInherited(name));
    if (isOnePiece && !(isWhole && path.length === 0)) return asOne;
    return names.flatMap((name): PartEdit[] =>
      isLeftOut(name) && isInherited(name)
        ? [{ path: [...path, name], edit: { op: "unset" } }]
        : editsOf(fields.get(name), [...path, name], childOf(value, name)),
    );
  };

  return sets
    .flatMap(({ path, value }) => {
      // A revert of the value around a part comes first, so what the part holds now says nothing.
      const isReverted = reverts.some((revert) => startsWith(path, revert.path));
      return editsOf(isReverted ? undefined : partAt(field, path), path, value);
    })
    .flatMap(({ path, edit }) =>
      field
        .commands(edit)
        .filter(isValueCommand)
        .map((command) => ({ ...command, path: [...command.path, ...path] })),
    );
}

/** The groups of `x-ui` are the grid's own, and are no part of the value. */
export function fieldsOf({ children }: Handle): Handle[] {
  return children.flatMap((child) => (child.type.kind === "group" ? child.children : child));
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((step, i) => step === path[i]);
}

function partAt(field: Handle, path: Path): Handle | undefined {
  return path.reduce<Handle | undefined>(
    (outer, step) => outer && fieldsOf(outer).find(({ name }) => name === String(step)),
    field,
  );
}
