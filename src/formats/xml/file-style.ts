// Finds how an XML file is written, so that what an edit adds looks like the rest of it.
import { type GroupNode, isAttribute, type Node } from "../document.js";
import type { Lines } from "../lines.js";
import { XSI_NAMESPACE } from "./attributes.js";
import { insideOf, writtenAttributesOf } from "./element-parts.js";
import { escapeAroundTags, escapeContent, escapeOuterSpace, type XmlStyle } from "./render.js";

const PREFIX_DECLARATION = /\sxmlns:([^\s=]+)\s*=\s*["']([^"']*)/g;

/** How the file as a whole is written. Each of these takes a pass over the file to find. */
interface FileHabits {
  readonly quote: string;
  /** `/>` with or without a space before it, as the file's first self-closing tag has it. */
  readonly emptyEnd: string;
  readonly hasSentence: boolean;
  readonly usesXmlSpace: boolean;
}

export class FileStyle {
  private knownHabits: FileHabits | undefined;

  constructor(
    private readonly text: string,
    private readonly root: Node | undefined,
    private readonly lines: Lines,
  ) {}

  /** Returns the styles to try, starting with the one that the element `like` has. */
  stylesLike(like: GroupNode | undefined, isNewFile = false): XmlStyle[] {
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
  xsiPrefix(): string | undefined {
    const root = this.root as GroupNode | undefined;
    const startTag = root ? this.text.slice(root.start, insideOf(this.text, root).head) : "";
    return Array.from(startTag.matchAll(PREFIX_DECLARATION)).find(
      ([, , namespace]) => namespace === XSI_NAMESPACE,
    )?.[1];
  }

  get habits(): FileHabits {
    const { text, root } = this;
    this.knownHabits ??= {
      quote: /=(["'])/.exec(text)?.[1] ?? '"',
      emptyEnd: text[text.indexOf("/>") - 1] === " " ? " />" : "/>",
      hasSentence: !!root && hasSentence(root as GroupNode),
      usesXmlSpace: text.includes("xml:space"),
    };
    return this.knownHabits;
  }

  /**
   * Returns the escapings to try for an element's text. Tags are left unescaped if the file has markup in its texts,
   * and so are outer spaces if the file uses `xml:space`.
   */
  asContent(text: string): string[] {
    const keepsTags = text.includes("<") && this.habits.hasSentence;
    const keepsSpace = /^[ \t]|[ \t]$/.test(text) && this.habits.usesXmlSpace;
    return [
      ...(keepsTags ? [escapeAroundTags(text), escapeOuterSpace(escapeAroundTags(text))] : []),
      ...(keepsSpace ? [escapeContent(`.${text}.`).slice(1, -1)] : []),
      escapeContent(text),
    ];
  }
}

/** Returns whether the element, or any element inside it, has text with inline markup. */
function hasSentence({ text, markup, members }: GroupNode): boolean {
  if (text && markup?.inlineTags.size) return true;
  return members.some(({ value }) => value.kind === "element" && hasSentence(value));
}
