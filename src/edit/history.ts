// A `History` has the steps that a workspace can undo and redo. Files may have changed since a step was taken, so a
// step is checked against the project as it is now, like any other edit.
import type { AssetEntry } from "../analysis/find.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { FileChange } from "../files/journal/plan.js";
import type { Project } from "../repo/project.js";
import { BreakingEditError, EditError } from "./edit-error.js";

export type HistoryVerb = "undo" | "redo";

export interface HistoryStep {
  readonly changes: FileChange[];
  /** The changes that take the step back. */
  readonly reversal: FileChange[];
  /** The errors that the step took away. Its reversal may restore them, so that a broken asset can be undeleted. */
  readonly mended: readonly Diagnostic[];
}

export class History {
  private readonly stacks: Record<HistoryVerb, HistoryStep[]> = { undo: [], redo: [] };
  /** The step that was last refused. If it is refused again straight away, it is dropped. */
  private blocked: HistoryStep | undefined;

  can(verb: HistoryVerb): boolean {
    return this.stacks[verb].length > 0;
  }

  add(step: HistoryStep): void {
    this.stacks.undo.push(step);
    this.stacks.redo.length = 0;
    this.blocked = undefined;
  }

  /**
   * Reverses the last step that can be undone or redone, and returns the changes. `check` returns the opposite step, or
   * throws an `EditError`, and `commit` then saves that step.
   */
  async reverse(
    verb: HistoryVerb,
    check: (step: HistoryStep) => Promise<HistoryStep>,
    commit: (changes: FileChange[]) => void,
  ): Promise<FileChange[]> {
    const from = this.stacks[verb];
    const last = from.at(-1);
    if (!last) throw new EditError(`there is nothing to ${verb}`);
    let opposite: HistoryStep;
    try {
      opposite = await check(last);
    } catch (cause) {
      if (!(cause instanceof EditError)) throw cause;
      if (this.blocked === last) {
        from.pop();
        return this.reverse(verb, check, commit);
      }
      this.blocked = last;
      const reason = cause instanceof BreakingEditError ? "the project would get a new error" : cause.message;
      throw new EditError(`${reason}; ${verb} again to pass over that edit`, cause.diagnostics);
    }
    this.blocked = undefined;
    commit(opposite.changes);
    from.pop();
    this.stacks[verb === "undo" ? "redo" : "undo"].push(opposite);
    return opposite.changes;
  }
}

/** Returns the assets and templates that have a record in one of the files. */
export function recordsIn({ catalogs }: Project, files: readonly string[]): AssetEntry[] {
  return [...catalogs].flatMap(([type, catalog]) =>
    catalog.files
      .flatMap((entries) => files.flatMap((file) => entries.get(file)?.records ?? []))
      .map((entry) => ({ type, entry })),
  );
}
