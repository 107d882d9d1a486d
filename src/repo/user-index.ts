// Finds the records whose links may change when a key comes or goes, so that such a change need not visit every record.
// Names are indexed in lower case, so a search may also give records that name another key.
import type { RecordEntry } from "./catalog-entries.js";

export class UserIndex {
  /** Most names have one user, which is kept without a set to save memory. */
  private readonly byName = new Map<string, RecordEntry | Set<RecordEntry>>();

  constructor(records: Iterable<RecordEntry>) {
    for (const record of records) this.add(record);
  }

  usersOf(key: string): Iterable<RecordEntry> {
    const users = this.byName.get(key.toLowerCase());
    return users instanceof Set ? users : users ? [users] : [];
  }

  add(record: RecordEntry): void {
    for (const name of namesIn(record)) {
      const users = this.byName.get(name) ?? record;
      if (users instanceof Set) users.add(record);
      else this.byName.set(name, users === record ? record : new Set([users, record]));
    }
  }

  /** The record must have the links that it had when it was added. */
  delete(record: RecordEntry): void {
    for (const name of namesIn(record)) {
      const users = this.byName.get(name);
      if (users instanceof Set ? users.delete(record) && users.size === 0 : users === record) this.byName.delete(name);
    }
  }
}

/** Returns each key that the record names, and each that it would name if that key existed. */
function namesIn({ references, missingTargets, inexactReferences = [] }: RecordEntry): string[] {
  const exact = [...references, ...(missingTargets?.references ?? [])].map(([key]) => key);
  const inexact = inexactReferences.flatMap(({ text, prefixes = [] }) =>
    [0, ...prefixes.map((prefix) => prefix.text.length)].map((start) => text.normalize("NFC").slice(start)),
  );
  return [...exact, ...inexact].map((name) => name.toLowerCase());
}
