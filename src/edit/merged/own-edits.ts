// Finds the text edits that turn a value as a record writes it into another, with no regard to what either inherits.
// The parts that are equal keep their text.
import { isDerived, type WrittenValue } from "../../formats/document.js";
import {
  type EditCandidates,
  type NewField,
  removeItem,
  reorder,
  type Scalar,
  type ValueChain,
} from "../../formats/edit.js";
import { spellingAt } from "../../formats/spelling.js";
import { comparisonText, isSame } from "../../repo/equality.js";
import { isMembers, type Members } from "../../runtime/format/data/members.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { Patch } from "../../schema/bind/patch.js";
import type { Drafter } from "../drafts.js";
import { innerField, type SchemaField } from "../examples.js";
import type { OpenFile } from "../open-file.js";
import { newPatch, partsOf } from "./list-parts.js";

/** A value that is to change, where it is written. */
export interface OwnChange {
  readonly chain: ValueChain;
  readonly field: SchemaField;
  readonly old: unknown;
  readonly own: unknown;
  /** Drafts a value under the name of this one. */
  readonly draft: (value: unknown) => NewField;
}

export class OwnEdits {
  constructor(
    private readonly file: OpenFile,
    private readonly drafter: Drafter,
  ) {}

  /** Returns the candidates that change parts of the value, and then those that write all of it again. */
  of(change: OwnChange): EditCandidates {
    const { chain, old, own, draft } = change;
    if (isSame(old, own)) return [[]];
    return [...this.inPlace(change), ...this.file.editor.rewriteField(chain, draft(own))];
  }

  private inPlace(change: OwnChange): EditCandidates {
    const { chain, field, old, own } = change;
    const isList = (value: unknown) => Array.isArray(value) || value instanceof Patch;
    if (isList(old) || isList(own)) return isList(old) && isList(own) ? this.parts(change) : [];
    if (isMembers(old) && isMembers(own)) return this.members(change, old, own);
    const written = chain.at(-1) as WrittenValue;
    this.file.refuseDerived(written);
    if (isMembers(old) || isMembers(own)) return [];
    const spelling = this.drafter.spelling(own as Scalar, field, spellingAt(written.node, old));
    return this.file.editor.setScalar(written, own as Scalar, old, spelling);
  }

  private members({ chain, field }: OwnChange, old: Members, own: Members): EditCandidates {
    const { file, drafter } = this;
    const each = Array.from(new Set([...Object.keys(old), ...Object.keys(own)]), (name) => {
      const [written, value] = [file.sourceMap.get(old, name), childOf(own, name)];
      const inner = innerField(field, own, name);
      const draft = (member: unknown) => drafter.field(field, own, name, drafter.value(member, inner));
      if (!written) return file.editor.addField(chain, draft(value));
      if (value !== undefined)
        return this.of({ chain: [...chain, written], field: inner, old: childOf(old, name), own: value, draft });
      file.refuseDerived(written);
      return file.editor.remove(written);
    });
    return together(each);
  }

  /** Changes the items that a list adds, and those that it removes. Removals can be written beside the items. */
  private parts(change: OwnChange): EditCandidates {
    const { chain, draft } = change;
    const [old, own] = [partsOf(change.old), partsOf(change.own)];
    if (old.replaces !== own.replaces) return [];
    const added = this.items(change, old.added, own.added.flat());
    const more = own.removed.flat().slice(old.removed.flat().length);
    if (more.length === 0) return added;
    const removal = draft(newPatch(chain.at(-1) as WrittenValue, ["remove", more]));
    const beside = this.beside(chain, removal);
    return together([added, [...this.items(change, old.removed, own.removed.flat()), ...beside]]);
  }

  /** Writes the field at the end of the chain once more, if the format lets a name repeat. */
  private beside(chain: ValueChain, field: NewField): EditCandidates {
    const { format, editor } = this.file;
    return format.rules.repeatsNames && chain.length > 1 ? editor.addField(chain.slice(0, -1), field) : [];
  }

  private items(change: OwnChange, lists: readonly (readonly unknown[])[], own: readonly unknown[]): EditCandidates {
    const { file, drafter } = this;
    const { chain, field, draft } = change;
    const old = lists.flat();
    const [before, after] = [old, own].map((list) => list.map((item) => comparisonText(item))) as [string[], string[]];
    const start = firstDifference(before, after);
    if (start === old.length && start === own.length) return [[]];
    const items = lists.flatMap((list) => list.flatMap((_, i) => file.sourceMap.get(list, i) ?? []));
    if (old.length === 0) return this.beside(chain, draft(own));
    if (items.length < old.length) return [];
    const inner = (index: number) => innerField(field, own, index);

    if (own.length === old.length) {
      const order = orderOf(before, after);
      if (order) return reorder(file.editor, file.text, { chain, items }, order);
      const each = items.map((item, i) => {
        const draftItem = (value: unknown) => ({ ...draft([]), value: drafter.value(value, inner(i)), isItem: true });
        return this.of({ chain: [...chain, item], field: inner(i), old: old[i], own: own[i], draft: draftItem });
      });
      return together(each);
    }
    if (items.some(isDerived)) return [];
    if (own.length === old.length + 1) {
      const list = drafter.listStyle(own, field);
      return file.editor.insertItem({ chain, items, list }, start, drafter.value(own[start], inner(start)));
    }
    return own.length === old.length - 1 ? removeItem(file.editor, { chain, items }, start) : [];
  }
}

/** Joins the candidates of several changes: the first of each, then the second of each, and so on. */
function together(each: readonly EditCandidates[]): EditCandidates {
  if (each.some(({ length }) => length === 0)) return [];
  const length = each.reduce((most, own) => Math.max(most, own.length), 1);
  return Array.from({ length }, (_, i) => each.flatMap((own) => own[i] ?? own[0] ?? []));
}

function firstDifference(a: readonly string[], b: readonly string[]): number {
  const index = a.findIndex((text, i) => text !== b[i]);
  return index < 0 ? a.length : index;
}

/** Returns the index in `before` of each text of `after`, or undefined unless they are the same texts. */
function orderOf(before: readonly string[], after: readonly string[]): number[] | undefined {
  const indexes = new Map<string, number[]>();
  for (const [i, text] of [...before.entries()].reverse()) if (!indexes.get(text)?.push(i)) indexes.set(text, [i]);
  const order = after.flatMap((text) => indexes.get(text)?.pop() ?? []);
  return order.length === after.length ? order : undefined;
}
