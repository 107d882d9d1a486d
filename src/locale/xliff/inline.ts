// Turns the content of a `<source>` or a `<target>` back into text. Translators' tools wrap placeholders and tags in
// inline codes, which hold the original text, refer to it, or only stand for it.
import type { GroupNode } from "../../formats/document.js";
import { attributeOf, childrenOf, contentOf, descendantsOf, tagOf } from "./elements.js";
import { CHARACTER_TYPE } from "./unit.js";

const CODES = ["x", "bx", "ex", "ph", "bpt", "ept", "it", "sc", "ec"];

export class InlineCodes {
  /** The first code whose text the file does not give. The texts that were returned then lack something. */
  unknown: GroupNode | undefined;

  constructor(private readonly unit: GroupNode) {}

  readonly textOf = (element: GroupNode): string => contentOf(element, (child) => this.textOfChild(child));

  private textOfChild(element: GroupNode): string {
    const tag = tagOf(element);
    if (tag === "cp") return characterOf(attributeOf(element, "hex")) ?? this.giveUp(element);
    if (CODES.includes(tag))
      return this.codeText(element) ?? this.codeText(this.twinOf(element)) ?? this.giveUp(element);
    if (tag === "pc") {
      const [start, end] = ["Start", "End"].map(
        (side) => this.data(element, side) ?? this.data(this.twinOf(element), side) ?? "",
      );
      return start + this.textOf(element) + end;
    }
    // Trados keeps the words that a reviewer has struck out.
    return attributeOf(element, "mtype") === "x-sdl-deleted" ? "" : this.textOf(element);
  }

  private codeText(code: GroupNode | undefined): string | undefined {
    if (!code) return undefined;
    const type = attributeOf(code, "ctype");
    if (type?.startsWith(CHARACTER_TYPE)) return characterOf(type.slice(CHARACTER_TYPE.length));
    return (
      this.textOf(code) ||
      (this.data(code, "") ?? attributeOf(code, "equiv-text") ?? (type === "lb" ? "\n" : undefined))
    );
  }

  /** Returns the text that a code of XLIFF 2 refers to, or else the plain text that it names as its equal. */
  private data(code: GroupNode | undefined, side: string): string | undefined {
    const id = attributeOf(code, `dataRef${side}`);
    const all = id === undefined ? [] : childrenOf(childrenOf(this.unit, "originalData")[0], "data");
    const data = all.find((each) => attributeOf(each, "id") === id);
    return data
      ? contentOf(data, (child) => characterOf(attributeOf(child, "hex")) ?? "")
      : attributeOf(code, `equiv${side}`) || undefined;
  }

  /** A code in a target may have no more than the id of one in the source. */
  private twinOf(code: GroupNode): GroupNode | undefined {
    const id = attributeOf(code, "copyOf") ?? attributeOf(code, "id");
    const twins = descendantsOf(this.unit, "source").flatMap((source) => descendantsOf(source, tagOf(code)));
    // Only a code with no content of its own is asked, so that two codes cannot lead to each other.
    return twins.find((each) => id !== undefined && attributeOf(each, "id") === id && childrenOf(each).length === 0);
  }

  private giveUp(code: GroupNode): string {
    this.unknown ??= code;
    return "";
  }
}

function characterOf(hex: string | undefined): string | undefined {
  const code = /^[\da-f]+$/i.test(hex ?? "") ? Number.parseInt(hex as string, 16) : Number.NaN;
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}
