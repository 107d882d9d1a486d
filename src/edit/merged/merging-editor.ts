// A `MergingEditor` is the `ValueEditor` of a type that has `x-merge`. In a list that merges with an inherited one, it
// works out what the record must write, and then edits the text to say that. Other values are edited as usual.
import { isSame } from "../../repo/equality.js";
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import { mergeRuleOf } from "../../schema/shape/merge-rule.js";
import { shapeAt } from "../../schema/shape/walk.js";
import type { Drafter } from "../drafts.js";
import { rootField, schemaFieldAt } from "../examples.js";
import type { OpenRecord } from "../open-record.js";
import { withValue } from "../paths.js";
import { ValueEditor } from "../value-editor.js";
import { newPatch } from "./list-parts.js";
import { OwnEdits } from "./own-edits.js";
import { innerValue, type LayeredValue, type NamedValue, OwnValues } from "./own-values.js";

/** The list that a path leads to or into, which merges with an inherited one. */
interface MergedList extends LayeredValue {
  readonly record: OpenRecord;
  readonly path: Path;
  /** The steps that lead on from the list. */
  readonly rest: Path;
}

export class MergingEditor extends ValueEditor {
  override set(path: Path, value: unknown): void {
    const list = this.listAlong(path);
    if (!list || (value === undefined && list.rest.length === 0)) super.set(path, value);
    else if (!this.writes(path) || !isSame(valueAt(list.merged, list.rest), value)) this.give(list, value, "set");
  }

  override revert(path: Path): void {
    const list = this.listAlong(path);
    if (!list || list.rest.length === 0) super.revert(path);
    else if (this.writes(path)) this.give(list, list.rest.reduce<LayeredValue>(innerValue, list).inherited, "revert");
  }

  override writes(path: Path): boolean {
    const list = this.listAlong(path);
    return list ? list.rest.reduce<LayeredValue>(innerValue, list).own !== undefined : super.writes(path);
  }

  override inheritsItem(path: Path): boolean {
    const list = this.listAlong(path);
    return list?.rest.reduce<LayeredValue>(innerValue, list).inherited !== undefined;
  }

  /**
   * Sets a value that is given as the record writes it, at a path that counts only the record's own items. Returns
   * false, and changes nothing, unless the path is in a merged list.
   */
  setAsWritten(path: Path, value: unknown): boolean {
    const list = this.listAlong(path);
    if (list) this.writeOwn(list, [withValue(list.own, list.rest, value)]);
    return !!list;
  }

  protected override changeList(...[path, change, inPlace]: Parameters<ValueEditor["changeList"]>): void {
    const list = this.listAlong(path);
    if (!list) super.changeList(path, change, inPlace);
    else this.give(list, change((valueAt(list.merged, list.rest) ?? valueAt(this.defaults, path) ?? []) as unknown[]));
  }

  /** Only the outermost list along a path matters, since nothing is inherited inside a list that replaces. */
  private listAlong(whole: Path): MergedList | undefined {
    const record = this.open();
    const firstItem = whole.findIndex((step) => typeof step === "number");
    const path = firstItem < 0 ? whole : whole.slice(0, firstItem);
    const shape = shapeAt(record.file.source.type.shape, record.value, path);
    const followed = record.follow(path);
    const inherited = record.inheritedAt(path, followed);
    if (!mergeRuleOf(shape) || !Array.isArray(inherited)) return undefined;
    const own = followed.chain.length > path.length ? followed.own : undefined;
    return { record, path, rest: whole.slice(path.length), shape, inherited, own, merged: valueAt(record.value, path) };
  }

  /** Makes the asset have `value` at the end of the path. */
  private give(list: MergedList, value: unknown, op?: NamedValue["op"]): void {
    const { record, path, rest } = list;
    const wanted = withValue(list.merged, rest, value, valueAt(this.defaults, path));
    const own = new OwnValues(record.record.traced).giving(wanted, list, op && { op, path: rest });
    // Not every format can write every operator. INI cannot name an item to remove that lacks the field to merge by.
    const whole = newPatch(record.record.traced, ["replace", wanted]);
    this.writeOwn(list, op === "revert" ? [own] : [own, whole], withValue(record.value, path, wanted));
  }

  /** Writes the first of the `choices` that the format can hold. All give the asset the value `wanted`. */
  private writeOwn({ record, path, own: old }: MergedList, choices: readonly unknown[], wanted?: unknown): void {
    const [best] = choices;
    if (isSame(old, best)) return;
    if (best === undefined) {
      super.revert(path);
      return;
    }
    const expected = wanted ?? record.valueIfItWrote(path, best);
    const followed = record.follow(path);
    const field = schemaFieldAt(rootField(record.file.source.type.shape), expected, path);
    const steps = choices.map((own) => (drafter: Drafter) => {
      if (old === undefined)
        return this.additions(record, drafter, followed, path, expected, drafter.value(own, field));
      const draft = (value: unknown) => this.fieldAt(record, drafter, path, expected, drafter.value(value, field));
      return new OwnEdits(record.file, drafter).of({ chain: followed.chain, field, old, own, draft });
    });
    record.change(this.inEachStyle(record, path, ...steps), path, expected);
  }
}
