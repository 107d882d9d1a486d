// An `ExampleFinder` looks for examples of how a value is written, in the nearest scope that has any, so that an edit
// can follow the style of the text around it.
import type { Path } from "../runtime/format/data/paths.js";
import { EXAMPLE_GROUPS, type ExampleKinds, Examples, rootField, type SchemaField, schemaFieldAt } from "./examples.js";
import type { OpenFile } from "./open-file.js";
import type { OpenRecord } from "./open-record.js";

/** Returns the examples in one part of a file. They are gathered at the first call, since most edits need few. */
export type ExampleScope = () => Examples;

function lazily(gather: () => Examples): ExampleScope {
  let examples: Examples | undefined;
  return () => (examples ??= gather());
}

/** The records that are edited together share their file's examples. */
const fileScopes = new WeakMap<OpenFile, ExampleScope>();

export function scopeOfFile(file: OpenFile): ExampleScope {
  const { records, source, sourceMap } = file;
  const scope = fileScopes.get(file) ?? lazily(() => Examples.ofRecords(records, source.type.shape, sourceMap));
  fileScopes.set(file, scope);
  return scope;
}

/** Returns the scopes from the innermost out: the value at the path, each value that holds it, and then the file. */
export function scopesAround(open: OpenRecord, path: Path): ExampleScope[] {
  const { file, record, value } = open;
  const holders = open.follow(path).chain.map((written, depth) =>
    lazily(() => {
      const here = path.slice(0, depth);
      const field = schemaFieldAt(rootField(file.source.type.shape), value, here);
      const examples = new Examples();
      examples.gather(open.follow(here).own, written, field, file.sourceMap, depth === 0 ? record.keyField : undefined);
      return examples;
    }),
  );
  return [...holders.reverse(), scopeOfFile(file)];
}

export class ExampleFinder {
  /** `near` has parts of the edited file, from the innermost out to the whole file. */
  constructor(
    private readonly near: readonly ExampleScope[],
    private readonly otherFiles: Iterable<Examples> = [],
  ) {}

  /** Returns the nearest examples of the field itself, or else of a field of that name in another object. */
  ofField<A extends keyof ExampleKinds>(kind: A, field: SchemaField): readonly ExampleKinds[A][] {
    const own = this.ofGroups(kind, [field.id, field.generalId]);
    return own.length > 0 ? own : this.ofGroups(kind, [EXAMPLE_GROUPS.sameName(field)]);
  }

  /** Returns the examples of the field in the whole of the edited file. */
  inFile<A extends keyof ExampleKinds>(kind: A, { generalId }: SchemaField): readonly ExampleKinds[A][] {
    return this.near.at(-1)?.().get(kind, generalId) ?? [];
  }

  /**
   * Returns the nearest examples of the first group that has any. All of the edited file comes before any other file.
   */
  ofGroups<A extends keyof ExampleKinds>(
    kind: A,
    groups: readonly string[],
    accepts: (example: ExampleKinds[A]) => boolean = () => true,
  ): readonly ExampleKinds[A][] {
    for (const group of groups) {
      for (const scope of this.near) {
        const found = scope().get(kind, group).filter(accepts);
        if (found.length > 0) return found;
      }
    }
    for (const group of groups) {
      for (const examples of this.otherFiles) {
        const found = examples.get(kind, group).filter(accepts);
        if (found.length > 0) return found;
      }
    }
    return [];
  }
}
