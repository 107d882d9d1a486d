// Writes new values as YAML, in the style of the file and of the value that each replaces or stands beside. The texts
// have `\n` for line ends, and are indented as if their entry started in the first column.
import { asPlainObject, type NewField, type NewScalar, type NewValue, newScalarText } from "../edit.js";
import { asBlock, canBePlain, plainOrQuoted, quoted } from "./strings.js";
import { showsStyle, type YamlStyle } from "./style.js";
import { isCollection, nameOf, type YamlNode } from "./syntax.js";
import { canBeTag, TAG_MEMBER, VALUE_MEMBER } from "./tags.js";

/** A field with this name is written as a merge key. A field that is really called `<<` is quoted. */
export const MERGE_KEY = "\0<<";

type BareValue = Extract<NewValue, { kind: "scalar" | "list" | "object" }>;
/** An existing value to imitate. */
type Like = YamlNode | undefined;

export class Renderer {
  /** Without `usesBlocks`, no string is written as a block scalar, which would take in an indented comment below it. */
  constructor(
    private readonly text: string,
    private readonly style: YamlStyle,
    private readonly usesBlocks: boolean,
  ) {}

  /** Returns an entry of a collection: a member if it has a name, and else an item. */
  entry(name: string | undefined, value: NewValue, like: Like, inFlow: boolean, likeKey?: YamlNode): string {
    const key = name === undefined ? undefined : this.key(name, inFlow, likeKey);
    if (inFlow) return key === undefined ? this.flow(value, like) : `${key}: ${this.flow(value, like)}`;
    return key === undefined ? `-${this.afterSign(value, like, true)}` : `${key}:${this.afterSign(value, like, false)}`;
  }

  /** A name is quoted if `like`, which is another key, is. */
  key(name: string, inFlow: boolean, like?: YamlNode): string {
    if (name === MERGE_KEY) return "<<";
    const mark = this.markOf(like);
    if (mark) return quoted(name, mark);
    // Vectors have a `y`, and tables have numbers for names. Those are never quoted in real files.
    return /^([yn]|0|[1-9]\d*)$/i.test(name) ? name : plainOrQuoted(name, this.style.quoteMark, inFlow);
  }

  document(value: NewValue, like: Like): string {
    const { tag, bare } = withoutTag(value);
    const lines = this.blockEntries(bare, like);
    return lines === undefined ? this.flow(value, like) : `${tag && `${tag}\n`}${lines}`;
  }

  /** Returns what follows a member's colon or an item's dash, outside brackets. `anchor` is one to keep. */
  afterSign(value: NewValue, like: Like, isItem: boolean, anchor = ""): string {
    const { tag, bare } = withoutTag(value);
    const properties = [anchor, tag].map((each) => each && ` ${each}`).join("");
    const lines = this.blockEntries(bare, like);
    if (lines === undefined) {
      const inline = bare.kind === "scalar" ? this.scalar(bare, like, false) : this.flow(bare, like);
      return properties + (inline && ` ${inline}`);
    }
    const step = isItem ? "  " : bare.kind === "list" ? this.style.sequenceStep : this.style.step;
    const indented = lines.replace(/\n(?=.)/g, `\n${step}`);
    return isItem && !properties ? ` ${indented}` : `${properties}\n${step}${indented}`;
  }

  flow(value: NewValue, like: Like): string {
    const { tag, bare } = withoutTag(value);
    if (tag) return `${tag} ${this.flow(bare, like)}`;
    if (bare.kind === "scalar") return this.scalar(bare, like, true);
    const entries = this.entries(bare, like, true);
    if (bare.kind === "list") return `[${entries.join(bare.gap ?? ", ")}]`;
    const { bracePadding } = this.style;
    return entries.length === 0 ? "{}" : `{${bracePadding}${entries.join(", ")}${bracePadding}}`;
  }

  scalar(scalar: NewScalar, like: Like, inFlow: boolean): string {
    const { value, text } = scalar;
    if (typeof value !== "string") return newScalarText(scalar);
    if (text !== undefined && canBePlain(text, inFlow)) return text;
    const old = like?.kind === "scalar" && like.style === "block" ? this.text[like.start] : undefined;
    const mayBeBlock = this.usesBlocks && !inFlow && (old || value.trimEnd().includes("\n"));
    const mark = this.markOf(like);
    const block = mayBeBlock && !mark ? asBlock(value, this.style.step, old === ">") : undefined;
    return block ?? (mark ? quoted(value, mark) : plainOrQuoted(value, this.style.quoteMark, inFlow));
  }

  /** Returns the value to imitate for a member: its namesake in `like`, or else anywhere in the file. */
  exampleOf(name: string, like?: YamlNode): Like {
    const own = like?.kind === "mapping" ? like.entries.find((entry) => nameOf(entry) === name)?.value : undefined;
    return own && showsStyle(own) ? own : this.style.examples.get(name);
  }

  /** Returns a collection's entries on lines of their own, or undefined if the value is to be written on one line. */
  private blockEntries(value: BareValue, like: Like): string | undefined {
    if (value.kind === "scalar") return undefined;
    const model =
      like?.kind === (value.kind === "list" ? "sequence" : "mapping") && showsStyle(like) ? like : undefined;
    const isOperator = value.kind === "object" && value.fields.every(isInlineOperator);
    const isJoined = value.kind === "list" && value.layout?.form === "joined";
    if (model && isCollection(model) ? model.isFlow : isOperator || isJoined) return undefined;
    return this.entries(value, like, false).join("\n") || undefined;
  }

  private entries(value: Exclude<BareValue, NewScalar>, like: Like, inFlow: boolean): string[] {
    const first = like && isCollection(like) ? like.entries[0] : undefined;
    return value.kind === "list"
      ? value.items.map((item) =>
          this.entry(undefined, item, like?.kind === "sequence" ? first?.value : undefined, inFlow),
        )
      : value.fields.map(({ name, value }) => this.entry(name, value, this.exampleOf(name, like), inFlow, first?.key));
  }

  private markOf(like: Like) {
    return like?.kind === "scalar" && like.style === "quoted" ? (this.text[like.start] as '"' | "'") : undefined;
  }
}

function isInlineOperator({ name, value }: NewField): boolean {
  const parts = value.kind === "list" ? value.items : [value];
  return /^\$(add|mul|remove|unset|replace)$/.test(name) && parts.every(({ kind }) => kind === "scalar");
}

/** Takes the member `$tag` off an object, to be written as its tag. An object that has only `$value` becomes that. */
function withoutTag(given: NewValue): { tag: string; bare: BareValue } {
  const value = given.kind === "operators" || given.kind === "unset" ? asPlainObject(given) : given;
  const tag = value.kind === "object" ? value.fields.find(({ name }) => name === TAG_MEMBER)?.value : undefined;
  if (value.kind !== "object" || tag?.kind !== "scalar" || !canBeTag(tag.value)) return { tag: "", bare: value };
  const fields = value.fields.filter(({ name }) => name !== TAG_MEMBER);
  const only = fields.length === 1 && fields[0]?.name === VALUE_MEMBER ? fields[0].value : undefined;
  return {
    tag: `!${tag.value}`,
    bare: only?.kind === "scalar" || only?.kind === "list" ? only : { kind: "object", fields },
  };
}
