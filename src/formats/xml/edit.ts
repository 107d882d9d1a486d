// Turns changes of values into text edits of an XML file. The file is never printed again as a whole, so its comments
// and layout stay as they are.

import type { Range } from "../../diagnostics/source-text.js";
import { insertion, splice, type TextEdit } from "../../diagnostics/text-edit.js";
import {
  type GroupNode,
  isAttribute,
  isNil,
  type Member,
  type Node,
  reservedAttribute,
  type WrittenValue,
} from "../document.js";
import {
  type EditCandidates,
  type Editor,
  type NewField,
  type NewValue,
  type Scalar,
  scalarTextLike,
  usualGap,
  type ValueChain,
  type WrittenList,
} from "../edit.js";
import { gapOf, Lines } from "../lines.js";
import { elementAround, insideOf, writtenAttributesOf } from "./element-parts.js";
import { FileStyle } from "./file-style.js";
import {
  asText,
  attributeText,
  escapeAttribute,
  escapeContent,
  hasItemElements,
  renderAttribute,
  renderElement,
  renderElements,
  type XmlStyle,
} from "./render.js";

export class XmlEditor implements Editor {
  private readonly lines: Lines;
  private readonly fileStyle: FileStyle;

  constructor(
    private readonly text: string,
    private readonly root: Node | undefined,
  ) {
    this.lines = new Lines(text, /^<!--.*?-->/);
    this.fileStyle = new FileStyle(text, root, this.lines);
  }

  setScalar(
    { node, members: [member], splitFrom }: WrittenValue,
    value: Scalar,
    _before: unknown,
    spelling?: string,
  ): EditCandidates {
    const old = node.kind === "element" ? node.text : node;
    const written = spelling ?? scalarTextLike(value, old?.kind === "text" ? old.text : "");
    // A default in the DOCTYPE serves other elements too, so this element gets an attribute of its own.
    if (member?.defaultedIn !== undefined && !splitFrom) {
      const element = this.elementAt(member.defaultedIn);
      return [
        this.addAttribute(
          element,
          attributeText(member.name, written, this.fileStyle.stylesLike(element)[0] as XmlStyle),
        ),
      ];
    }
    // Null gets no candidate if the file declares `xsi`. The caller then rewrites the field, which uses `xsi:nil`.
    return value === null && node.kind === "element" && this.fileStyle.xsiPrefix() ? [] : this.setText(node, written);
  }

  rename(member: Member, name: string): EditCandidates {
    return [
      isAttribute(member) ? [splice(member.start, member.end, name)] : this.retag(this.elementAt(member.start), name),
    ];
  }

  addField(chain: ValueChain, field: NewField): EditCandidates {
    const element = this.elementAt((chain.at(-1) as WrittenValue).node.start);
    if (field.xml === "text") return this.setText(element, asText(field.value, false) ?? "");
    return this.fileStyle.stylesLike(element).map((style) => {
      const attribute = renderAttribute(field, style);
      return attribute
        ? this.addAttribute(element, attribute)
        : this.addChildren(element, renderElements(field, style));
    });
  }

  rewriteField(chain: ValueChain, field: NewField): EditCandidates {
    const target = chain.at(-1) as WrittenValue;
    const [first, ...others] = target.members;
    if (!first) return [];
    if (first.defaultedIn !== undefined) return this.addField(chain.slice(0, -1), { ...field, xml: "attribute" });
    const rest = others.map((member) => this.removal(member));
    const inText = first.value.kind === "text" ? asText(field.value, isAttribute(first)) : undefined;
    const candidates =
      inText === undefined ? [] : this.setText(first.value, inText).map((edits) => [...edits, ...rest]);
    if (first.value.kind === "text") {
      const added = this.addField(chain.slice(0, -1), field);
      const moved = added.map((edits) => [...edits, this.removal(first), ...rest]);
      return hasItemElements(field.value) ? [...moved, ...candidates] : [...candidates, ...moved];
    }
    const element = this.elementAt(first.start);
    const between = this.lines.isFirstOnLine(element.start) ? "\n" : "";
    const inPlace = this.fileStyle.stylesLike(element).map((style) => {
      const elements = field.isItem
        ? [renderElement(element.tag as string, field.value, style)]
        : renderElements(field, style);
      const written = this.lines.indented(elements.join(between), this.lines.indentAt(element.start));
      return [written === "" ? this.removal(first) : splice(element.start, element.end, written), ...rest];
    });
    return [...this.moveToAttribute(chain, field), ...inPlace];
  }

