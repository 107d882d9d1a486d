// An edit that is not made, and why.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { count } from "../diagnostics/phrases.js";

export class Refused extends Error {
  override readonly name = "Refused";

  constructor(
    message: string,
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
  }
}

/** The refusal of an edit that would break something else. Its diagnostics say all that its message does. */
export class CausesErrors extends Refused {
  constructor(errors: readonly Diagnostic[]) {
    super(`the edit would cause ${count(errors.length, "error")}`, errors);
  }
}

/** The errors of `after` that `before` does not have. Places are left out of it, since an edit moves them. */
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
