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
import { lastStartingBy } from "../sorted-search.js";
import { XSI_NAMESPACE } from "./attributes.js";
import {
  asText,
  attributeText,
  escapeAroundTags,
  escapeAttribute,
  escapeContent,
  escapeOuterSpace,
  hasItemElements,
  renderAttribute,
  renderElement,
  renderElements,
  type XmlStyle,
} from "./render.js";

const START_TAG = /<[^\s/>]+(?:\s+[^\s=/>]+\s*=\s*(?:"[^"]*"|'[^']*'))*/y;
const PREFIX_DECLARATION = /\sxmlns:([^\s=]+)\s*=\s*["']([^"']*)/g;

/** How the file as a whole is written. Each of these takes a pass over the file to find. */
interface FileHabits {
  readonly quote: string;
  /** `/>` with or without a space before it, as the file's first self-closing tag has it. */
  readonly emptyEnd: string;
  readonly hasSentence: boolean;
  readonly usesXmlSpace: boolean;
}

export class XmlEditor implements Editor {
  private readonly lines: Lines;
  private knownHabits: FileHabits | undefined;

  constructor(
    private readonly text: string,
    private readonly root: Node | undefined,
  ) {
    this.lines = new Lines(text, /^<!--.*?-->/);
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
      return [this.addAttribute(element, attributeText(member.name, written, this.styles(element)[0] as XmlStyle))];
    }
    // Null gets no candidate if the file declares `xsi`. The caller then rewrites the field, which uses `xsi:nil`.
    return value === null && node.kind === "element" && this.xsiPrefix() ? [] : this.setText(node, written);
  }

  rename(member: Member, name: string): EditCandidates {
    return [
      isAttribute(member) ? [splice(member.start, member.end, name)] : this.retag(this.elementAt(member.start), name),
    ];
  }

  addField(chain: ValueChain, field: NewField): EditCandidates {
    const element = this.elementAt((chain.at(-1) as WrittenValue).node.start);
    if (field.xml === "text") return this.setText(element, asText(field.value, false) ?? "");
    return this.styles(element).map((style) => {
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
    const inPlace = this.styles(element).map((style) => {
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
    const attribute = renderAttribute(field, this.styles(parent)[0] as XmlStyle);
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
    const { head, content } = this.insideOf(parent);
    const bounds = [content?.start, ...removals.flatMap(({ start, end }) => [start, end]), content?.end];
    const isLeftEmpty = bounds.every((start, i) => i % 2 === 1 || this.text.slice(start, bounds[i + 1]).trim() === "");
    if (!isLeftEmpty) return [removals];
    const space = this.text.slice(head, (content?.start ?? 1) - 1);
    return [[splice(head, parent.end, space === "" ? this.habits.emptyEnd : `${space}/>`)]];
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
        this.styles(node).map((style) => [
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
      return this.styles(element).map((style) => [
        this.beside(element, renderElement(element.tag as string, record, style), true),
      ]);
    const copy = text.slice(element.start, element.end);
    if (!lines.isAlone(element)) return [[insertion(element.end, copy)]];
    return [[insertion(lines.endOf(element.end), lines.lineEnd + lines.indentAt(element.start) + copy)]];
  }

  wholeFile(record: NewValue, like: Node | undefined): string[] {
    const model = like?.kind === "element" ? like : undefined;
    return this.styles(model, true).map((style) =>
      this.lines.indented(`${renderElement(model?.tag ?? "asset", record, style)}\n`, ""),
    );
  }

  /** Returns the styles to try, starting with the one that the element `like` has. */
  private styles(like: GroupNode | undefined, isNewFile = false): XmlStyle[] {
    const attribute = like && writtenAttributesOf(like)[0];
    const quote = this.text[(attribute?.value.start ?? 0) - 1] ?? this.habits.quote;
    const plainChildren = like?.members.filter(({ value }) => value.kind === "element" && value.text).length ?? 0;
    const prefersAttributes = !like?.text && (like?.members.filter(isAttribute).length ?? 0) >= plainChildren;
    const xsiPrefix = isNewFile ? undefined : this.xsiPrefix();
    const layout = { quote, step: this.lines.step, emptyEnd: this.habits.emptyEnd, xsiPrefix };
    const usual = { ...layout, prefersAttributes, wrapsLists: false, usesNil: !!this.xsiPrefix(), keepsTags: false };
    const styles = [usual, { ...usual, prefersAttributes: !prefersAttributes }, { ...usual, wrapsLists: true }];
    const withTags = this.habits.hasSentence ? [{ ...usual, keepsTags: true }] : [];
    return [...withTags, ...styles, ...styles.map((style) => ({ ...style, usesNil: !usual.usesNil }))];
  }

  /** Returns the prefix that the root element declares for the `xsi` namespace, if it declares one. */
  private xsiPrefix(): string | undefined {
    const root = this.root as GroupNode | undefined;
    const startTag = root ? this.text.slice(root.start, this.insideOf(root).head) : "";
    return Array.from(startTag.matchAll(PREFIX_DECLARATION)).find(
      ([, , namespace]) => namespace === XSI_NAMESPACE,
    )?.[1];
  }

  private get habits(): FileHabits {
    const { text, root } = this;
    this.knownHabits ??= {
      quote: /=(["'])/.exec(text)?.[1] ?? '"',
      emptyEnd: text[text.indexOf("/>") - 1] === " " ? " />" : "/>",
      hasSentence: !!root && hasSentence(root as GroupNode),
      usesXmlSpace: text.includes("xml:space"),
    };
    return this.knownHabits;
  }

  private setText(node: Node, written: string): EditCandidates {
    const element = this.elementAt(node.start);
    // A text that starts right after the `<` is the element's name, which a field with `"x-xml": "tag"` holds.
    if (node.kind === "text" && node.start === element.start + 1) return [this.retag(element, written)];
    const old = node.kind === "element" ? (node.markup?.text(() => false) ?? node.text ?? node.blank) : node;
    if (old?.kind === "text") {
      const texts = this.attributeAround(old) ? [this.escaped(old, written)] : this.asContent(written);
      return [...(old.quoted ? [`<![CDATA[${written}]]>`] : []), ...texts].map((text) => [
        splice(old.start, old.end, text),
      ]);
    }
    const { head, content } = this.insideOf(element);
    const nil = isNil(element) ? [this.removal(reservedAttribute(element, "xsi:nil") as Member)] : [];
    return this.asContent(written).map((text) => [
      ...nil,
      content ? insertion(content.start, text) : splice(head, element.end, `>${text}</${element.tag}>`),
    ]);
  }

  /**
   * Returns the escapings to try for an element's text. Tags are left unescaped if the file has markup in its texts,
   * and so are outer spaces if the file uses `xml:space`.
   */
  private asContent(text: string): string[] {
    const keepsTags = text.includes("<") && this.habits.hasSentence;
    const keepsSpace = /^[ \t]|[ \t]$/.test(text) && this.habits.usesXmlSpace;
    return [
      ...(keepsTags ? [escapeAroundTags(text), escapeOuterSpace(escapeAroundTags(text))] : []),
      ...(keepsSpace ? [escapeContent(`.${text}.`).slice(1, -1)] : []),
      escapeContent(text),
    ];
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
    const { content } = this.insideOf(element);
    const starts = [element.start + 1, ...(content ? [content.end + 2] : [])];
    return starts.map((start) => splice(start, start + length, tag));
  }

  private addAttribute(element: GroupNode, attribute: string): TextEdit[] {
    const last = writtenAttributesOf(element).at(-1);
    const space = last ? (/\s+$/.exec(this.text.slice(element.start, last.start))?.[0] ?? " ") : " ";
    const equals = last ? this.text.slice(last.end, last.value.start - 1) : "=";
    return [insertion(this.insideOf(element).head, space + attribute.replace("=", equals))];
  }

  private addChildren(element: GroupNode, children: readonly string[]): TextEdit[] {
    const { lines } = this;
    const last = element.members.findLast((member) => !isAttribute(member))?.value;
    if (last) return [this.beside(last, children.join(lines.isAlone(last) ? "\n" : ""), true)];
    const { head, content } = this.insideOf(element);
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

  /** Returns the offset after the element's last attribute, and the range between its tags unless it closes itself. */
  private insideOf({ start, end }: GroupNode): { head: number; content?: Range } {
    START_TAG.lastIndex = start;
    START_TAG.test(this.text);
    const head = START_TAG.lastIndex;
    const startTagEnd = this.text.indexOf(">", head) + 1;
    return startTagEnd === end
      ? { head }
      : { head, content: { start: startTagEnd, end: this.text.lastIndexOf("<", end - 1) } };
  }

  /**
   * Returns the innermost element around `at` as the reader made it. A bound node lacks its operators and directives.
   */
  private elementAt(at: number): GroupNode {
    for (let element = this.root as GroupNode; ; ) {
      const children = childElementsOf(element);
      const inner = children[lastStartingBy(children, at, ({ start }) => start)];
      if (!inner || at >= inner.end) return element;
      element = inner;
    }
  }
}

const knownChildren = new WeakMap<GroupNode, readonly GroupNode[]>();

function childElementsOf(element: GroupNode): readonly GroupNode[] {
  const children =
    knownChildren.get(element) ??
    element.members.flatMap(({ value }) => (value.kind === "element" ? [value] : [])).sort((a, b) => a.start - b.start);
  knownChildren.set(element, children);
  return children;
}

/** Returns the attributes that are written in the element's own start tag, in order. */
function writtenAttributesOf({ members, reserved = [] }: GroupNode): Member[] {
  const attributes = [...members.filter(isAttribute), ...reserved];
  return attributes.filter(({ defaultedIn }) => defaultedIn === undefined).sort((a, b) => a.start - b.start);
}

/** Returns whether the element, or any element inside it, has text with inline markup. */
function hasSentence({ text, markup, members }: GroupNode): boolean {
  if (text && markup?.inlineTags.size) return true;
  return members.some(({ value }) => value.kind === "element" && hasSentence(value));
}
