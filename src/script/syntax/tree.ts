// The syntax tree of a script, and functions that search it. Every node has its range, and the file keeps its tokens
// and comments, so that tools can change a part of the text and leave the rest as it is.
import type { Range, SourceText } from "../../diagnostics/source-text.js";

/** A token or a comment: its text, and its range in the file. */
export interface Lexeme extends Range {
  readonly text: string;
}

export interface ScriptFile {
  readonly source: SourceText;
  readonly members: readonly ScriptMember[];
  readonly tokens: readonly Lexeme[];
  readonly comments: readonly Lexeme[];
  /** The names in the text that the parser skipped after an error. Any of them may be declared there. */
  readonly skipped: readonly string[];
}

export interface TypeName extends Range {
  readonly name: Lexeme;
  /** The type of the items, if this type is a `List`. */
  readonly item?: TypeName | undefined;
}

/** A variable or a parameter. */
export interface Declaration extends Range {
  readonly kind: "variable";
  readonly type: TypeName;
  readonly name: Lexeme;
  readonly value?: Expression | undefined;
}

/** The signature that functions, natives and events have in common. */
export interface SignatureNode extends Range {
  readonly name: Lexeme;
  readonly parameters: readonly Declaration[];
  readonly result?: TypeName | undefined;
}

/** A function, or one of the hooks `OnEnter`, `OnUpdate` and `OnExit`. */
export interface FunctionNode extends SignatureNode {
  readonly kind: "function";
  readonly body: Block;
}

export interface NativeFunction extends SignatureNode {
  readonly kind: "native";
  readonly waits: boolean;
  readonly until?: Lexeme | undefined;
}

export interface NativeProperty extends Range {
  readonly kind: "property";
  readonly type: TypeName;
  readonly name: Lexeme;
}

export interface EventNode extends SignatureNode {
  readonly kind: "event";
}

export interface StateNode extends Range {
  readonly kind: "state";
  readonly name: Lexeme;
  readonly members: readonly ScriptMember[];
}

export interface QuestNode extends Range {
  readonly kind: "quest";
  readonly name: Lexeme;
  readonly isOff: boolean;
  readonly members: readonly ScriptMember[];
}

export interface WhenNode extends Range {
  readonly kind: "when";
  /** The word `When` itself. */
  readonly name: Lexeme;
  readonly condition: Expression;
}

export type ScriptMember =
  Declaration | FunctionNode | NativeFunction | NativeProperty | EventNode | StateNode | QuestNode | WhenNode;

export interface Block extends Range {
  readonly statements: readonly Statement[];
}

/** A condition and its block: one branch of an `if`, or the whole of a `while`. */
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
        | { readonly kind: "changeState"; readonly state: Lexeme }
        | { readonly kind: "off"; readonly statement: Statement }
        // A "skipped" statement stands for text that could not be parsed, apart from the blocks in it.
        | { readonly kind: "skipped"; readonly blocks: readonly Block[] }
      ));

export interface Argument extends Range {
  readonly name?: Lexeme | undefined;
  readonly value: Expression;
}

export interface Call extends Range {
  readonly kind: "call";
  /** The expression before the dot, as in `door.Open()`. */
  readonly target?: Expression | undefined;
  readonly name: Lexeme;
  readonly arguments: readonly Argument[];
}

export interface Binary<Kind = "binary"> extends Range {
  readonly kind: Kind;
  readonly operator: Lexeme;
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
        | { readonly kind: "unary"; readonly operator: Lexeme; readonly operand: Expression }
        | { readonly kind: "member"; readonly target: Expression; readonly name: Lexeme }
        | { readonly kind: "index"; readonly target: Expression; readonly index: Expression }
      ));

/** The functions of a state that the VM calls by itself. */
export const HOOKS = ["OnEnter", "OnUpdate", "OnExit"];

/** Returns the members together with all that are nested in states and quests. */
export function allMembers(members: readonly ScriptMember[]): ScriptMember[] {
  return members.flatMap((member) => ("members" in member ? [member, ...allMembers(member.members)] : member));
}

export function membersOf<Kind extends ScriptMember["kind"]>(
  owner: { readonly members: readonly ScriptMember[] },
  kind: Kind,
) {
  return owner.members.filter((member): member is Extract<ScriptMember, { kind: Kind }> => member.kind === kind);
}

/** Returns the index of the first range that starts at `offset` or later. The ranges must be sorted. */
export function indexAt(ranges: readonly Range[], offset: number): number {
  let low = 0;
  for (let high = ranges.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((ranges[middle] as Range).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function tokensIn({ tokens }: ScriptFile, { start, end }: Range): Lexeme[] {
  return tokens.slice(indexAt(tokens, start), indexAt(tokens, end));
}

/** Returns the text of the `///` lines just above a node. */
export function descriptionOf(file: ScriptFile, node: Range): string {
  return describingLines(file, node)
    .map(({ text }) => text.slice(3).trim())
    .join("\n");
}

/** Returns the `///` lines just above a node. */
export function describingLines({ comments, source }: ScriptFile, node: Range): Lexeme[] {
  const lines: Lexeme[] = [];
  for (let i = indexAt(comments, node.start) - 1, below = node.start; i >= 0; i -= 1) {
    const { text, start, end } = comments[i] as Lexeme;
    const isAlone = source.text.slice(source.lineAt(start).start, start).trim() === "";
    if (!isAlone || !/^\/\/\/(?!\/)/.test(text) || !/^(\r\n?|\n)[^\S\r\n]*$/.test(source.text.slice(end, below))) break;
    lines.unshift({ text, start, end });
    below = start;
  }
  return lines;
}

/** Returns the quest's name in a call of `Finished`, or undefined unless the only argument is a bare name. */
export function questNamedBy({ arguments: [first, second] }: Call): Lexeme | undefined {
  return first?.value.kind === "name" && !second && (first.name?.text ?? "quest") === "quest" ? first.value : undefined;
}

/** Returns the direct subexpressions, in the order in which they are evaluated. */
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
