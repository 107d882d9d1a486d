// Calls natives, which are the functions and properties that the game gives to scripts in its `host` object. Whatever a
// native throws becomes a `Fault`, so it stops one entity and not the game.

import type { CallSite } from "../format/bytecode/bytecode.js";
import { NOTHING, type Type } from "../format/bytecode/types.js";
import { type Members, setMember } from "../format/data/members.js";
import type { Property, Task } from "./api.js";
import { callSiteAt } from "./call-frames.js";
import type { Handler, ScriptInstance } from "./entity.js";
import type { Library } from "./library.js";
import type { Machine } from "./machine.js";
import { STEP_COSTS } from "./meter.js";
import type { Site } from "./program.js";
import type { Frame, Registers } from "./registers.js";
import { reasonOf } from "./script-error.js";
import { Fault } from "./values.js";

type NativeFunction = (self: ScriptInstance, args: Members, task?: HostTask) => unknown;

export class Natives {
  constructor(
    private readonly machine: Machine,
    private readonly host: object,
  ) {}

  /** Throws an error that names every native that the scripts declare and the host lacks. */
  check({ scripts }: Library): void {
    const missing = new Set<string>();
    for (const { name, isProperty } of [...scripts.values()].flatMap(({ stored }) => stored.natives)) {
      const given = (this.host as Members)[name];
      // A method that every object inherits, such as `toString`, does not count as a native.
      const isGiven = typeof (isProperty ? Object(given).get : given) === "function" && given !== ({} as Members)[name];
      if (!isGiven) missing.add(isProperty ? `${name} (a property, with get)` : name);
    }
    if (missing.size > 0) throw new Error(`the host lacks these natives: ${[...missing].sort().join(", ")}`);
  }

  /** Calls a native function that does not wait, for `self`. `caller` is the running entity. */
  call(caller: ScriptInstance, self: ScriptInstance, frame: Frame, site: Site): void {
    const args = this.argumentsOf(frame, site);
    if (caller.openPairs) this.machine.pairs.noteCall(caller, self, frame, site);
    const result = this.invoke(site.name, self, args);
    if (site.closer) this.machine.pairs.noteOpening(caller, self, frame, site);
    if (result instanceof Promise) this.stopOnRejection(result, self, frame, site);
    if (site.hasOutputs) this.storeResults(frame, site, args, result);
    if (site.closer) this.chargeForPairs(caller);
  }

  /** Checks the world's limits after an opener, since one handler can open pairs without end. */
  chargeForPairs({ openPairs }: ScriptInstance): void {
    this.machine.meter.spendOnUpkeep(openPairs?.size ?? 0);
    this.machine.memory.check();
  }

  /**
   * Stops the entity if the promise from an `async` native rejects. The script does not wait for such a promise, so the
   * failure would otherwise be lost.
   */
  private stopOnRejection(
    promise: Promise<unknown>,
    self: ScriptInstance,
    { routine, offset }: Frame,
    site: CallSite,
  ): void {
    const { machine } = this;
    promise.catch((cause) =>
      machine.callFromGame(() => machine.stop(self, nativeFault(site.name, cause), [{ routine, offset }])),
    );
  }

  /**
   * Calls a `Waits` native. Returns the task to wait for, or undefined if the task ended before the native returned.
   * `isRepeat` marks the call by which a restore gets a new task, which opens and closes no pair a second time.
   */
  callWithTask(self: ScriptInstance, frame: Frame, site: Site, isRepeat = false): HostTask | undefined {
    const { pairs } = this.machine;
    const task = new HostTask(this.machine, self, this.argumentsOf(frame, site));
    if (!isRepeat) pairs.noteCall(self, self, frame, site);
    try {
      const returned = this.invoke(site.name, self, task.args, task);
      if (returned instanceof Promise) returned.catch((cause) => task.fail(nativeFault(site.name, cause)));
    } catch (cause) {
      task.cancel();
      throw cause;
    }
    if (!self.isRunning) task.cancel();
    if (!isRepeat) pairs.noteOpening(self, self, frame, site);
    if (task.immediateResult) this.storeResults(frame, site, task.args, task.immediateResult.value);
    return task.hasEnded ? undefined : task;
  }

