// `adapt` compares a build's types with those that a game was compiled against. It returns the differences that matter
// to the game, and a copy of the build's model under the names that the game knows. Decoding by that copy gives the
// game its own names at no cost for each asset.
import {
  type Definition,
  definitionAt,
  type EntryDefinition,
  type EnumDefinition,
  type Field,
  MAY_DANGLE,
  type Model,
  type ObjectDefinition,
  type Slot,
  type TupleDefinition,
  type UnionDefinition,
  type UnionMember,
} from "../../format/model.js";
import { successors } from "./names.js";

export interface ModelMismatch {
  /** The asset type, and then the fields that lead to the difference, under the build's names. */
  readonly path: readonly string[];
  readonly message: string;
  /**
   * "broken" always stops a load. "unknown" is a new member of an enum or a union, which `allowUnknownMembers` accepts.
   * "moved" is a change of storage, which matters only to code that flatc generated.
   */
  readonly kind: "broken" | "unknown" | "moved";
}

export function adapt(
  built: Model,
  expected: Model,
): { model: Model; mismatches: ModelMismatch[]; hasRenames: boolean } {
  const adapter = new Adapter(built, expected);
  for (const { name } of expected.types)
    if (!built.types.some((type) => type.name === name)) adapter.report([name], "is gone");
  const types = built.types.map((type) => {
    const known = expected.types.find(({ name }) => name === type.name);
    return known && !type.isBytecode
      ? { ...type, entry: adapter.definition(type.entry, known.entry, [type.name]) }
      : type;
  });
  const { definitions, mismatches, hasRenames } = adapter;
  return { model: { types, definitions }, mismatches, hasRenames };
}

type Path = ModelMismatch["path"];

/** Walks the two models together. In its methods, `own` is from the build's model and `known` is from the game's. */
class Adapter {
  /** The build's definitions, followed by an adapted copy for each pair of a build's and a game's definition. */
  readonly definitions: Definition[];
  readonly mismatches: ModelMismatch[] = [];
  hasRenames = false;
  /** The index of the adapted copy for each pair of definitions, which also ends the walk of a recursive type. */
  private readonly copies = new Map<string, number>();

  constructor(
    private readonly built: Model,
    private readonly expected: Model,
  ) {
    this.definitions = [...built.definitions];
  }

  report(path: Path, what: string, kind: ModelMismatch["kind"] = "broken"): void {
    this.mismatches.push({ path, kind, message: `${path.join(".")} ${what}` });
  }

  /** Adapts a definition to the game's, which must be of the same kind, and returns the index of the copy. */
  definition(index: number, knownIndex: number, path: Path): number {
    const pair = `${index} ${knownIndex}`;
    const existing = this.copies.get(pair);
    if (existing !== undefined) return existing;
    const own = definitionAt(this.built, index);
    const known = definitionAt(this.expected, knownIndex);
    const copy = this.definitions.push(own) - 1;
    this.copies.set(pair, copy);
    const adaptKind = this[own.kind] as (own: Definition, known: Definition, path: Path) => Definition;
    this.definitions[copy] = adaptKind.call(this, own, known, path);
    return copy;
  }

  private slot<S extends Slot>(own: S, known: Slot, path: Path): S {
    if (own.list !== known.list || kindOf(this.built, own) !== kindOf(this.expected, known)) {
      const [is, was] = [describeSlot(this.built, own), describeSlot(this.expected, known)];
      // A game that accepts any value here also accepts one of the new type.
      const acceptsAnything = known.type === "value" && !known.list;
      this.report(path, `was ${was}, and is now ${is}`, acceptsAnything ? "moved" : "broken");
      return own;
    }
    // Only `bake check --against` has the earlier model's attributes. A game's own copy of the model has none.
    for (const part of ["attributes", "itemAttributes"] as const)
      if (own[part]?.[MAY_DANGLE] && known[part]?.["x-ref"] && !known[part][MAY_DANGLE])
        this.report(path, "always named an asset of the build, and may now name none");
    if (own.slot !== known.slot) this.report(path, `has moved from slot ${known.slot} to ${own.slot}`, "moved");
    return typeof own.type === "number" ? { ...own, type: this.definition(own.type, known.type as number, path) } : own;
  }

  private optionalSlot<S extends Slot>(own: S | undefined, known: Slot | undefined, path: Path): S | undefined {
    return own && known ? this.slot(own, known, path) : own;
  }

  private entry(own: EntryDefinition, known: EntryDefinition, path: Path): Definition {
    return { ...own, value: this.slot(own.value, known.value, path) };
  }

  private enum(own: EnumDefinition, known: EnumDefinition, path: Path): Definition {
    const found = successors(known.members, own.members);
    const knownAs = new Map(Array.from(found, ([old, now]) => [now, old]));
    for (const member of known.members)
      if (!found.has(member)) this.report(path, `has lost the member ${JSON.stringify(member.name)}`);
    const members = own.members.map((member) => {
      const old = knownAs.get(member);
      // A new member is never allowed under a name that the game knows, since the game would mistake it for the old
      // one.
      const takesKnownName = !old && known.members.some(({ name }) => name === member.name);
      if (!old)
        this.report(path, `has a new member, ${JSON.stringify(member.name)}`, takesKnownName ? "broken" : "unknown");
      else if (old.number !== member.number)
        this.report(path, `has renumbered ${JSON.stringify(member.name)}`, "moved");
      return old ? this.withName(member, old.name) : member;
    });
    return { ...own, members };
  }

