// Puts the failure of a processor's run into words that name the processor and the file.
import { type Diagnostic, error, note } from "../../../diagnostics/diagnostic.js";
import { count } from "../../../diagnostics/phrases.js";
import { whereThrown } from "../../../repo/plugins/plugin.js";
import { toError } from "../../../repo/plugins/thread/messages.js";
import type { Job } from "./jobs.js";
import type { RunOutcome } from "./messages.js";
import { whereSyntaxError } from "./syntax-error.js";

type Failed = Exclude<RunOutcome, { kind: "done" }>;

export function jobError({ processor, inputs }: Job, outcome: Failed, root: string): Diagnostic {
  const { name, file, timeout, range } = processor;
  const first = inputs[0]?.[0] as string;
  const others = inputs.length > 1 ? ` and ${count(inputs.length - 1, "other file")}` : "";
  const failed = `the processor "${name}" (${file}) failed on ${first}${others}`;
  if (outcome.kind === "changed") return error("plugin", first, `${failed}: ${outcome.path} keeps changing`);
  if (outcome.kind === "timed-out") {
    const hint = note(range(), 'if it needs longer, give it a "timeout" in seconds');
    return error("plugin", first, `${failed}: it did not finish in ${count(timeout, "second")}`, hint);
  }
  const reason = outcome.thrown.message.replaceAll(`${root}/`, "").replace(/ imported from .*processor-host\.cjs/, "");
  const hint = whereThrown(toError(outcome.thrown), root, file);
  if (outcome.kind !== "unloadable") return error("plugin", first, `${failed}: ${reason}`, hint);
  const { name: kind, message } = outcome.thrown;
  const place = hint ?? (kind === "SyntaxError" ? whereSyntaxError(message, processor.code.files, root) : undefined);
  return error("plugin", range(), `the processor "${name}" (${file}) cannot be loaded: ${reason}`, place);
}
