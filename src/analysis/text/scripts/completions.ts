// Decides what may be typed at a cursor in a script, from the tokens before it and from what is in scope there.
import type { Range } from "../../../diagnostics/source-text.js";
import { splice } from "../../../diagnostics/text-edit.js";
import type { Project } from "../../../repo/project.js";
import { NOTHING } from "../../../runtime/format/bytecode/types.js";
import { BUILT_IN_TYPES } from "../../../script/declarations.js";
import { isWord } from "../../../script/outline/names.js";
import { toStringLiteral } from "../../../script/syntax/string-literals.js";
import { HOOKS, type Lexeme } from "../../../script/syntax/tree.js";
import { MAX_COMPLETIONS } from "../key-completions.js";
import type { Completion, Completions } from "../text-service.js";
import { type Cursor, isClosedString, isString } from "./cursor.js";
import { describeName } from "./descriptions.js";
import { argumentsOfMessage, stringsAt } from "./literals.js";
import { keywords, type Offer, Offers } from "./offers.js";
import type { CursorScope } from "./scope.js";

export function completionsIn(project: Project, scope: CursorScope): Completions {
  return new Completer(project, scope).complete();
}

class Completer {
  private readonly cursor: Cursor;
  private readonly offers: Offers;
  private isIncomplete = false;

  constructor(
    private readonly project: Project,
    private readonly scope: CursorScope,
  ) {
    this.cursor = scope.cursor;
    this.offers = new Offers(project, scope);
  }

  complete(): Completions {
    const { token, start, offset, isInComment } = this.cursor;
    if (token && isString(token)) return this.completeString(token);
    return this.finish(isInComment || (token && !isWord(token.text)) ? [] : this.words(), { start, end: offset });
  }

  /** The edit takes in the rest of a string only if that is one word, since the closing quote may be another's. */
  private completeString(token: Lexeme): Completions {
    const { offset, tree } = this.cursor;
    const isClosed = isClosedString(token) && !/[\s()]/.test(tree.source.text.slice(offset, token.end));
    const offers = this.strings(tree.source.text.slice(token.start + 1, offset)).map((offer) => ({
      ...offer,
      text: toStringLiteral(offer.label).slice(1, isClosed ? -1 : undefined),
    }));
    return this.finish(offers, { start: token.start + 1, end: isClosed ? token.end - 1 : offset });
  }

  private strings(typed: string): readonly Offer[] {
    const { offers, isIncomplete = false } = stringsAt(this.project, this.scope, typed);
    this.isIncomplete = isIncomplete;
    return offers;
  }

  /** Drops the names that earlier ones hide, cuts a long list short, and describes the rest. */
  private finish(offers: readonly Offer[], { start, end }: Range): Completions {
    const seen = new Set<string>();
    const distinct = offers.filter(({ label }) => seen.size < seen.add(label).size);
    const typed = this.cursor.tree.source.text.slice(start, Math.min(end, this.cursor.offset)).toLowerCase();
    const isLong = distinct.length > MAX_COMPLETIONS;
    const sent = isLong ? distinct.filter(({ label }) => label.toLowerCase().startsWith(typed)) : distinct;
    const items = sent.slice(0, MAX_COMPLETIONS).map((offer): Completion => {
      const { label, kind, meaning, isDeprecated, filterText } = offer;
      const [description] = meaning ? describeName(this.project, this.scope.script, label, meaning) : [];
      const edit = splice(offer.start ?? start, end, offer.text ?? label);
      return {
        label,
        kind,
        edit,
        detail: offer.detail ?? description?.heading,
        help: description?.help,
        isDeprecated,
        filterText,
      };
    });
    return { items, isIncomplete: this.isIncomplete || isLong };
  }

  private words(): Offer[] {
    const { cursor, offers, scope } = this;
    const { before, startsLine } = cursor;
    const [previous, earlier] = [cursor.text(before), cursor.text(before - 1)];
    if (previous === ".") return this.members();
    if (earlier !== ".") {
      const isLevel = scope.place !== "code";
      if (previous === "Function") return earlier === "Native" ? [] : offers.handlers();
      if (previous === "State" || (isLevel && ["Quest", "Event"].includes(previous))) return [];
      if (previous === "else") return keywords("if");
      if (isLevel && previous === "Native") return [...keywords("Function"), ...offers.types()];
      if (isLevel && previous === "Until") return offers.natives();
      if (previous === "Off") return isLevel ? keywords("Quest") : this.statements();
    }
    if ((previous === "<" && earlier === "List") || (previous === ":" && earlier === ")")) return offers.types();
    // An editor asks by itself after these, for other formats' sake, and a list would be in the way of a comment.
    if (["/", "<", "'", "$"].includes(previous) && cursor.rangeOf(before, before).end === cursor.offset) return [];
    const [open] = cursor.openBrackets();
    const inBrackets = open === undefined ? undefined : this.inBrackets(open);
    if (inBrackets) return inBrackets;
    if (this.isAfterType && !startsLine) return this.isAfterNative ? keywords("Waits", "Until") : [];
    if (previous === "return" && scope.context.fn.result === NOTHING) return startsLine ? this.statements() : [];
    const startsItem = ["", "{", "}", ";"].includes(previous) || cursor.endsOperand(before) || this.isAfterType;
    if (!startsItem) return this.values();
    return scope.place === "code" ? this.statements() : this.declarations();
  }

