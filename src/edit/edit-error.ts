// An `EditError` says why an edit was refused. No file has been changed when one is thrown.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { count } from "../diagnostics/phrases.js";

export class EditError extends Error {
  override readonly name = "EditError";

  constructor(
    message: string,
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
  }
}

/** The edit would add errors to the project. The message only counts them, and the diagnostics say what they are. */
export class BreakingEditError extends EditError {
  constructor(errors: readonly Diagnostic[]) {
    super(`the edit would cause ${count(errors.length, "error")}`, errors);
  }
}

/** Returns the error to throw for a command that was refused, or undefined to go on with the other commands. */
export type ExplainRefusal<C> = (command: C, cause: EditError) => EditError | undefined;

/** Runs a command's work. Returns undefined if the command is refused and `explain` lets that pass. */
export function explained<C, T>(command: C, explain: ExplainRefusal<C> | undefined, work: () => T): T | undefined {
  try {
    return work();
  } catch (cause) {
    const thrown = explain && cause instanceof EditError ? explain(command, cause) : cause;
    if (thrown !== undefined) throw thrown;
    return undefined;
  }
}

/** Returns the errors of `after` that `before` does not have. Positions are not compared, since an edit moves them. */
export function addedErrors<T extends { code: string; message: string }>(
  before: readonly T[],
  after: readonly T[],
): T[] {
  const known = new Map<string, number>();
  const tally = ({ code, message }: T, change: number) => {
    const id = `${code} ${message}`;
    return known.set(id, (known.get(id) ?? 0) + change).get(id) as number;
  };
  for (const each of before) tally(each, 1);
  return after.filter((each) => tally(each, -1) < 0);
}
