// Builds the `ScriptError` that the game gets when an entity is stopped, with a stack trace of the script's calls.

import { lineAt } from "../format/bytecode/bytecode.js";
import type { ScriptError } from "./api.js";
import type { ScriptInstance } from "./entity.js";
import type { Frame } from "./registers.js";
import { Fault } from "./values.js";

/** A long stack trace shows only this many of its innermost calls, and as many of its outermost. */
const FRAMES_SHOWN_AT_EACH_END = 6;

/** Returns the message of whatever was thrown. */
export function reasonOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** Returns the error for an entity that `cause` has stopped. `frames` lists the calls with the outermost first. */
export function errorAt(
  entity: ScriptInstance,
  cause: unknown,
  frames: readonly Pick<Frame, "routine" | "offset">[],
  isInFlood: boolean,
): ScriptError {
  const skipped = frames.length - 2 * FRAMES_SHOWN_AT_EACH_END;
  const shown = skipped > 1 ? frames.toSpliced(FRAMES_SHOWN_AT_EACH_END, skipped) : frames;
  const calls = shown.toReversed().map(({ routine, offset }) => ({
    name: routine.name,
    file: routine.script.stored.file,
    line: lineAt(routine, offset),
  }));
  const { file, line } = calls[0] ?? { file: entity.program.stored.file, line: 1 };
  const lines = calls.map((call) => `    at ${call.name} (${call.file}${call.line ? `:${call.line}` : ""})`);
  if (skipped > 1) lines.splice(FRAMES_SHOWN_AT_EACH_END, 0, `    ... ${skipped} more`);
  const message = `${file}:${line}: ${reasonOf(cause)}`;
  const stack = [message, ...lines, `  ${entity.id} is stopped`].join("\n");
  const members = { entity: entity.id, file, line, message, stack };
  const thrown = cause instanceof Fault ? cause.cause : cause;
  if (!isInFlood) return scriptError(members, thrown);
  // The constructor of `Error` records JavaScript's calls, which would be most of the time that a flood takes.
  return Object.assign(Object.create(Error.prototype), members, { name: "ScriptError", cause: thrown });
}

export function scriptError(members: Omit<ScriptError, "name">, cause?: unknown): ScriptError {
  return Object.assign(new Error(members.message, cause === undefined ? {} : { cause }), members, {
    name: "ScriptError",
  });
}