  private withName<T extends { readonly name: string; readonly id?: string | undefined }>(item: T, name: string): T {
    this.hasRenames ||= name !== item.name;
    return name === item.name ? item : { ...item, name, id: item.id ?? item.name };
  }

  private object(own: ObjectDefinition, known: ObjectDefinition, path: Path): Definition {
    const found = successors(known.fields, own.fields);
    const knownAs = new Map(Array.from(found, ([old, now]) => [now, old]));
    for (const field of known.fields) if (!found.has(field)) this.report([...path, field.name], "is gone");
    const fields = own.fields.flatMap((field): Field[] => {
      const old = knownAs.get(field);
      // A new field is hidden if the game knows another by its name. It is `always` only if it has a default, since the
      // game will save values without it.
      if (!old)
        return known.fields.some(({ name }) => name === field.name)
          ? []
          : [{ ...field, always: field.attributes?.default === undefined ? undefined : field.always }];
      if (old.always && !field.always) this.report([...path, field.name], "was always there, and may now be absent");
      return [this.withName(this.slot(field, old, [...path, field.name]), old.name)];
    });
    if (known.map && !own.extras) this.report(path, "is no longer a map");
    return {
      ...own,
      fields,
      extras: known.map && own.extras && known.extras ? this.extras(own.extras, known.extras, path) : own.extras,
    };
  }

  private extras(own: Slot, known: Slot, path: Path): Slot {
    return { ...own, type: this.definition(own.type as number, known.type as number, path) };
  }

  private tuple(own: TupleDefinition, known: TupleDefinition, path: Path): Definition {
    if (own.items.length < known.items.length || (own.least ?? 0) < (known.least ?? 0))
      this.report(path, "has fewer items");
    else if (known.rest && own.items.length > known.items.length) this.report(path, "has other items");
    return {
      ...own,
      items: own.items.map((item, i) => this.optionalSlot(item, known.items[i], path) as Slot),
      rest: this.optionalSlot(own.rest, known.rest, path),
    };
  }

  private union(own: UnionDefinition, known: UnionDefinition, path: Path): Definition {
    const left = new Set(known.members);
    const members = own.members.map((member): UnionMember => {
      const tags = (old: UnionMember) => this.tagsAsKnown(member, own.tag, old, known.tag);
      const old = [...left].find((each) =>
        member.tags ? each.tags?.some((tag) => tags(each).includes(tag)) : !each.tags && each.json === member.json,
      );
      if (old) left.delete(old);
      else
        this.report(
          path,
          `has a new member, ${labelOf(member)}`,
          known.members.some((each) => each.tags?.some((tag) => member.tags?.includes(tag))) ? "broken" : "unknown",
        );
      return old ? { ...this.slot(member, old, path), ...(member.tags && { tags: tags(old) }) } : member;
    });
    for (const member of left) this.report(path, `has lost the member ${labelOf(member)}`);
    const isTagRenamed =
      own.tag !== known.tag && members.every((member, i) => !member.tags || member !== own.members[i]);
    return { ...own, members, tag: isTagRenamed ? known.tag : own.tag };
  }

  /** Returns a union member's tags under the game's names. A new tag that reuses a known name becomes "". */
  private tagsAsKnown(
    member: UnionMember,
    tag: string | undefined,
    old: UnionMember,
    oldTag: string | undefined,
  ): NonNullable<UnionMember["tags"]> {
    const knownAs = new Map(
      Array.from(
        successors(tagMembers(this.expected, old, oldTag), tagMembers(this.built, member, tag)),
        ([was, now]) => [now.name, was.name],
      ),
    );
    const isEnum = tagMembers(this.built, member, tag).length > 0;
    return (member.tags ?? []).map(
      (each) => knownAs.get(each as string) ?? (isEnum && old.tags?.includes(each) ? "" : each),
    );
  }
}

/** Returns the members of the enum that is the type of a union member's tag field, or none if it is no enum. */
function tagMembers(model: Model, member: UnionMember, tag: string | undefined): EnumDefinition["members"] {
  const variant = member.tags && (definitionAt(model, member.type as number) as ObjectDefinition);
  const type = variant?.fields.find(({ name }) => name === tag)?.type;
  const definition = typeof type === "number" ? definitionAt(model, type) : undefined;
  return definition?.kind === "enum" ? definition.members : [];
}

function labelOf({ tags, json }: UnionMember): string {
  return tags ? JSON.stringify(tags[0]) : json;
}

/** Returns a slot's built-in type, or the kind of its definition. For a list, this is the kind of its items. */
function kindOf(model: Model, { type }: Slot): string {
  return typeof type === "number" ? definitionAt(model, type).kind : type;
}

function describeSlot(model: Model, slot: Slot): string {
  const { type, list } = slot;
  const item = type === "value" ? "any value" : kindOf(model, slot);
  return list ? `a ${list === "packed" ? "packed " : ""}list of ${item}` : item;
}
