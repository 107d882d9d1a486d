// Turns one record's nodes into a `SourceRecord`: takes its directives, binds its value, and finds its key.
import { error, type RangeOrFile, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import type { Member, Node } from "../../formats/document.js";
import { childOf } from "../../runtime/format/data/paths.js";
import { Binder } from "../../schema/bind/binder.js";
import { rangeOfValue, type SourceMap, type TracedValue } from "../../schema/bind/source-map.js";
import { INVALID } from "../../schema/path-diagnostic.js";
import { keyOfAlias } from "../record-names.js";
import type { Source } from "../setup.js";
import { asKey, type KeyText, takeDirectives } from "./directives.js";
import type { SourceRecord } from "./read-source.js";
import { keyFieldOf, keyOfFile } from "./record-keys.js";
import { type BoundRecord, RowBinder } from "./row-binder.js";

function keyColumnOf(record: Node): Member | undefined {
  return record.kind === "object" ? record.members.find(({ name }) => name === record.keyName) : undefined;
}

export class RecordReader {
  /** True once the source's missing `key` option has been reported, so that a file gives that error only once. */
  private lacksKeyOption = false;
  private readonly rows: RowBinder;

  constructor(
    private readonly source: Source,
    private readonly file: string,
    private readonly isPlain: boolean,
    private readonly report: Report,
    private readonly sourceMap: SourceMap | undefined,
  ) {
    this.rows = new RowBinder(source);
  }

  read(traced: TracedValue): SourceRecord | undefined {
    const { source, report } = this;
    const { schema } = source.type;
    const bound = (this.sourceMap ? undefined : this.rows.bind(traced.node)) ?? this.bind(traced.node);
    const { parents, isAbstract, templateKey, alias } = bound.directives;
    let { binder, value } = bound;
    if (value === undefined) {
      report(error("wrong-type", rangeOfValue(traced, true), "this asset is empty, and its type needs a value"));
      value = INVALID;
    }
    const keyField = keyFieldOf(source, traced.node)?.name;
    const isKeyless = !!alias && !templateKey && this.lacksKey(traced, value, keyField);
    const given = isKeyless ? { key: keyOfAlias(alias.key), node: alias.node } : templateKey;
    const found = given ? { key: given.key, range: given.node } : this.keyOf(traced, value, keyField);
    if (!found) return undefined;
    if (templateKey) this.warnOfLostKey(templateKey, traced, value, keyField);
    const { hasPatches, hasPatchesInLists, hasLongNumbers, formerNameUses } = binder;
    return {
      key: found.key,
      keyRange: found.range,
      keyField,
      alias,
      traced: traced,
      parents,
      isAbstract: isAbstract || isKeyless,
      value,
      hasPatches,
      hasPatchesInLists,
      hasLongNumbers,
      mergeShape: schema?.mergeShape,
      formerNameUses,
    };
  }

  private bind(record: Node): BoundRecord {
    const { source, report } = this;
    const directives = takeDirectives(record, source, report);
    // Without its schema, a record can be bound only well enough to find its key.
    const binder = new Binder(source.binding, source.type.schema ? report : () => {}, this.sourceMap, this.isPlain);
    return { directives, binder, value: binder.value(directives.node, source.type.shape) };
  }

  /**
   * Warns if a template also has a key of its own, which gives no asset. A file's name does not count as a key here,
   * since every template has to be in some file.
   */
  private warnOfLostKey(template: KeyText, traced: TracedValue, value: unknown, field: string | undefined): void {
    const name = traced.node.kind === "element" ? undefined : traced.members[0]?.name;
    const key = asKey(field === undefined ? name : childOf(value, field));
    if (!key || (field === undefined && key === template.key)) return;
    const { abstract: mark, key: named = field } = this.source.options;
    const message = `${quote(mark)} makes this record the template ${quote(template.key)}, so no asset ${quote(key)} is baked`;
    const hint =
      field === undefined
        ? `call the record ${quote(template.key)}; for an asset too, add a record ${quote(key)} that extends it`
        : `for an asset, move ${quote(named)} to a record of its own that extends this one; for a template alone, remove ${quote(named)}`;
    this.report(warning("template-key", template.node, message, hint));
  }

  /** Tells whether the record writes no key, and has no name or file's name that could be one. */
  private lacksKey({ node, members }: TracedValue, value: unknown, field: string | undefined): boolean {
    if (field !== undefined) return value !== INVALID && (childOf(value, field) ?? "") === "";
    return this.source.steps.length > 0 && (members.length === 0 || node.kind === "element");
  }

  private keyOf(
    traced: TracedValue,
    value: unknown,
    field: string | undefined,
  ): { key: string; range: RangeOrFile } | undefined {
    const member = traced.members[0];
    if (field !== undefined) {
      const written = childOf(value, field);
      const key = asKey(written);
      const tracedKey = this.sourceMap?.get(value, field);
      const range = tracedKey ? rangeOfValue(tracedKey) : rangeOfValue(traced, true);
      if (key !== undefined) return { key, range };
      if (written === INVALID || value === INVALID) return undefined;
      const reason = written === undefined ? "is missing" : "must be text or a whole number";
      // A cell that is filled and gives no key is in a column that nests or is ignored, as all of its cells are.
      const column = written === undefined ? keyColumnOf(traced.node) : undefined;
      if (column)
        this.report(error("missing-key", column, "this column is to hold the key, and is no field of the record"));
      else this.report(error("missing-key", range, `${quote(field)} holds this record's key, and ${reason}`));
    } else if (this.source.steps.length === 0) {
      return { key: keyOfFile(this.source, this.file) as string, range: this.file };
    } else if (member && traced.node.kind !== "element") {
      return { key: member.name.normalize("NFC"), range: member };
    } else if (!this.lacksKeyOption) {
      this.lacksKeyOption = true;
      const hint = 'in bake.json, give the source a "key": the field that tells its records apart';
      this.report(error("missing-key", rangeOfValue(traced, true), "this record has no name to be its key", hint));
    }
    return undefined;
  }
}
