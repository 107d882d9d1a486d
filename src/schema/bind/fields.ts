// Looks up the field that a name in a source means. A field can be written under its `x-name`, its own name or a former
// name, and in some formats in any letter case.
import { isAttribute, type Member } from "../../formats/document.js";
import type { FieldShape, ObjectShape } from "../shape/object.js";
import type { Shape } from "../shape/shape.js";
import { onlyMatch } from "./text.js";

const fieldsByShape = new WeakMap<ObjectShape, Fields>();

/** A field, or an undeclared member, with the shape by which its text is read. */
export interface FieldMatch {
  readonly name: string;
  readonly shape: Shape;
  /** The name that sources should use now. It is set only if the field was looked up by a former name. */
  readonly currentName?: string | undefined;
  /** The field's `x-xml`. */
  readonly xml?: FieldShape["xml"];
}

/** A match that `Fields` gives. All those of one field share their `lastGroup`. */
export interface KnownField extends FieldMatch {
  /** The position that the field had among those of the last object that wrote it. members.ts keeps it. */
  readonly lastGroup: { position: number };
}

export class Fields {
  /** These three are the fields whose `x-xml` takes an element's own text, its name, and its other children. */
  readonly text: KnownField | undefined;
  readonly tag: KnownField | undefined;
  readonly children: KnownField | undefined;
  private readonly bySourceName = new Map<string, KnownField[]>();
  private readonly lastGroups = new Map<string, KnownField["lastGroup"]>();

  static of(object: ObjectShape): Fields {
    let fields = fieldsByShape.get(object);
    if (!fields) {
      fields = new Fields(object);
      fieldsByShape.set(object, fields);
    }
    return fields;
  }

  private constructor(readonly object: ObjectShape) {
    const { bySourceName } = this;
    const declared = Array.from(object.fields.values(), (field) => ({
      field,
      match: this.match(field.name, field.xml),
    }));
    for (const { field, match } of declared) {
      if (!bySourceName.get(field.sourceName)?.push(match)) bySourceName.set(field.sourceName, [match]);
      if (field.xml === "text" || field.xml === "tag" || field.xml === "children") this[field.xml] ??= match;
    }
    // A field's own name also finds it. As an undeclared member, that name would collide with the field.
    for (const { match } of declared) if (!bySourceName.has(match.name)) bySourceName.set(match.name, [match]);
    for (const { field } of declared) {
      for (const name of field.formerNames)
        if (!bySourceName.has(name)) bySourceName.set(name, [this.match(field.name, field.xml, field.sourceName)]);
    }
    for (const name of object.conditional.flatMap((node) => [...(node.properties?.keys() ?? [])]))
      if (!bySourceName.has(name)) bySourceName.set(name, [this.match(name)]);
  }

  private match(name: string, xml?: FieldShape["xml"], currentName?: string): KnownField {
    const lastGroup = this.lastGroups.get(name) ?? { position: 0 };
    this.lastGroups.set(name, lastGroup);
    return { name, shape: this.object.member(name), xml, currentName, lastGroup };
  }

  declares(name: string): boolean {
    return this.bySourceName.has(name);
  }

  exactly(name: string): KnownField | undefined {
    const fields = this.bySourceName.get(name);
    return fields && fields.length > 1 ? (fields.find((field) => field.name === name) ?? fields[0]) : fields?.[0];
  }

  inAnyCase(name: string): KnownField | undefined {
    const exact = this.exactly(name);
    const match = exact ? undefined : onlyMatch(name, this.bySourceName);
    return match === undefined ? exact : this.exactly(match);
  }

  /** Returns the field for an attribute or a child element, or undefined if no field takes the name in that form. */
  inXml(member: Member): KnownField | undefined {
    const fields = this.bySourceName.get(member.name);
    if (!fields) return undefined;
    if (fields.length === 1 && fields[0]?.xml === undefined) return fields[0];
    const role = isAttribute(member) ? "attribute" : "element";
    return fields.find((field) => field.xml === role) ?? fields.find((field) => field.xml === undefined);
  }

  /** Returns the `x-xml` of the field that has this name in sources. */
  xmlRoleOf(name: string): string | undefined {
    return this.bySourceName.get(name)?.[0]?.xml;
  }

  undeclared(name: string): FieldMatch {
    return { name, shape: this.object.member(name) };
  }
}
