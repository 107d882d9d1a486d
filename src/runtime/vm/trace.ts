// What the game is told when an entity stops.

import { lineAt } from "../format/bytecode/bytecode.js";
import type { ScriptError } from "./api.js";
import type { Instance } from "./entity.js";
import type { Frame } from "./registers.js";
import { Fault } from "./values.js";

const CALLS_AT_EACH_END = 6;

export function reasonOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** `frames` has the outermost first. */
export function errorAt(
  entity: Instance,
  cause: unknown,
  frames: readonly Pick<Frame, "routine" | "offset">[],
): ScriptError {
  const calls = frames.toReversed().map(({ routine, offset }) => ({
    name: routine.name,
    file: routine.script.stored.file,
    line: lineAt(routine, offset),
  }));
  const { file, line } = calls[0] ?? { file: entity.program.stored.file, line: 1 };
  const lines = calls.map((call) => `    at ${call.name} (${call.file}${call.line ? `:${call.line}` : ""})`);
  const skipped = lines.length - 2 * CALLS_AT_EACH_END;
  if (skipped > 1) lines.splice(CALLS_AT_EACH_END, skipped, `    ... ${skipped} more`);
  const message = `${file}:${line}: ${reasonOf(cause)}`;
  const stack = [message, ...lines, `  ${entity.id} is stopped`].join("\n");
  return scriptError({ entity: entity.id, file, line, message, stack }, cause instanceof Fault ? cause.cause : cause);
}

export function scriptError(facts: Omit<ScriptError, "name">, cause?: unknown): ScriptError {
  return Object.assign(new Error(facts.message, cause === undefined ? {} : { cause }), facts, { name: "ScriptError" });
}
