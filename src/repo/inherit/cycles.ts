// Finds the cycles among records' parents. Every record that cannot be resolved asks whether it is on one, so the
// records are first split into strongly connected components, and no search leaves its own.
import { type Diagnostic, error } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { stronglyConnected } from "../../script/quests/components.js";
import type { Catalog } from "../catalog.js";
import type { RecordEntry } from "../catalog-entries.js";
import type { SourceRecord } from "../sources/read-source.js";

const MAX_CYCLE_SHOWN = 12;

interface Component {
  /** True if each record has one parent, so that all have the same `error`, or none. */
  readonly isOneCycle: boolean;
  error?: Diagnostic | undefined;
}

/** A finder keeps what it has found, so it is valid only once all files are read, and until they change. */
export class CycleFinder {
  private readonly components = new Map<RecordEntry, Component>();

  constructor(
    private readonly catalog: Catalog,
    private readonly record: (entry: RecordEntry) => SourceRecord | undefined,
  ) {}

  /** Returns the error for a cycle through `start`. Every record on a cycle gives an equal error, so it prints once. */
  errorAt(start: RecordEntry): Diagnostic | undefined {
    const { components } = this;
    const unvisited = (entry: RecordEntry) =>
      this.catalog.names.parentsOf(entry).filter((parent) => !components.has(parent));
    for (const members of stronglyConnected(components.has(start) ? [] : [start], unvisited)) {
      const component = { isOneCycle: members.every(({ parents }) => parents.length === 1) };
      for (const member of members) components.set(member, component);
    }
    const component = components.get(start) as Component;
    if (!component.isOneCycle) return this.shortestCycleError(start);
    component.error ??= this.shortestCycleError(start);
    return component.error;
  }

  private shortestCycleError(start: RecordEntry): Diagnostic | undefined {
    const childOf = new Map<RecordEntry, RecordEntry>();
    const queue = [start];
    for (const child of queue) {
      for (const parent of this.catalog.names.parentsOf(child)) {
        if (childOf.has(parent) || this.components.get(parent) !== this.components.get(start)) continue;
        childOf.set(parent, child);
        queue.push(parent);
      }
      if (childOf.has(start)) break;
    }
    const cycle: RecordEntry[] = [];
    for (let entry = childOf.get(start); entry && cycle.at(-1) !== start; entry = childOf.get(entry)) cycle.push(entry);
    cycle.reverse();
    const first = cycle.reduce((least, entry, i) => (entry.key < (cycle[least] as RecordEntry).key ? i : least), 0);
    const keys = [...cycle.slice(first), ...cycle.slice(0, first + 1)].map(({ key }) => key);
    const isNext = ({ key }: { key: string }) => this.catalog.names.parent(key)?.key === keys[1];
    const written = cycle[first] && this.record(cycle[first])?.parents.find(isNext);
    if (!written) return undefined;
    const shown = keys.map(quote);
    const skipped = shown.length - MAX_CYCLE_SHOWN;
    if (skipped > 1) shown.splice(MAX_CYCLE_SHOWN - 2, skipped, `${skipped} more`);
    return error("inheritance-cycle", written.node, `inheritance goes in a cycle: ${shown.join(" extends ")}`);
  }
}
