// Expands entities that hold elements. A file that uses one is read again with each such entity written out, and the
// nodes' ranges are then mapped back to the real file. A node that came from an entity gets the range of the reference.
import { error } from "../../diagnostics/diagnostic.js";
import { type SourceRange, SourceText } from "../../diagnostics/source-text.js";
import type { GroupNode, Member, TextNode } from "../document.js";
import { MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import { type Entities, type EntityReference, readInsideEntity } from "./entities.js";
import { malformed } from "./syntax.js";

type ReadElement = (source: SourceText, start: number) => GroupNode;

/** A reference, and the range of its entity's text in the expanded file. */
interface Expansion {
  readonly reference: EntityReference;
  readonly start: number;
  readonly end: number;
}

/**
 * Returns the root with the entities expanded. `root` is the first reading, which filled `entities.markupReferences`.
 */
export function expandMarkupEntities(root: GroupNode, entities: Entities, read: ReadElement): GroupNode {
  const { text, expansions } = new Expander(entities, read).expandAll(root.source, []);
  entities.resetCount();
  const first = (expansions[0] as Expansion).reference;
  const expanded = readInsideEntity(first, () => read(new SourceText(root.source.file, text), root.start));
  return new Relocator(root.source, expansions).element(expanded);
}

class Expander {
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly entities: Entities,
    private readonly read: ReadElement,
  ) {}

  /**
   * Returns the text of `source`, which has just been read, with its references to markup replaced. `open` lists the
   * entities being expanded around it.
   */
  expandAll(source: SourceText, open: readonly string[]): { text: string; expansions: Expansion[] } {
    const references = this.entities.markupReferences.splice(0).sort((a, b) => a.start - b.start);
    let text = "";
    let done = 0;
    const expansions = references.map((reference) => {
      const inner = this.texts.get(reference.name) ?? this.expand(reference, open);
      this.entities.countAdded(inner.length, reference);
      text += source.text.slice(done, reference.start) + inner;
      done = reference.end;
      return { reference, start: text.length - inner.length, end: text.length };
    });
    return { text: text + source.text.slice(done), expansions };
  }

  /** An entity must be well-formed by itself, so it is read once inside an element of its own. */
  private expand(reference: EntityReference, open: readonly string[]): string {
    const { name } = reference;
    if (open.includes(name)) throw new ParseError(error("syntax", reference, `the entity &${name}; refers to itself`));
    if (open.length >= MAX_NESTING) throw new ParseError(tooDeep(reference));
    const content = this.entities.replacementOf(name).replaceAll("\r", "&#13;");
    const source = new SourceText(reference.source.file, `<entity>${content}</entity>`);
    const text = readInsideEntity(reference, () => {
      if (this.read(source, 0).end < source.text.length) throw malformed(source, 0, "an end tag closes nothing");
      return this.expandAll(source, [...open, name]).text.slice("<entity>".length, -"</entity>".length);
    });
    this.texts.set(name, text);
    return text;
  }
}

/** Maps the ranges of nodes from the expanded text back to the real file. */
class Relocator {
  constructor(
    private readonly source: SourceText,
    private readonly expansions: readonly Expansion[],
  ) {}

  element(node: GroupNode): GroupNode {
    const { text, blank, markup, members, reserved } = node;
    return {
      ...this.moved(node),
      members: members.map((member) => this.member(member)),
      reserved: reserved?.map((attribute) => this.member(attribute)),
      text: text && this.moved(text),
      blank: blank && this.moved(blank),
      markup: markup && { ...markup, text: (isField) => this.moved(markup.text(isField)) },
    };
  }

  private member<M extends Member>(member: M): M {
    const { value, defaultedIn } = member;
    const element = defaultedIn === undefined ? undefined : this.moved(this.source.range(defaultedIn, defaultedIn + 1));
    return {
      ...this.moved(member),
      ...(element && { defaultedIn: element.start }),
      value: value.kind === "element" ? this.element(value) : this.moved(value as TextNode),
    };
  }

  private moved<T extends SourceRange>(node: T): T {
    const first = this.expansionBefore(node.start);
    const last = this.expansionBefore(node.end - 1);
    const startsInside = !!first && node.start < first.end;
    const endsInside = !!last && node.end <= last.end;
    const shifted = (at: number, by: Expansion | undefined) => (by ? at - by.end + by.reference.end : at);
    return {
      ...node,
      source: this.source,
      repeatedAt: undefined,
      start: startsInside ? first.reference.start : shifted(node.start, first),
      end: endsInside ? last.reference.end : shifted(node.end, last),
      ...((startsInside || endsInside) && { isDerived: true }),
    };
  }

  /** Returns the last expansion that starts at or before `at`. */
  private expansionBefore(at: number): Expansion | undefined {
    let [low, high] = [-1, this.expansions.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.expansions[middle] as Expansion).start <= at) low = middle;
      else high = middle;
    }
    return this.expansions[low];
  }
}
