// Checks a call's arguments before the editor writes them. The compiler accepts `Give(null)` and `Wait(-3)`, but from a
// form they come only by mistake.
import { type CallTemplate, type KnownCall, OutlineEditError } from "./model.js";

/**
 * Throws an error that names the first field to mend. `old` is the call that is being changed. A value that it has
 * already is accepted, since a programmer may have meant it.
 */
export function checkCallArguments({ parameters }: CallTemplate, call: KnownCall, old?: KnownCall): void {
  for (const { name, type, default: fallback, isComputed, least } of parameters) {
    const value = call.args[name];
    const isOptional = fallback !== undefined || isComputed;
    if (value === undefined && isOptional) continue;
    const isKept = old?.name === call.name && JSON.stringify(old.args[name]) === JSON.stringify(value);
    if (isKept) continue;
    const mayBeBlank = fallback === null || (isOptional && type === "String");
    const blank = mayBeBlank ? undefined : blankFieldOf(value, name);
    if (blank) throw new OutlineEditError(`${blank} is empty; fill it in`);
    if (least !== undefined && Number(value) < least)
      throw new OutlineEditError(`${name} must be ${least} or more, and not ${value}`);
  }
}

/** Returns the label of the first field in the value that is not filled in. */
function blankFieldOf(value: unknown, label: string): string | undefined {
  if (Array.isArray(value)) return value.map((each, i) => blankFieldOf(each, `${label}[${i}]`)).find(Boolean);
  return String(value ?? "").trim() === "" ? label : undefined;
}
