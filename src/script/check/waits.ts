// Works out which functions may wait, and reports a wait where none is allowed: in OnExit, a When, an initialiser or
// the condition of WaitUntil.
import { note } from "../../diagnostics/diagnostic.js";
import { WHEN_FUNCTION } from "../../runtime/format/bytecode/bytecode.js";
import type { ScriptContext, WaitPoint } from "./context.js";
import type { TypedFunction, TypedLevel } from "./typed-tree.js";

export function checkWaits(script: ScriptContext): void {
  for (const fn of waitingFunctions(script, undefined).keys()) fn.mayWait = true;
  const byState = new Map<TypedLevel | undefined, Map<TypedFunction, WaitPoint>>();
  for (const [fn, waitPoints] of script.waitPoints) {
    const where = nameIfCannotWait(fn);
    for (const waitPoint of waitPoints.filter(({ isInCondition }) => where || isInCondition)) {
      const waits = byState.get(fn.state) ?? waitingFunctions(script, fn.state);
      byState.set(fn.state, waits);
      const callee = calleesIn(waitPoint, fn.state).find((each) => waits.has(each));
      if (waitPoint.callees.length > 0 && !callee) continue;
      const inner = callee && note(script.range((waits.get(callee) as WaitPoint).name), `${callee.name} waits here`);
      script.error("cannot-wait", waitPoint.name, `${where ?? "the condition of WaitUntil"} cannot wait`, inner);
    }
  }
}

/** Returns what a message calls the function if it must never wait, and otherwise undefined. */
function nameIfCannotWait({ name }: TypedFunction): string | undefined {
  if (name === "OnExit") return name;
  if (name === WHEN_FUNCTION) return "When";
  return name.startsWith("=") ? "an initialiser" : undefined;
}

/** Returns the functions that a call reaches while the entity is in `state`, or in any state if that is undefined. */
function calleesIn({ callees }: WaitPoint, state: TypedLevel | undefined): readonly TypedFunction[] {
  const overrides = callees.filter((callee) => callee.state === state);
  return !state ? callees : overrides.length > 0 ? overrides : callees.filter((callee) => !callee.state);
}

/** Returns each function that may wait in `state`, with the call at which it does. */
function waitingFunctions({ waitPoints }: ScriptContext, state: TypedLevel | undefined): Map<TypedFunction, WaitPoint> {
  const waits = new Map<TypedFunction, WaitPoint>();
  for (let count = -1; count < waits.size; ) {
    count = waits.size;
    for (const [fn, each] of waitPoints) {
      const waitPoint =
        waits.get(fn) ??
        each.find((one) => one.callees.length === 0 || calleesIn(one, state).some((callee) => waits.has(callee)));
      if (waitPoint) waits.set(fn, waitPoint);
    }
  }
  return waits;
}
