// Writes content.ts, which has the assets' TypeScript types and a `load` function that knows them.
import {
  type Attributes,
  type Definition,
  definitionAt,
  type EntryDefinition,
  MAY_DANGLE,
  type Model,
  type ObjectDefinition,
  type Slot,
  type TupleDefinition,
  type TypeRef,
  type UnionDefinition,
  withoutAttributes,
} from "../../runtime/format/model.js";
import { TYPED_ARRAYS } from "../../runtime/format/numbers.js";
import { GENERATED_MARK } from "./fbs.js";

const HEAD = `${GENERATED_MARK} Do not edit: change the JSON Schemas, and run \`bake build\`.
import * as runtime from "gamebake/runtime";`;

const TAIL = `/** The key of an asset. Any string will do, but not the key of another type. */
export type Key<Type extends keyof Types> = runtime.Key<Type>;

export type Content = runtime.Content<Types>;

/** Opens a build: a folder, a URL, or a reader of its files. It refuses one that does not fit these types. */
export function load(source: runtime.ContentSource, options?: runtime.LoadOptions): globalThis.Promise<Content> {
  return runtime.loadContent<Types>(source, { ...options, expected: EXPECTED });
}`;

/**
 * Returns a function that makes the file's text from further imports and declarations. The model's part is generated
 * once, however often that function is called.
 */
export function generateTypeScript(model: Model): (imports: readonly string[], more: readonly string[]) => string {
  const writer = new TypeWriter(model);
  const types = model.types.map(({ name, entry }) => {
    const { value } = definitionAt(model, entry) as EntryDefinition;
    return `${docComment(value.attributes)}  ${propertyName(name)}: ${writer.slot(value)};\n`;
  });
  const declarations = model.definitions.flatMap((definition, index) => writer.declaration(definition, index) ?? []);
  const index = `/** Each asset type's value, by its name in bake.json. */\nexport interface Types {\n${types.join("")}}`;
  const { types: roots, definitions } = withoutAttributes(model);
  const lines = [
    `{"types":${JSON.stringify(roots)},"definitions":[`,
    ...definitions.map((each, i) => `${i > 0 ? "," : ""}${JSON.stringify(each)}`),
    "]}",
  ];
  const expected = `/** These types as data, one table a line. */\nconst EXPECTED: string = \`${lines.join("\n").replace(/[\\`$]/g, "\\$&")}\`;`;
  const body = [...declarations, index].join("\n\n");
  return (imports, more) => `${[[HEAD, ...imports].join("\n"), body, ...more, expected, TAIL].join("\n\n")}\n`;
}

class TypeWriter {
  private readonly names: string[];

  constructor(private readonly model: Model) {
    // Fields that share a table may have different types by now, so one name can have several definitions. The later
    // ones get a suffix such as `_2`, which is free because no table's name has an underscore.
    const uses = new Map<string, number>();
    this.names = model.definitions.map(({ name }) => {
      const use = (uses.get(name) ?? 0) + 1;
      uses.set(name, use);
      return use === 1 ? name : `${name}_${use}`;
    });
  }

  declaration(definition: Definition, index: number): string | undefined {
    const name = this.names[index] as string;
    switch (definition.kind) {
      case "enum":
        return definition.members.length > 1
          ? alias(
              name,
              definition.members.map((m) => JSON.stringify(m.name)),
            )
          : undefined;
      case "object":
        return this.object(name, definition);
      case "tuple":
        return alias(name, [this.tuple(definition)]);
      case "union":
        return alias(name, this.union(definition));
      case "entry":
        return undefined;
    }
  }

  slot({ type, list, nullSlot, nullItemsSlot, attributes, itemAttributes }: Slot): string {
    const orNull = (text: string, companion: number | undefined) => (companion === undefined ? text : `${text} | null`);
    if (!list) return orNull(this.type(type, attributes), nullSlot);
    if (list === "packed")
      return orNull(`globalThis.${TYPED_ARRAYS[type as keyof typeof TYPED_ARRAYS].name}`, nullSlot);
    const item = orNull(this.type(type, itemAttributes), nullItemsSlot);
    return orNull(`readonly ${item.includes(" ") ? `(${item})` : item}[]`, nullSlot);
  }

