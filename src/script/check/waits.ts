// Which functions may wait, and that none does where it must not.
import { note } from "../../diagnostics/diagnostic.js";
import { WHEN } from "../../runtime/format/bytecode/bytecode.js";
import type { FileContext, Pause } from "./context.js";
import type { TypedFunction, TypedLevel } from "./typed.js";

export function checkWaits(script: FileContext): void {
  for (const own of waitsUnder(script, undefined).keys()) own.mayWait = true;
  const byState = new Map<TypedLevel | undefined, Map<TypedFunction, Pause>>();
  for (const [own, pauses] of script.pauses) {
    const where =
      own.name === "OnExit"
        ? "OnExit"
        : own.name === WHEN
          ? "When"
          : own.name.startsWith("=")
            ? "an initialiser"
            : undefined;
    for (const pause of pauses.filter(({ isInCondition }) => where || isInCondition)) {
      const waits = byState.get(own.state) ?? waitsUnder(script, own.state);
      byState.set(own.state, waits);
      const callee = reachable(pause, own.state).find((each) => waits.has(each));
      if (pause.callees.length > 0 && !callee) continue;
      const inner = callee && note(script.range((waits.get(callee) as Pause).at), `${callee.name} waits here`);
      script.error("cannot-wait", pause.at, `${where ?? "the condition of WaitUntil"} cannot wait`, inner);
    }
  }
}

/** The functions that a call reaches while the entity is in that state; with none, in any. */
function reachable({ callees }: Pause, state: TypedLevel | undefined): readonly TypedFunction[] {
  const own = callees.filter((callee) => callee.state === state);
  return !state ? callees : own.length > 0 ? own : callees.filter((callee) => !callee.state);
}

/** Each function that may wait, with the place where it does. */
function waitsUnder({ pauses }: FileContext, state: TypedLevel | undefined): Map<TypedFunction, Pause> {
  const waits = new Map<TypedFunction, Pause>();
  for (let known = -1; known < waits.size; ) {
    known = waits.size;
    for (const [own, each] of pauses) {
      const pause =
        waits.get(own) ??
        each.find((one) => one.callees.length === 0 || reachable(one, state).some((callee) => waits.has(callee)));
      if (pause) waits.set(own, pause);
    }
  }
  return waits;
}