  /**
   * Calls a native from outside any handler, if the host still has it. The native gets a task in case it `Waits`, but
   * nothing waits for that task or cancels it.
   */
  callUnawaited(name: string, self: ScriptInstance, args: Members, onFailure: (cause: unknown) => void): void {
    const native = (this.host as Members)[name] as NativeFunction | undefined;
    try {
      const returned = native?.call(this.host, self, args, new HostTask(this.machine, self, args));
      if (returned instanceof Promise) returned.catch(onFailure);
    } catch (cause) {
      onFailure(cause);
    }
  }

  /**
   * Stores a native's result in the frame, and reads back from `args` the arguments that the native may have changed.
   */
  storeResults(frame: Frame, site: CallSite, args: Members, result: unknown): void {
    const { marshaller } = this.machine;
    try {
      for (const { name, type, register, isVariable } of site.arguments)
        if (isVariable) marshaller.writeFromGame(frame, register, type, args[name], name);
      if (site.result.type !== NOTHING)
        marshaller.writeFromGame(frame, site.result.register, site.result.type, result, "its result");
    } catch (cause) {
      throw nativeFault(site.name, cause);
    }
  }

  /** Reads a native property into a register. */
  get(self: ScriptInstance, name: string, frame: Registers, register: number, type: Type): void {
    try {
      this.machine.marshaller.writeFromGame(frame, register, type, this.property(name).get(self), "its value");
    } catch (cause) {
      throw nativeFault(name, cause);
    }
  }

  set(self: ScriptInstance, name: string, value: unknown): void {
    const property = this.property(name);
    if (!property.set) throw new Fault(`${name} is read-only`);
    try {
      property.set(self, value);
    } catch (cause) {
      throw nativeFault(name, cause);
    }
  }

  private property(name: string): Property<ScriptInstance, unknown> {
    return (this.host as Members)[name] as Property<ScriptInstance, unknown>;
  }

  private argumentsOf(frame: Frame, site: CallSite): Members {
    const { marshaller, meter } = this.machine;
    const args: Members = {};
    meter.spend(STEP_COSTS.native);
    for (const { name, type, register } of site.arguments)
      setMember(args, name, marshaller.readToGame(frame, register, type));
    return args;
  }

  private invoke(name: string, self: ScriptInstance, args: Members, task?: HostTask): unknown {
    try {
      return ((this.host as Members)[name] as NativeFunction).call(this.host, self, args, task);
    } catch (cause) {
      throw nativeFault(name, cause);
    }
  }
}

function nativeFault(name: string, cause: unknown): Fault {
  return new Fault(`the native ${name} failed: ${reasonOf(cause)}`, { cause });
}

/** The task that a `Waits` native is given, with which the game ends the script's wait. */
export class HostTask implements Task<unknown> {
  /**
   * The handler that waits for this task. It is undefined until the native has returned and the handler is suspended.
   */
  handler: Handler | undefined;
  /** The result, if the game finished the task before the native returned. */
  immediateResult: { readonly value: unknown } | undefined;
  hasEnded = false;
  readonly #listeners: (() => void)[] = [];
  readonly #machine: Machine;
  readonly #entity: ScriptInstance;

  constructor(
    machine: Machine,
    entity: ScriptInstance,
    readonly args: Members,
  ) {
    this.#machine = machine;
    this.#entity = entity;
  }

  get onCancel(): (listener: () => void) => void {
    return (listener) => void this.#listeners.push(listener);
  }

  set onCancel(listener: () => void) {
    this.#listeners.push(listener);
  }

  readonly finish = (value?: unknown): void => {
    const { handler } = this;
    if (this.hasEnded || handler?.hasEnded) return;
    this.hasEnded = true;
    if (!handler) this.immediateResult = { value };
    else
      this.#stopOnThrow(() => {
        const top = handler.frames.at(-1) as Frame;
        this.#machine.natives.storeResults(top, callSiteAt(top), this.args, value);
        this.#machine.memory.noteWait(handler);
        this.#machine.scheduler.markReady(handler);
      });
  };

  fail(cause: Fault): void {
    if (!this.hasEnded) this.#stop(cause);
  }

  cancel(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const listener of this.#listeners) this.#stopOnThrow(listener);
  }

  #stopOnThrow(work: () => void): void {
    try {
      work();
    } catch (cause) {
      this.#stop(cause);
    }
  }

  #stop(cause: unknown): void {
    this.#machine.callFromGame(() => this.#machine.stop(this.#entity, cause, this.handler?.frames ?? []));
  }
}