  /** A field whose name is no word is written in brackets, in place of the dot. */
  private members(): Offer[] {
    const { before } = this.cursor;
    const { start } = this.cursor.rangeOf(before, before);
    return this.offers
      .membersOf(this.scope.operandEndingAt(before - 1)?.type ?? "")
      .map((offer) =>
        isWord(offer.label)
          ? offer
          : { ...offer, start, filterText: `.${offer.label}`, text: `[${toStringLiteral(offer.label)}]` },
      );
  }

  /** Returns undefined where the brackets take any value. */
  private inBrackets(open: number): Offer[] | undefined {
    const { cursor, offers } = this;
    const { before } = cursor;
    const [previous, head] = [cursor.text(before), cursor.text(open - 1)];
    const isAtStart = before === open || previous === ",";
    if (cursor.text(open) === "[") return cursor.endsOperand(before) ? [] : undefined;
    if (["Function", "Event"].includes(cursor.text(open - 2)) || HOOKS.includes(head)) {
      const isHandler = cursor.text(open - 2) === "Function" && cursor.text(open - 3) !== "Native";
      const parameters = isHandler ? offers.parametersOfEvent(head) : [];
      if (this.isAfterType) return parameters.map((offer) => ({ ...offer, text: offer.label }));
      return isAtStart || cursor.endsOperand(before) ? [...parameters, ...offers.types()] : undefined;
    }
    if (head === "ChangeState") return before === open ? offers.states() : [];
    if (head === "for" && before === open) return offers.types();
    if (head === "for" && this.isAfterType) return [];
    if (head === "for" && this.endsType(before - 1)) return keywords("in");

    const callee = this.scope.calleeBefore(open);
    const builtIn = callee?.meaning.kind === "builtIn" ? head : undefined;
    if (builtIn === "Finished") return cursor.endsOperand(before) ? [] : offers.quests();
    if (builtIn === "Broadcast") return before === open ? offers.sent() : [];
    const { name, names, position, unnamedBefore } = cursor.argumentIn(open);
    const declared = (callee ? describeName(this.project, callee.script, head, callee.meaning) : []).flatMap(
      ({ heading, parameters = [] }) =>
        parameters.slice(unnamedBefore).map(({ name, start, end }) => ({ name, detail: heading.slice(start, end) })),
    );
    const unused = (builtIn === "Text" ? argumentsOfMessage(cursor.text(open + 1)) : declared)
      .filter((each) => !names.includes(each.name))
      .map(({ name, detail }): Offer => {
        return { label: `${name}:`, kind: "field", detail, text: cursor.nextText === ":" ? name : `${name}: ` };
      });
    // The comma is optional between two named arguments, and none without a name may follow one.
    if (cursor.endsOperand(before)) return name === undefined ? [] : unused;
    if (!isAtStart) return undefined;
    return position > unnamedBefore || builtIn === "Text" ? unused : [...this.values(), ...unused];
  }

  private values(): Offer[] {
    const { start, offset, tree } = this.cursor;
    const strings = this.strings(tree.source.text.slice(start, offset)).map((offer) => ({
      ...offer,
      text: toStringLiteral(offer.label),
    }));
    return [...strings, ...this.offers.names(), ...keywords("true", "false", "null")];
  }

  private statements(): Offer[] {
    const { cursor, offers } = this;
    const { context, block } = this.scope;
    const { end } = cursor.rangeOf(cursor.before, cursor.before);
    const isAfterIf = block?.statements.some((each) => each.kind === "if" && each.arms.some((arm) => arm.end === end));
    const isInLoop = context.loopDepth > 0;
    const mayChangeState = context.fn.result === NOTHING && context.fn.name !== "OnExit";
    return [
      ...keywords(isAfterIf && "else"),
      ...offers.names(),
      ...keywords("if", "while", "for", "return", "Off", isInLoop && "break", isInLoop && "continue"),
      ...keywords(mayChangeState && "ChangeState"),
      ...offers.types(),
    ];
  }

  private declarations(): Offer[] {
    const { cursor, offers } = this;
    const { place } = this.scope;
    const mayHaveWhen = place === "quest" && cursor.text(cursor.before) === "{";
    const isAfterNative = this.isAfterNative && !cursor.startsLine;
    return [
      ...keywords(isAfterNative && "Waits", isAfterNative && "Until", mayHaveWhen && "When", "Function"),
      ...(place === "state" ? offers.hooks() : keywords("State")),
      ...(place === "file" ? keywords("Quest", "Native", "Event", "Off") : []),
      ...offers.types(),
    ];
  }

  /** Whether the cursor's line declares a native function, up to the end of its parameters at least. */
  private get isAfterNative(): boolean {
    const { start, tree } = this.cursor;
    return /\bNative\s+Function\b[^{}]*\)/.test(tree.source.text.slice(tree.source.lineAt(start).start, start));
  }

  private get isAfterType(): boolean {
    return this.endsType(this.cursor.before);
  }

  private endsType(index: number): boolean {
    const { cursor } = this;
    let last = index;
    while (cursor.text(last) === ">") last -= 1;
    const name = cursor.text(last);
    if (last < index) return cursor.text(last - 1) === "<" && cursor.text(last - 2) === "List";
    return cursor.text(last - 1) !== "." && (BUILT_IN_TYPES.includes(name) || this.scope.script.symbols.isType(name));
  }
}
