// Keeps what the binder did with one record: the shape by which it read each object, field and scalar. Every answer
// about a data file starts here, so none can mean a text differently from the build.
import {
  type GroupNode,
  isGroup,
  type LiteralNode,
  type Member,
  type Node,
  type TextNode,
  type WrittenValue,
} from "../../../formats/document.js";
import type { Path } from "../../../runtime/format/data/paths.js";
import { Binder, type BindListener } from "../../../schema/bind/binder.js";
import type { FieldMembers } from "../../../schema/bind/members.js";
import type { Shape } from "../../../schema/shape/shape.js";

/** A path here counts only the items that the record writes itself. */
export interface BoundObject {
  readonly node: GroupNode;
  readonly shape: Shape;
  readonly path: Path;
  readonly fields: readonly FieldMembers[];
}

export interface BoundField extends FieldMembers {
  readonly owner: BoundObject;
}

export interface BoundScalar {
  readonly node: ScalarNode;
  readonly shape: Shape;
  readonly path: Path;
}

export type ScalarNode = LiteralNode | TextNode;

export class Bindings implements BindListener {
  readonly objects: BoundObject[] = [];
  readonly fields: BoundField[] = [];
  scalars: BoundScalar[] = [];

  onObject(node: GroupNode, shape: Shape, fields: readonly FieldMembers[], path: Path): void {
    const owner = { node, shape, fields, path: [...path] };
    this.objects.push(owner);
    for (const field of fields) this.fields.push({ ...field, owner });
  }

  onScalar(node: ScalarNode, shape: Shape, path: Path): void {
    this.scalars.push({ node, shape, path: [...path] });
  }

  /** Binds a field's scalars again, by a shape that is known only after inheritance. */
  rebind({ owner, name, members }: BoundField, shape: Shape): void {
    const at = [...owner.path, name];
    this.scalars = this.scalars.filter(({ path }) => !startsWith(path, at));
    const listener: BindListener = {
      onObject() {},
      onScalar: (node, inner, path) => this.onScalar(node, inner, [...at, ...path.slice(1)]),
    };
    new Binder({ listener }, () => {}).member(members, shape);
  }

  /** Returns the field that a scalar is the value of, or an item of. */
  fieldOf({ path }: BoundScalar): BoundField | undefined {
    const depth = path.findLastIndex((step) => typeof step === "string");
    return this.fields.findLast(
      ({ name, owner }) => name === path[depth] && owner.path.length === depth && startsWith(path, owner.path),
    );
  }
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((step, i) => step === path[i]);
}

/** Returns the scalar that a node is, or that an element holds. */
export function scalarIn(node: Node): ScalarNode | undefined {
  if (node.kind === "element") return node.text;
  return node.kind === "text" || node.kind === "literal" ? node : undefined;
}

export function textOf(node: ScalarNode): string {
  return node.kind === "text" ? node.text : (node.plain ?? String(node.value));
}

/** Tells whether some name or scalar in a written value passes the test. */
export function hasWord({ node, members }: WrittenValue, test: (word: Member | ScalarNode) => boolean): boolean {
  const inMember = (member: Member) => test(member) || inNode(member.value);
  const inNode = (inner: Node): boolean => {
    if (inner.kind === "list") return inner.items.some(inNode);
    if (!isGroup(inner)) return inner.kind !== "data" && test(inner);
    return inner.members.some(inMember) || !!inner.reserved?.some(inMember) || (!!inner.text && test(inner.text));
  };
  return members.some(test) || inNode(node);
}
