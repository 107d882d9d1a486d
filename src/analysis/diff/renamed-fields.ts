// This file gives an earlier revision's values the later revision's names for fields and enum members. Otherwise a
// field that was renamed in the schema would be a change to every asset.
import type { Project } from "../../repo/project.js";
import { readOrFail } from "../../repo/project-file.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { innerType, laterVariant, memberNamed, variantOf } from "../../runtime/loader/evolution/convert.js";
import { successorOf } from "../../runtime/loader/evolution/names.js";
import { reflect, type TypeInfo } from "../../runtime/loader/evolution/reflection.js";
import { layOut } from "../../schema/layout/layout.js";
import { emptyLock, LOCK_FILE, readLock } from "../../schema/layout/lock.js";

/** Returns the project's types, with the former names that the schemas declare and that bake.lock remembers. */
export function typesOf({ setup, recorder }: Project): Map<string, TypeInfo> {
  const ignore = () => {};
  const bytes = readOrFail(recorder, LOCK_FILE);
  const lock = (bytes && readLock(bytes, ignore)) || emptyLock();
  const shapes = [...setup.types.values()]
    .filter(({ schema }) => schema)
    .map(({ name, shape }) => [name, shape] as const);
  return new Map(Object.entries(reflect(layOut(new Map(shapes), lock, setup.schemas.defaults, ignore).model)));
}

export function withNewNames(value: unknown, from: TypeInfo | undefined, to: TypeInfo | undefined): unknown {
  const earlier = variantOf(from, value);
  const later = to?.kind === "union" ? laterVariant(value, earlier, to) : to;
  if (!earlier || !later) return value;
  if (later.kind === "enum") return memberNamed(value, earlier, later) ?? value;
  const inner = (member: unknown, old: string | number, now: string | number) =>
    withNewNames(member, innerType(earlier, value, old), innerType(later, value, now));
  if (Array.isArray(value)) return value.map((item, i) => inner(item, i, i));
  if (!isMembers(value) || earlier.kind !== "object" || later.kind !== "object") return value;
  const members = Object.entries(value).map(([old, member]) => {
    const now = successorOf(old, earlier.fields, later.fields)?.name ?? old;
    return [now, inner(member, old, now)];
  });
  return Object.fromEntries(members);
}