  /** Replaces an element such as `<tags/>` with an attribute, if other records write that list as an attribute. */
  private moveToAttribute(chain: ValueChain, field: NewField): EditCandidates {
    const { value, form, isItem } = field;
    const outer = chain.at(-2);
    if (!outer || isItem || form !== "attribute" || value.kind !== "list" || value.items.length === 0) return [];
    const parent = this.elementAt(outer.node.start);
    const attribute = renderAttribute(field, this.fileStyle.stylesLike(parent)[0] as XmlStyle);
    if (attribute === undefined) return [];
    return this.remove(chain.at(-1) as WrittenValue).map((edits) => [
      ...this.addAttribute(parent, attribute),
      ...edits,
    ]);
  }

  remove({ members }: WrittenValue): EditCandidates {
    const [first] = members;
    if (!first || first.defaultedIn !== undefined) return [];
    const removals = this.lines.mergeRemovals(members.map((member) => this.removal(member)));
    if (isAttribute(first)) return [removals];
    // If the removal leaves the parent empty, the parent becomes a self-closing tag.
    const parent = this.elementAt(first.value.kind === "element" ? first.value.start - 1 : first.start);
    const { head, content } = insideOf(this.text, parent);
    const bounds = [content?.start, ...removals.flatMap(({ start, end }) => [start, end]), content?.end];
    const isLeftEmpty = bounds.every((start, i) => i % 2 === 1 || this.text.slice(start, bounds[i + 1]).trim() === "");
    if (!isLeftEmpty) return [removals];
    const space = this.text.slice(head, (content?.start ?? 1) - 1);
    return [[splice(head, parent.end, space === "" ? this.fileStyle.habits.emptyEnd : `${space}/>`)]];
  }

  insertItem({ items, list }: WrittenList, index: number, item: NewValue): EditCandidates {
    const isAfter = index > 0;
    const near = items[isAfter ? index - 1 : 0] as WrittenValue;
    const { splitFrom } = near;
    const inText = items.filter((each) => each.splitFrom === splitFrom).map((each) => each.node);
    // Under `x-split`, the new item gets an element of its own if this element has one item and other lists do the
    // same.
    const isRepeated = list.layout?.form === "repeated" && inText.length === 1;
    const node = isRepeated ? (near.members[0]?.value ?? near.node) : near.node;
    if (node.kind === "element") {
      const tag = node.tag as string;
      // The second candidate copies the neighbour's `op`, since a plain item would replace the inherited list.
      const op = this.elementAt(node.start).members.find((member) => member.name === "op" && isAttribute(member));
      const heads = op ? [`<${tag}`, `<${tag} ${this.text.slice(op.start, op.value.end + 1)}`] : [`<${tag}`];
      return heads.flatMap((head) =>
        this.fileStyle.stylesLike(node).map((style) => [
          this.beside(
            node,
            renderElement(tag, item, style).replace(`<${tag}`, () => head),
            isAfter,
          ),
        ]),
      );
    }
    const { lines } = this;
    const hasOwnLine = list.separator === " " && lines.isAlone(node);
    const gap = gapOf(this.text, inText, hasOwnLine ? lines.lineEnd + lines.indentAt(node.start) : usualGap(list));
    const written = this.escaped(near.node, asText(item, false) ?? "");
    const { start, end } = near.node;
    return [[isAfter ? insertion(end, gap + written) : insertion(start, written + gap)]];
  }

  movableRangesOf({ node }: WrittenValue): Range[] {
    return node.kind === "element" ? this.lines.withComments(node) : [node];
  }

  addRecord({ node }: WrittenValue, _name: string | undefined, record?: NewValue): EditCandidates {
    const { text, lines } = this;
    const element = this.elementAt(node.start);
    if (record)
      return this.fileStyle
        .stylesLike(element)
        .map((style) => [this.beside(element, renderElement(element.tag as string, record, style), true)]);
    const copy = text.slice(element.start, element.end);
    if (!lines.isAlone(element)) return [[insertion(element.end, copy)]];
    return [[insertion(lines.endOf(element.end), lines.lineEnd + lines.indentAt(element.start) + copy)]];
  }

