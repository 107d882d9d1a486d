// The syntax tree. Every node has its offsets, and the file keeps its comments, so that tools can splice the text.

import type { Range, SourceText } from "../../diagnostics/source-text.js";

export interface Word extends Range {
  readonly text: string;
}

export interface ScriptFile {
  readonly source: SourceText;
  readonly members: readonly ScriptMember[];
  readonly tokens: readonly Word[];
  readonly comments: readonly Word[];
  /** The names in text that was skipped after an error. One of them may have been declared there. */
  readonly skipped: readonly string[];
}

export interface TypeName extends Range {
  readonly name: Word;
  /** Of a `List`. */
  readonly item?: TypeName | undefined;
}

/** A variable or a parameter. */
export interface Declaration extends Range {
  readonly kind: "variable";
  readonly type: TypeName;
  readonly name: Word;
  readonly value?: Expression | undefined;
}

export interface Heading extends Range {
  readonly name: Word;
  readonly parameters: readonly Declaration[];
  readonly result?: TypeName | undefined;
}

/** `OnEnter`, `OnUpdate` and `OnExit` too. */
export interface FunctionNode extends Heading {
  readonly kind: "function";
  readonly body: Block;
}

export interface NativeFunction extends Heading {
  readonly kind: "native";
  readonly waits: boolean;
  readonly until?: Word | undefined;
}

export interface NativeProperty extends Range {
  readonly kind: "property";
  readonly type: TypeName;
  readonly name: Word;
}

export interface EventNode extends Heading {
  readonly kind: "event";
}

export interface StateNode extends Range {
  readonly kind: "state";
  readonly name: Word;
  readonly members: readonly ScriptMember[];
}

export interface QuestNode extends Range {
  readonly kind: "quest";
  readonly name: Word;
  readonly isOff: boolean;
  readonly members: readonly ScriptMember[];
}

export interface WhenNode extends Range {
  readonly kind: "when";
  /** The keyword. */
  readonly name: Word;
  readonly condition: Expression;
}

export type ScriptMember =
  Declaration | FunctionNode | NativeFunction | NativeProperty | EventNode | StateNode | QuestNode | WhenNode;

export interface Block extends Range {
  readonly statements: readonly Statement[];
}

export interface Arm extends Range {
  readonly condition: Expression;
  readonly body: Block;
}

export type Statement =
  | Declaration
  | (Range &
      (
        | { readonly kind: "expression"; readonly expression: Expression }
        | { readonly kind: "if"; readonly arms: readonly Arm[]; readonly otherwise?: Block | undefined }
        | { readonly kind: "while"; readonly condition: Expression; readonly body: Block }
        | { readonly kind: "for"; readonly item: Declaration; readonly list: Expression; readonly body: Block }
        | { readonly kind: "break" | "continue" }
        | { readonly kind: "return"; readonly value?: Expression | undefined }
        | { readonly kind: "changeState"; readonly state: Word }
        | { readonly kind: "off"; readonly statement: Statement }
        | { readonly kind: "skipped" }
      ));

export interface Argument extends Range {
  readonly name?: Word | undefined;
  readonly value: Expression;
}

export interface Call extends Range {
  readonly kind: "call";
  readonly target?: Expression | undefined;
  readonly name: Word;
  readonly arguments: readonly Argument[];
}

export interface Binary<Kind = "binary"> extends Range {
  readonly kind: Kind;
  readonly operator: Word;
  readonly left: Expression;
  readonly right: Expression;
}

export type Expression =
  | Call
  | Binary
  | Binary<"assignment">
  | (Range &
      (
        | { readonly kind: "literal"; readonly value: number | string | boolean | null }
        | { readonly kind: "name"; readonly text: string }
        | { readonly kind: "list"; readonly items: readonly Expression[] }
        | { readonly kind: "group"; readonly inner: Expression }
        | { readonly kind: "unary"; readonly operator: Word; readonly operand: Expression }
        | { readonly kind: "member"; readonly target: Expression; readonly name: Word }
        | { readonly kind: "index"; readonly target: Expression; readonly index: Expression }
      ));

export const HOOKS = ["OnEnter", "OnUpdate", "OnExit"];

/** With those inside states and quests. */
export function allMembers(members: readonly ScriptMember[]): ScriptMember[] {
  return members.flatMap((member) => ("members" in member ? [member, ...allMembers(member.members)] : member));
}

export function membersOf<Kind extends ScriptMember["kind"]>(
  owner: { readonly members: readonly ScriptMember[] },
  kind: Kind,
) {
  return owner.members.filter((member): member is Extract<ScriptMember, { kind: Kind }> => member.kind === kind);
}

/** The index of the first of these, which are in order, that starts at `offset` or later. */
export function indexAt(words: readonly Range[], offset: number): number {
  let low = 0;
  for (let high = words.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((words[middle] as Range).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function tokensIn({ tokens }: ScriptFile, { start, end }: Range): Word[] {
  return tokens.slice(indexAt(tokens, start), indexAt(tokens, end));
}

/** The `///` lines just above a node. */
export function descriptionOf({ comments, source }: ScriptFile, node: Range): string {
  const lines: string[] = [];
  for (let i = indexAt(comments, node.start) - 1, below = node.start; i >= 0; i -= 1) {
    const { text, start, end } = comments[i] as Word;
    const isAlone = source.text.slice(source.lineAt(start).start, start).trim() === "";
    if (!isAlone || !/^\/\/\/(?!\/)/.test(text) || !/^(\r\n?|\n)[^\S\r\n]*$/.test(source.text.slice(end, below))) break;
    lines.unshift(text.slice(3).trim());
    below = start;
  }
  return lines.join("\n");
}

/** The argument of `Finished`. */
export function questNamedBy({ arguments: [first, second] }: Call): Word | undefined {
  return first?.value.kind === "name" && !second && (first.name?.text ?? "quest") === "quest" ? first.value : undefined;
}

/** In the order in which they are worked out. */
export function partsOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "call":
      return [...(node.target ? [node.target] : []), ...node.arguments.map(({ value }) => value)];
    case "binary":
    case "assignment":
      return [node.left, node.right];
    case "list":
      return node.items;
    case "group":
      return [node.inner];
    case "unary":
      return [node.operand];
    case "member":
      return [node.target];
    case "index":
      return [node.target, node.index];
    default:
      return [];
  }
}
