// These functions make handles out of other handles. `multiplex` shows many objects as one, and `groupFields` puts
// fields into groups.

import { childOf } from "../runtime/format/data/paths.js";
import type { Attributes } from "../runtime/format/model.js";
import type { Command, Edit } from "./commands.js";
import { assignmentOf } from "./edits.js";
import { areEqual, type Handle } from "./handle.js";

/** Shows what the handles have in common, and edits them all at once. They must have one provider. */
export function multiplex(handles: readonly Handle[]): Handle {
  const [first, ...others] = handles;
  if (!first) throw new RangeError("there is nothing to multiplex");
  const agree = (read: (handle: Handle) => unknown) => others.every((other) => areEqual(read(other), read(first)));
  const commands = (edit: Edit) => handles.flatMap((handle) => handle.commands(withoutIndexes(handle, edit)));
  return {
    get name() {
      return agree(({ name }) => name) ? first.name : handles.map(({ name }) => name).join(", ");
    },
    get type() {
      return first.type;
    },
    get model() {
      return first.model;
    },
    get slotType() {
      return first.slotType;
    },
    get attributes() {
      return Object.fromEntries(
        Object.entries(first.attributes).filter(([keyword]) => agree(({ attributes }) => attributes[keyword])),
      );
    },
    get value() {
      return this.isMixed ? undefined : first.value;
    },
    get isMixed() {
      return handles.some(({ isMixed }) => isMixed) || !agree(({ value }) => value);
    },
    get origin() {
      if (agree(({ origin }) => origin)) return first.origin;
      if (!first.origin || !agree(({ origin }) => origin?.kind)) return undefined;
      const isDropped = handles.every(({ origin }) => origin?.operator === "unset");
      return { kind: first.origin.kind, ...(isDropped && { operator: "unset" }) };
    },
    get isReadOnly() {
      return handles.some(({ isReadOnly }) => isReadOnly);
    },
    get children() {
      const byName = others.map(({ children }) => new Map(children.map((child) => [child.name, child])));
      return first.children.flatMap((child) => {
        const matching = byName
          .flatMap((children) => children.get(child.name) ?? [])
          .filter(({ type }) => areEqual(type, child.type));
        return matching.length === others.length ? multiplex([child, ...matching]) : [];
      });
    },
    commands,
    edit: (edit) => first.apply(commands(edit)),
    apply: (given) => first.apply(given),
  };
}

/**
 * Turns an edit of an inherited list by index into a "set" of the whole list. An earlier command in the same batch may
 * edit the parent's list, and the index would then point to another item.
 */
function withoutIndexes({ origin, value }: Handle, edit: Edit): Edit {
  if (!("index" in edit) || origin?.kind !== "inherited") return edit;
  try {
    return { op: "set", value: assignmentOf(value, { ...edit, id: "", path: [] }).value };
  } catch {
    // The edit does not fit the list. It is sent unchanged, so that the provider reports why.
    return edit;
  }
}

export type Grouper = (attributes: Attributes) => string | undefined;

export const byUiGroup: Grouper = (attributes) => {
  const group = childOf(attributes["x-ui"], "group");
  return typeof group === "string" ? group : undefined;
};

/** Puts fields under a handle for their group, at every depth. A group takes the position of its first field. */
export function groupFields(handle: Handle, groupOf: Grouper = byUiGroup): Handle {
  return withOverrides(handle, {
    get children() {
      const nameOf = (child: Handle) => (handle.type.kind === "list" ? undefined : groupOf(child.attributes));
      const seen = new Set<string>();
      return handle.children.flatMap((child) => {
        const name = nameOf(child);
        if (name === undefined) return groupFields(child, groupOf);
        if (seen.has(name)) return [];
        seen.add(name);
        return group(handle, name, () =>
          handle.children.filter((each) => nameOf(each) === name).map((each) => groupFields(each, groupOf)),
        );
      });
    },
  });
}

/** Makes the handle of a group, whose value is an object of its fields' values. */
function group(owner: Handle, name: string, members: () => Handle[]): Handle {
  const commands = (edit: Edit): Command[] =>
    members().flatMap((member) => {
      if (edit.op !== "set") return edit.op === "revert" || member.value !== undefined ? member.commands(edit) : [];
      const value = childOf(edit.value, member.name);
      return member.commands(value === undefined ? { op: "revert" } : { op: "set", value });
    });
  return withOverrides(owner, {
    name,
    type: { kind: "group" },
    attributes: {},
    origin: undefined,
    get value() {
      const present = members().filter(({ value }) => value !== undefined);
      return this.isMixed ? undefined : Object.fromEntries(present.map((member) => [member.name, member.value]));
    },
    get isMixed() {
      return members().some(({ isMixed }) => isMixed);
    },
    get children() {
      return members();
    },
    commands,
    edit: (edit) => owner.apply(commands(edit)),
  });
}

/** Returns a handle that takes the members of `overrides` from there, and all others from `handle`. */
function withOverrides(handle: Handle, overrides: Partial<Handle>): Handle {
  return new Proxy(handle, {
    get(_, name: keyof Handle) {
      const from = name in overrides ? overrides : handle;
      const member = from[name];
      return typeof member === "function" ? member.bind(from) : member;
    },
  });
}
