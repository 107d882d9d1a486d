// Finds the record in which an asset's text was typed: its own, an ancestor or a layer. Binding every record with
// positions would tell that too, at several times the cost of a build. Here the text is followed from heir to parent by
// its field and its wording, which are all that a translation is tied to.
import { oncePer } from "../../runtime/format/data/once-per.js";
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import { Patch } from "../../schema/bind/patch.js";
import type { Catalog } from "../catalog.js";
import type { RecordEntry } from "../catalog-entries.js";
import type { InheritanceResolver, ResolvedRecord } from "../inherit/resolver.js";
import type { Target } from "../target.js";

/** Returns the names of a path, each after a `/`. List indexes are left out, so that reordering a list changes none. */
export function fieldOf(path: Path): string {
  let field = "";
  for (const step of path) if (typeof step === "string") field += `/${step}`;
  return field;
}

/** Returns every string in a value, each after its field. An operator's operand counts, unless it is to be removed. */
const stringsOf = oncePer(({ value: whole }: { readonly value: unknown }) => {
  const found = new Set<string>();
  const add = (value: unknown, field: string): void => {
    if (typeof value === "string") found.add(`${field}\0${value}`);
    else if (value instanceof Patch) {
      for (const { operator, operand } of value.steps) if (operator !== "remove") add(operand, field);
    } else if (Array.isArray(value)) for (const item of value) add(item, field);
    else if (typeof value === "object" && value !== null)
      for (const [name, member] of Object.entries(value)) add(member, `${field}/${name}`);
  };
  add(whole, "");
  return found;
});

/** The writers that were found through each ancestor, so that a long chain is walked once and not for every heir. */
const knownWriters = oncePer((_: ResolvedRecord) => new Map<string, RecordEntry>());

export class WriterFinder {
  /** `resolver` must skip the layers that `target` leaves out, if the assets that are asked about have any. */
  constructor(
    private readonly resolver: InheritanceResolver,
    private readonly catalog: Catalog,
    private readonly target: Target | undefined,
  ) {}

  writerOf(entry: RecordEntry, resolved: ResolvedRecord, path: Path, source: string): RecordEntry {
    const isPlainlyOwn = entry.parents.length === 0 || valueAt(resolved.record.value, path) === source;
    if (isPlainlyOwn && this.resolver.layersOf(entry).length === 0) return entry;
    const id = `${fieldOf(path)}\0${source}`;
    const passed: ResolvedRecord[] = [];
    let writer = this.writerInStack(entry, resolved, id);
    for (let heir = entry; !writer; ) {
      const parent = this.parentWith(heir, id);
      if (!parent) return heir;
      const ancestor = this.resolver.resolve(parent) as ResolvedRecord;
      writer = knownWriters(ancestor).get(id) ?? this.writerInStack(parent, ancestor, id);
      passed.push(ancestor);
      heir = parent;
    }
    for (const ancestor of passed) knownWriters(ancestor).set(id, writer);
    return writer;
  }

  /** Returns the last of a record and its layers that has the text. */
  private writerInStack(entry: RecordEntry, { record }: ResolvedRecord, id: string): RecordEntry | undefined {
    const layer = this.resolver.layersOf(entry).findLast((each) => {
      const written = this.target?.hasFile(each.owner.file) !== false && this.resolver.record(each);
      return written && stringsOf(written).has(id);
    });
    return layer ?? (stringsOf(record).has(id) ? entry : undefined);
  }

  /** Returns the last parent that has the text, since a later parent wins. */
  private parentWith(heir: RecordEntry, id: string): RecordEntry | undefined {
    const parents = this.catalog.names.parentsOf(heir);
    return parents.findLast((parent) => {
      const resolved = this.resolver.resolve(parent);
      return resolved && (parents.length === 1 || stringsOf(resolved).has(id));
    });
  }
}