  wholeFile(record: NewValue, like: Node | undefined): string[] {
    const model = like?.kind === "element" ? like : undefined;
    return this.fileStyle
      .stylesLike(model, true)
      .map((style) => this.lines.indented(`${renderElement(model?.tag ?? "asset", record, style)}\n`, ""));
  }

  private setText(node: Node, written: string): EditCandidates {
    const element = this.elementAt(node.start);
    // A text that starts right after the `<` is the element's name, which a field with `"x-xml": "tag"` holds.
    if (node.kind === "text" && node.start === element.start + 1) return [this.retag(element, written)];
    const old = node.kind === "element" ? (node.markup?.text(() => false) ?? node.text ?? node.blank) : node;
    if (old?.kind === "text") {
      const texts = this.attributeAround(old) ? [this.escaped(old, written)] : this.fileStyle.asContent(written);
      return [...(old.quoted ? [`<![CDATA[${written}]]>`] : []), ...texts].map((text) => [
        splice(old.start, old.end, text),
      ]);
    }
    const { head, content } = insideOf(this.text, element);
    const nil = isNil(element) ? [this.removal(reservedAttribute(element, "xsi:nil") as Member)] : [];
    return this.fileStyle
      .asContent(written)
      .map((text) => [
        ...nil,
        content ? insertion(content.start, text) : splice(head, element.end, `>${text}</${element.tag}>`),
      ]);
  }

  private attributeAround({ start, end }: Node): Member | undefined {
    return writtenAttributesOf(this.elementAt(start)).find(({ value }) => value.start <= start && end <= value.end);
  }

  private escaped(old: Node, text: string): string {
    const attribute = this.attributeAround(old);
    return attribute ? escapeAttribute(text, this.text[attribute.value.end] as string) : escapeContent(text);
  }

  private retag(element: GroupNode, tag: string): TextEdit[] {
    const { length } = element.tag as string;
    const { content } = insideOf(this.text, element);
    const starts = [element.start + 1, ...(content ? [content.end + 2] : [])];
    return starts.map((start) => splice(start, start + length, tag));
  }

  private addAttribute(element: GroupNode, attribute: string): TextEdit[] {
    const last = writtenAttributesOf(element).at(-1);
    const space = last ? (/\s+$/.exec(this.text.slice(element.start, last.start))?.[0] ?? " ") : " ";
    const equals = last ? this.text.slice(last.end, last.value.start - 1) : "=";
    return [insertion(insideOf(this.text, element).head, space + attribute.replace("=", equals))];
  }

  private addChildren(element: GroupNode, children: readonly string[]): TextEdit[] {
    const { lines } = this;
    const last = element.members.findLast((member) => !isAttribute(member))?.value;
    if (last) return [this.beside(last, children.join(lines.isAlone(last) ? "\n" : ""), true)];
    const { head, content } = insideOf(this.text, element);
    const indent = lines.indentAt(element.start);
    const isSpread = lines.isFirstOnLine(element.start) && !element.text;
    const inner = isSpread ? lines.indented(`\n${children.join("\n")}`, indent + lines.step) : children.join("");
    const closing = isSpread ? lines.lineEnd + indent : "";
    if (!content) return [splice(head, element.end, `>${inner}${closing}</${element.tag}>`)];
    const end = head + this.text.slice(head, content.end).trimEnd().length;
    return [insertion(end, lines.endOf(end) < content.end ? inner : inner + closing)];
  }

  private beside(sibling: Range, written: string, isAfter: boolean): TextEdit {
    const { lines } = this;
    const indent = lines.indentAt(sibling.start);
    if (!lines.isAlone(sibling))
      return insertion(isAfter ? sibling.end : sibling.start, lines.indented(written, indent));
    return isAfter ? lines.addAfter(sibling.end, written, indent) : lines.addBefore(sibling.start, written);
  }

  private removal(member: Member): TextEdit {
    const { value } = member;
    if (isAttribute(member)) return splice(this.text.slice(0, member.start).trimEnd().length, value.end + 1);
    return value.kind === "element" && this.lines.isAlone(value)
      ? this.lines.removeLines(value)
      : splice(value.start, value.end);
  }

  private elementAt(at: number): GroupNode {
    return elementAround(this.root as GroupNode, at);
  }
}
