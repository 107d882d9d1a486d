// Writes the C# declaration of each definition: an enum, or a struct over a `ContentValue`. A struct asks for a field
// or a member by its index in the definition, and the loader finds where the loaded build keeps it.
import {
  definitionAt,
  type EnumDefinition,
  type Field,
  type JsonType,
  type ObjectDefinition,
  type Slot,
  type TupleDefinition,
  type UnionDefinition,
} from "../../../runtime/format/model.js";
import {
  block,
  type CodeLines,
  describe,
  INHERITED_NAMES,
  NameScope,
  pascalCase,
  stringLiteral,
  summary,
  xmlCode,
} from "./syntax.js";
import { type CSharpType, type CSharpTypes, FREE_VALUE, numberTypeOf, optional, type ReferenceType } from "./types.js";

const KIND_NAMES: Readonly<Record<JsonType, string>> = {
  null: "Null",
  boolean: "Boolean",
  number: "Number",
  string: "String",
  array: "List",
  object: "Object",
};

export class ViewWriter {
  /** The methods of `EnumNames`, one for each enum that has been written. */
  readonly nameMethods: CodeLines[] = [];

  constructor(private readonly types: CSharpTypes) {}

  /** Returns the declarations that the definition at `index` needs. */
  declarations(index: number, name: string): CodeLines[] {
    const definition = definitionAt(this.types.model, index);
    if (definition.kind === "enum") return [this.enum(name, definition)];
    if (definition.kind === "union") return this.union(name, definition);
    if (definition.kind === "tuple") return [view(name, "A view of a tuple.", this.tuple(name, definition))];
    return [view(name, "A view of an object.", this.object(name, definition as ObjectDefinition))];
  }

  reference({ name, targets, except }: ReferenceType): CodeLines {
    const scope = memberScope(name);
    const array = (texts: readonly string[]) => `new[] { ${texts.map(stringLiteral).join(", ")} }`;
    const lists = [targets, ...(except?.length ? [except] : [])].map(array).join(", ");
    const accessors = targets.map((type, i) => {
      const asset = this.types.ofSlot(this.types.assetSlot(type) as Slot);
      if (targets.length === 1 && !except)
        return [summary("The asset. It throws if there is none."), property("Asset", asset, "targets.Get(value)")];
      return [
        summary(`The asset if it is of the type ${xmlCode(type)}, and else null.`),
        property(scope.take(`As${pascalCase(type)}`), optional(asset), `targets.Find(value, ${i})`),
      ];
    });
    return view(name, `A reference to an asset of the type ${targets.map(xmlCode).join(" or ")}.`, [
      [`private static readonly Runtime::ReferenceTargets targets = new Runtime::ReferenceTargets(${lists});`],
      [summary("The key, or the field's other text."), "public string Key => value.AsKey();"],
      [summary("Whether the loaded content has the asset."), "public bool Exists => targets.Exists(value);"],
      ...accessors,
      [summary("The key."), "public override string ToString() => Key;"],
    ]);
  }

  /** The members keep the lock's numbers, which an engine may store in its own files. */
  private enum(name: string, { members }: EnumDefinition): CodeLines {
    const names = namesByAge(new NameScope([]), members, ({ number }) => number);
    const cases = members.map((member) => `    ${name}.${names.get(member)} => ${stringLiteral(member.name)},`);
    this.nameMethods.push([
      summary("The member as sources write it, or null for one that is newer than this code."),
      `public static string? ToName(this ${name} member) => member switch`,
      ...["{", ...cases, "    _ => null,", "};"],
    ]);
    const lines = members.flatMap((each) => [summary(xmlCode(each.name)), `${names.get(each)} = ${each.number},`]);
    return block([summary("The values that a field can have."), `public enum ${name}`], [lines]);
  }

  private object(name: string, { fields, extras, map }: ObjectDefinition): CodeLines[] {
    const scope = memberScope(name);
    const entries = map && extras && scope.take("Entries");
    const shown = fields.filter(({ attributes }) => attributes?.["x-method"] !== true);
    const names = namesByAge(scope, shown, ({ slot }) => slot);
    const members = fields.flatMap((field, i) => {
      const fieldName = names.get(field);
      return fieldName ? this.field(field, `value.Field(${i})`, fieldName, scope) : [];
    });
    if (!entries) return members;
    return [...members, [summary("The members that are no fields."), property(entries, this.types.ofMap(extras))]];
  }

