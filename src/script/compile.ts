// The compiler: a syntax tree and its surroundings to bytecode.
import { type Diagnostic, error, isError } from "../diagnostics/diagnostic.js";
import type { Bytecode } from "../runtime/script/bytecode.js";
import { MOST_REGISTERS } from "../runtime/script/verify.js";
import { FileContext, type KeyUse } from "./check/context.js";
import { checkScript } from "./check/script.js";
import { declarationsOf } from "./declarations.js";
import { generateScript } from "./generate/script.js";
import type { Question, Surroundings } from "./surroundings.js";
import type { ScriptFile, Word } from "./syntax/tree.js";

export { declarationsOf } from "./declarations.js";
export { parseScript } from "./syntax/parse.js";

export interface Compiled {
  /** Undefined if it, or something that it uses, has errors. */
  readonly bytecode: Bytecode | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** The caller checks that they exist. */
  readonly keys: readonly KeyUse[];
  /** The splices that put new names in place of former ones. */
  readonly fixes: readonly Word[];
  /** While their answers stay the same, so does the bytecode. */
  readonly questions: readonly Question[];
}

export function compileScript(file: ScriptFile, surroundings: Surroundings): Compiled {
  const diagnostics: Diagnostic[] = [];
  const script = new FileContext(file, surroundings, (diagnostic) => diagnostics.push(diagnostic));
  checkScript(script);
  const isSound = !script.isIncomplete && !diagnostics.some(isError);
  const natives = declarationsOf(file).bindings.flatMap(({ binding: { kind, name, result } }) =>
    kind === "event" ? [] : { name, type: result, isProperty: kind === "property" },
  );
  const bytecode = isSound ? generateScript(script, file.source.file, natives) : undefined;
  const vast = bytecode?.functions.find(({ numberCount, refCount }) => numberCount + refCount > MOST_REGISTERS);
  if (vast)
    diagnostics.push(
      error(
        "too-large",
        file.source.span(file.source.startOfLine(vast.lines[1] as number)),
        `${vast.name} has too many variables`,
      ),
    );
  return {
    bytecode: vast ? undefined : bytecode,
    diagnostics,
    keys: script.keys,
    fixes: script.fixes,
    questions: [...script.asked.values()],
  };
}
