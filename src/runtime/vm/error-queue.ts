// Holds script errors until they can be reported, and sums up those that one line of a script raises over and over.
import type { ScriptError } from "./api.js";
import { scriptError } from "./script-error.js";

/** A line's first errors are reported one by one, up to this many, and so are its first this many messages. */
const ERRORS_PER_LINE = 10;
const FLOOD = 1000;

interface LineErrors {
  count: number;
  readonly messages: Set<string>;
  /** The first error that was held back, which stands for all of them. */
  firstHeld?: ScriptError;
  heldCount: number;
}

export class ErrorQueue {
  private readonly ready: ScriptError[] = [];
  private readonly byLine = new Map<string, LineErrors>();
  private count = 0;

  /** Whether so many errors have come since the last report that the time to make each one matters. */
  get isFlooded(): boolean {
    return this.count > FLOOD;
  }

  add(error: ScriptError): void {
    const key = `${error.file}:${error.line}`;
    const line = this.byLine.get(key) ?? { count: 0, messages: new Set(), heldCount: 0 };
    this.byLine.set(key, line);
    line.count += 1;
    this.count += 1;
    const isNewMessage = line.messages.size < ERRORS_PER_LINE && !line.messages.has(error.message);
    if (isNewMessage) line.messages.add(error.message);
    if (isNewMessage || line.count <= ERRORS_PER_LINE) {
      this.ready.push(error);
    } else {
      line.firstHeld ??= error;
      line.heldCount += 1;
    }
  }

  /** Reports the errors so far. If `report` throws, the rest stay for the next time. */
  flush(report: (error: ScriptError) => void): void {
    if (this.ready.length === 0) return;
    for (const { firstHeld, heldCount } of this.byLine.values())
      if (firstHeld) this.ready.push(heldCount > 1 ? summaryOf(firstHeld, heldCount - 1) : firstHeld);
    this.byLine.clear();
    this.count = 0;
    for (let error = this.ready.shift(); error; error = this.ready.shift()) report(error);
  }
}

function summaryOf({ entity, file, line, message, stack = message, cause }: ScriptError, others: number): ScriptError {
  const summary = `${message} (and ${others} more at this line)`;
  return scriptError({ entity, file, line, message: summary, stack: summary + stack.slice(message.length) }, cause);
}