  private field(field: Field, value: string, name: string, scope: NameScope): CodeLines[] {
    const comment = describe(field.attributes, `The field ${xmlCode(field.name)}.`);
    if (field.attributes?.deprecated === true) comment.push("[global::System.Obsolete]");
    // Some branch of the schema allows any value for a loose field, so it has no type of its own.
    if (field.loose) return [[...comment, property(name, FREE_VALUE, value)]];
    const member = [...comment, this.slotProperty(name, field, value, !field.always)];
    if (field.always || field.nullSlot === undefined) return [member];
    const has = summary(`Whether ${xmlCode(field.name)} is there, even as null.`);
    return [member, [has, `public bool ${scope.take(`Has${name}`)} => !${value}.IsAbsent;`]];
  }

  private slotProperty(name: string, slot: Slot, value: string, isOptional: boolean): string {
    const type = this.types.ofSlot(slot);
    if (isOptional) return property(name, optional(type), value);
    if (slot.list !== "packed" || slot.nullSlot !== undefined) return property(name, type, value);
    // A span can be neither null nor an item, so only a list that is always there is given as one.
    const item = numberTypeOf(slot.type);
    return `public global::System.ReadOnlySpan<${item}> ${name} => ${value}.AsSpan<${item}>();`;
  }

  private tuple(name: string, { items, rest, least = 0 }: TupleDefinition): CodeLines[] {
    const scope = memberScope(name);
    const members = items.map((item, i) => [
      ...describe(item.attributes, `The item at index ${i}.`),
      this.slotProperty(scope.take(`Item${i + 1}`), item, `value[${i}]`, i >= least),
    ]);
    if (rest)
      members.push([
        summary("The items after those that have types of their own."),
        property(scope.take(items.length > 0 ? "Rest" : "Items"), this.types.ofList(rest, 0, items.length)),
      ]);
    return [...members, [summary("The number of items."), `public int ${scope.take("Count")} => value.Count;`]];
  }

  private union(name: string, { members }: UnionDefinition): CodeLines[] {
    const kind = this.types.scope.take(`${name}Kind`);
    const labelled = members.map((member) => ({ member, name: String(member.tags?.[0] ?? KIND_NAMES[member.json]) }));
    const kinds = namesByAge(new NameScope(["Other"]), labelled, ({ member }) => member.slot);
    const scope = memberScope(name);
    const which = `public ${kind} ${scope.take("Kind")} => (${kind})value.ChoiceIndex;`;
    const accessors = labelled.map((each, i) => [
      ...describe(each.member.attributes, `The value if it is ${xmlCode(each.name)}, and else null.`),
      property(scope.take(`As${kinds.get(each)}`), optional(this.types.ofSlot(each.member)), `value.ChoiceAt(${i})`),
    ]);
    const cases = [
      ...labelled.flatMap((each) => [summary(xmlCode(each.name)), `${kinds.get(each)},`]),
      ...[summary("None of these. <c>Raw</c> has the value."), "Other = -1,"],
    ];
    return [
      view(name, "A view of a choice.", [[summary("Which member the value is."), which], ...accessors]),
      block([summary(`The members of ${xmlCode(name)}.`), `public enum ${kind}`], [cases]),
    ];
  }
}

function view(name: string, comment: string, members: readonly CodeLines[]): CodeLines {
  return block(
    [summary(comment), `public readonly partial struct ${name}`],
    [
      [`private readonly ${FREE_VALUE.name} value;`],
      [summary("Wraps a value of this type."), `public ${name}(${FREE_VALUE.name} value) => this.value = value;`],
      ...members,
      [summary("The whole value, without types."), property("Raw", FREE_VALUE)],
    ],
  );
}

function property(name: string, type: CSharpType, value = "value"): string {
  return `public ${type.name} ${name} => ${type.read(value)};`;
}

/** A member cannot have the name of its type. */
function memberScope(type: string): NameScope {
  return new NameScope([type, "Raw", ...INHERITED_NAMES]);
}

/** Names the items in the order in which the lock numbered them, so that a new one never takes an old one's name. */
function namesByAge<Item extends { readonly name: string }>(
  scope: NameScope,
  items: readonly Item[],
  numberOf: (item: Item) => number,
): Map<Item, string> {
  const oldestFirst = items.toSorted((a, b) => numberOf(a) - numberOf(b));
  return new Map(oldestFirst.map((item) => [item, scope.take(pascalCase(item.name))]));
}
