// Copies the values that aliases and merge keys stand for. A copy keeps the ranges at which the value is typed, and has
// a number of its own, by which an edit tells it from the original.
import { error } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Member, Node } from "../document.js";
import { MAX_ALIASED_VALUES, MAX_ENTITY_EXPANSION, MAX_NESTING, tooDeep } from "../limits.js";
import { ParseError } from "../parse-error.js";
import type { YamlAlias } from "./syntax.js";

/** One instance serves a whole file, so that its limits hold for all of the file's aliases together. */
export class Copier {
  private values = 0;
  private characters = 0;

  constructor(private readonly source: SourceText) {}

  /** `depth` is the number of collections around the copy. */
  node(node: Node, alias: YamlAlias, depth: number): Node {
    const copyId = this.count(alias, node.kind === "literal" ? node.end - node.start : 0);
    const aliasAt = alias.start;
    if (node.kind !== "list" && node.kind !== "object") return { ...node, copyId, aliasAt };
    if (depth >= MAX_NESTING) throw new ParseError(tooDeep(this.source.range(alias.start, alias.end)));
    return node.kind === "list"
      ? { ...node, copyId, aliasAt, items: node.items.map((item) => this.node(item, alias, depth + 1)) }
      : { ...node, copyId, aliasAt, members: node.members.map((member) => this.member(member, alias, depth + 1)) };
  }

  member(member: Member, alias: YamlAlias, depth: number): Member {
    this.characters += member.name.length;
    const value = this.node(member.value, alias, depth);
    return { ...member, value, copyId: value.copyId, aliasAt: alias.start };
  }

  private count({ start, end }: YamlAlias, characters: number): number {
    this.values += 1;
    this.characters += characters;
    if (this.values <= MAX_ALIASED_VALUES && this.characters <= MAX_ENTITY_EXPANSION) return this.values;
    const [limit, unit] =
      this.values > MAX_ALIASED_VALUES ? [MAX_ALIASED_VALUES, "values"] : [MAX_ENTITY_EXPANSION, "characters"];
    const message = `aliases add more than ${limit.toLocaleString("en")} ${unit} to this file`;
    throw new ParseError(error("too-large", this.source.range(start, end), message));
  }
}
