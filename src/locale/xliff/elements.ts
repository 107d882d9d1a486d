// Looks into the elements of an XLIFF file. Names are taken without their prefixes, which a tool is free to choose.
import { type GroupNode, isAttribute, type TextNode } from "../../formats/document.js";
import { Doctype } from "../../formats/xml/doctype.js";
import { segmentsOf } from "../../formats/xml/markup.js";
import { joinSegments } from "../../formats/xml/text.js";
import { oncePer } from "../../runtime/format/data/once-per.js";

const entitiesOf = oncePer((source: GroupNode["source"]) => new Doctype(source).entities);
const withoutPrefix = (name: string) => name.slice(name.indexOf(":") + 1);

export function tagOf({ tag = "" }: GroupNode): string {
  return withoutPrefix(tag);
}

export function attributeOf(element: GroupNode | undefined, name: string): string | undefined {
  const member = element?.members.find((each) => isAttribute(each) && withoutPrefix(each.name) === name);
  return (member?.value as TextNode | undefined)?.text;
}

/** Returns the child elements with one of the tags, or all of them if no tag is given. */
export function childrenOf(element: GroupNode | undefined, ...tags: string[]): GroupNode[] {
  const children = element?.members.map(({ value }) => value).filter((value) => value.kind === "element") ?? [];
  return (children as GroupNode[]).filter((child) => tags.length === 0 || tags.includes(tagOf(child)));
}

export function descendantsOf(element: GroupNode | undefined, ...tags: string[]): GroupNode[] {
  return childrenOf(element).flatMap((child) =>
    tags.includes(tagOf(child)) ? [child] : descendantsOf(child, ...tags),
  );
}

/** Returns an element's text with all of its white space, and with what `textOfChild` gives for each child. */
export function contentOf(element: GroupNode, textOfChild: (child: GroupNode) => string = contentOf): string {
  const { source } = element;
  const between = (start: number, end: number) => {
    const segments = segmentsOf(source.range(start, end), []).filter(({ kind }) => kind !== "tag");
    return joinSegments(source, entitiesOf(source), segments, true)?.text ?? "";
  };
  let [text, at] = ["", element.start];
  for (const child of childrenOf(element)) {
    text += between(at, child.start) + textOfChild(child);
    at = child.end;
  }
  return text + between(at, element.end);
}