  private type(type: TypeRef, attributes: Attributes | undefined): string {
    if (typeof type === "number") {
      const definition = definitionAt(this.model, type);
      const isConstant = definition.kind === "enum" && definition.members.length === 1;
      return isConstant ? JSON.stringify(definition.members[0]?.name) : (this.names[type] as string);
    }
    if (type === "string") {
      if (attributes?.["x-ref"] === undefined || attributes[MAY_DANGLE]) return type;
      const named = [attributes["x-ref"]].flat();
      const targets = this.model.types.filter(({ name }) => named.includes(name));
      return targets.map(({ name }) => `Key<${JSON.stringify(name)}>`).join(" | ") || "string";
    }
    if (type === "int64" || type === "uint64") return "bigint";
    return type === "value" ? "unknown" : type === "boolean" ? type : "number";
  }

  /** Declares an object. Only a map gets an index signature, since one would hide a misspelt field in a game's code. */
  private object(name: string, { fields, extras, map }: ObjectDefinition): string {
    const lines = fields
      .filter(({ attributes }) => attributes?.["x-method"] !== true)
      .map((field) => {
        return `${docComment(field.attributes)}  readonly ${propertyName(field.name)}${field.always ? "" : "?"}: ${this.slot(field)};\n`;
      });
    if (!extras || !map) return `export interface ${name} {\n${lines.join("")}}`;
    const { value } = definitionAt(this.model, extras.type as number) as EntryDefinition;
    const signature = `readonly [name: string]: ${this.slot(value)}`;
    if (fields.length === 0) return `export interface ${name} {\n  ${signature};\n}`;
    return `export type ${name} = {\n${lines.join("")}} & { ${signature} };`;
  }

  private tuple({ items, rest, least = 0 }: TupleDefinition): string {
    if (rest && items.length === 0) return this.slot(rest);
    const parts = items.map((item, i) => {
      const type = this.slot(item);
      return i < least ? type : `${type.includes(" ") ? `(${type})` : type}?`;
    });
    return `readonly [${[...parts, ...(rest ? [`...${this.slot(rest).replace(/^readonly /, "")}`] : [])].join(", ")}]`;
  }

  private union({ tag, members, other }: UnionDefinition): string[] {
    const types = members.map((member) => {
      const type = this.slot(member);
      const isLiteral = member.tags?.every((value) => typeof value === "string") ?? true;
      const tags = member.tags?.map((value) => JSON.stringify(value)).join(" | ");
      return isLiteral ? type : `(${type} & { readonly ${propertyName(tag ?? "")}: ${tags} })`;
    });
    const isUntagged = other && tag !== undefined;
    return isUntagged
      ? [...types, `{ readonly ${propertyName(tag)}?: undefined; readonly [name: string]: unknown }`]
      : types;
  }
}

function alias(name: string, choices: readonly string[]): string {
  const line = `export type ${name} = ${choices.join(" | ")};`;
  return line.length <= 120 || choices.length === 1 ? line : `export type ${name} =\n  | ${choices.join("\n  | ")};`;
}

function propertyName(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
}

/** Returns a member's doc comment, from the schema's `description` or `title` and its `deprecated`. */
export function docComment(attributes: Attributes | undefined): string {
  const text = attributes?.description ?? attributes?.title;
  const lines =
    typeof text === "string"
      ? text
          .replaceAll("*/", "*\\/")
          .trim()
          .split(/\r\n?|\n/)
      : [];
  if (attributes?.deprecated === true) lines.push("@deprecated");
  if (lines.length <= 1) return lines[0] ? `  /** ${lines[0]} */\n` : "";
  return `  /**\n${lines.map((line) => `   * ${line}`.trimEnd()).join("\n")}\n   */\n`;
}
