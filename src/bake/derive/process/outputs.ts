// Takes the outputs that one run of a processor emits, and checks what the run returns. Each method throws a
// `TypeError` that says what the processor did wrong.
import { posix } from "node:path";
import { count, quote } from "../../../diagnostics/phrases.js";
import { digestOf } from "../../../files/digest.js";
import { Staging } from "../../../files/staging.js";
import { isMembers } from "../../../runtime/format/data/members.js";
import type { StoredFile } from "../../../runtime/format/manifest.js";
import { hashedPathOfCopy } from "../../hashed-path.js";
import type { RunResult } from "./messages.js";

/** Loaders in every language can read data of this depth. The limit also ends the walk of data that holds itself. */
const MAX_DATA_DEPTH = 64;

/** Returns the name by which a game asks for an output, which is also its name in the build's `files/` folder. */
export function nameOfOutput({ file }: Pick<StoredFile, "file">): string {
  return posix.basename(file);
}

export class RunOutputs {
  private readonly outputs: StoredFile[] = [];
  /** The outputs' indexes, by the names that `emit` was given and by those that it gave. */
  private readonly indexes = new Map<string, Set<number>>();

  constructor(private readonly store: string | undefined) {}

  emit(name: unknown, content: unknown): string {
    if (typeof name !== "string" || name === "") throw new TypeError(`it gave emit ${describe(name)} for a name`);
    if (/^([/\\]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i.test(name))
      throw new TypeError(`it emitted ${quote(name)}, and an output's name cannot leave the build`);
    if (typeof content !== "string" && !(content instanceof Uint8Array))
      throw new TypeError(`it gave emit ${describe(content)} for the bytes of ${quote(name)}`);
    const sha256 = digestOf(content);
    // Two names that differ only in case would be one file on Windows and macOS.
    const file = hashedPathOfCopy(name.replaceAll("\\", "/").toLowerCase(), sha256);
    const given = nameOfOutput({ file });
    const [index = this.outputs.length] = this.indexes.get(given) ?? [];
    if (this.store !== undefined) {
      const staging = new Staging(this.store);
      staging.write(sha256, content);
      staging.commit();
    }
    this.outputs[index] = { file, size: Buffer.byteLength(content), sha256 };
    for (const each of [name, given]) this.indexes.set(each, (this.indexes.get(each) ?? new Set<number>()).add(index));
    return given;
  }

  /** Returns the run's result, from what the processor returned for the files at `paths`. */
  finish(given: unknown, paths: readonly string[]): Omit<RunResult, "diagnostics"> {
    // The result for a single file needs no list around it.
    const returned = paths.length === 1 && isPlainObject(given) ? [given] : given;
    if (!Array.isArray(returned))
      throw new TypeError(`it returned ${describe(returned)}, in place of a list with { file, data } for each file`);
    if (returned.length !== paths.length)
      throw new TypeError(`it returned ${count(returned.length, "result")} for ${count(paths.length, "file")}`);
    return { outputs: this.outputs, inputs: paths.map((path, i) => this.resultFor(path, returned[i])) };
  }

  private resultFor(path: string, given: unknown): RunResult["inputs"][number] {
    const fail = (what: string): never => {
      throw new TypeError(`its result for ${path} ${what}`);
    };
    if (given instanceof Promise || !isMembers(given)) return fail(`is ${describe(given)}, in place of { file, data }`);
    const { file, data, ...others } = given;
    for (const name of Object.keys(others)) fail(`has ${quote(name)}, which belongs in "data"`);
    if (typeof file !== "string") return fail(`has ${describe(file)} as its "file", in place of a name from emit`);
    const [output, second] = this.indexes.get(file) ?? [];
    if (output === undefined) return fail(`names ${quote(file)}, which it did not emit`);
    if (second !== undefined) fail(`names ${quote(file)}, which it emitted twice; use the name that emit gives`);
    if (data !== undefined) assertJson(data, "data", 0, fail);
    return { output, data };
  }
}

/** Refuses all that JSON would silently change or drop, apart from a member that is undefined. */
function assertJson(value: unknown, path: string, depth: number, fail: (what: string) => never): void {
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
  if (!Array.isArray(value) && !isPlainObject(value)) fail(`has ${describe(value)} at ${path}, which is no JSON`);
  if (depth === MAX_DATA_DEPTH) fail(`has data that holds itself, or is nested more than ${MAX_DATA_DEPTH} deep`);
  if (Array.isArray(value)) for (const [i, item] of value.entries()) assertJson(item, `${path}[${i}]`, depth + 1, fail);
  else {
    for (const [name, member] of Object.entries(value as object))
      if (member !== undefined) assertJson(member, `${path}.${name}`, depth + 1, fail);
  }
}

function isPlainObject(value: unknown): boolean {
  return isMembers(value) && [null, Object.prototype].includes(Object.getPrototypeOf(value));
}

function describe(value: unknown): string {
  if (["function", "bigint", "symbol"].includes(typeof value)) return `a ${typeof value}`;
  const isInstance = typeof value === "object" && value !== null && !Array.isArray(value) && !isPlainObject(value);
  return isInstance ? `an instance of ${value.constructor?.name}` : quote(value);
}
