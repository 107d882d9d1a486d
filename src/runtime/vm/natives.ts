// Calls into the game.

import type { CallSite } from "../format/bytecode/bytecode.js";
import { NOTHING, type Type } from "../format/bytecode/types.js";
import { type Members, setMember } from "../format/data/members.js";
import type { Property, Task } from "./api.js";
import { siteAt } from "./call-frames.js";
import type { Handler, Instance } from "./entity.js";
import type { Library } from "./library.js";
import type { Machine } from "./machine.js";
import { COSTS } from "./meter.js";
import type { Frame, Registers } from "./registers.js";
import { reasonOf } from "./trace.js";
import { Fault } from "./values.js";

type NativeFunction = (self: Instance, args: Members, task?: HostTask) => unknown;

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
      const isGiven = typeof (isProperty ? Object(given).get : given) === "function" && given !== ({} as Members)[name];
      if (!isGiven) missing.add(isProperty ? `${name} (a property, with get)` : name);
    }
    if (missing.size > 0) throw new Error(`the host lacks these natives: ${[...missing].sort().join(", ")}`);
  }

  call(self: Instance, frame: Frame, site: CallSite): void {
    const args = this.argumentsOf(frame, site);
    const result = this.invoke(site.name, self, args);
    if (result instanceof Promise) this.watch(result, self, frame, site);
    this.deliver(frame, site, args, result);
  }

  /** The script has gone on, but a failure must not be lost. */
  private watch(promise: Promise<unknown>, self: Instance, { routine, offset }: Frame, site: CallSite): void {
    const { machine } = this;
    promise.catch((cause) =>
      machine.forGame(() => machine.stop(self, failureOf(site.name, cause), [{ routine, offset }])),
    );
  }

  /** Calls a `Waits` native. It gives the task, unless that was finished at once. */
  begin(self: Instance, frame: Frame, site: CallSite): HostTask | undefined {
    const task = new HostTask(this.machine, self, this.argumentsOf(frame, site));
    try {
      const returned = this.invoke(site.name, self, task.args, task);
      if (returned instanceof Promise) returned.catch((cause) => task.fail(failureOf(site.name, cause)));
    } catch (cause) {
      task.cancel();
      throw cause;
    }
    if (task.early) this.deliver(frame, site, task.args, task.early.value);
    else if (!self.isRunning) task.cancel();
    return task.isOver ? undefined : task;
  }

  deliver(frame: Frame, site: CallSite, args: Members, result: unknown): void {
    const { exchange } = this.machine;
    try {
      for (const { name, type, register, isVariable } of site.arguments)
        if (isVariable) exchange.write(frame, register, type, args[name], name);
      if (site.result.type !== NOTHING)
        exchange.write(frame, site.result.register, site.result.type, result, "its result");
    } catch (cause) {
      throw failureOf(site.name, cause);
    }
  }

  get(self: Instance, name: string, frame: Registers, register: number, type: Type): void {
    try {
      this.machine.exchange.write(frame, register, type, this.property(name).get(self), "its value");
    } catch (cause) {
      throw failureOf(name, cause);
    }
  }

  set(self: Instance, name: string, value: unknown): void {
    const property = this.property(name);
    if (!property.set) throw new Fault(`${name} is read-only`);
    try {
      property.set(self, value);
    } catch (cause) {
      throw failureOf(name, cause);
    }
  }

  private property(name: string): Property<Instance, unknown> {
    return (this.host as Members)[name] as Property<Instance, unknown>;
  }

  private argumentsOf(frame: Frame, site: CallSite): Members {
    const { exchange, meter } = this.machine;
    const args: Members = {};
    meter.spend(COSTS.native);
    for (const { name, type, register } of site.arguments) setMember(args, name, exchange.read(frame, register, type));
    return args;
  }

  private invoke(name: string, self: Instance, args: Members, task?: HostTask): unknown {
    try {
      return ((this.host as Members)[name] as NativeFunction).call(this.host, self, args, task);
    } catch (cause) {
      throw failureOf(name, cause);
    }
  }
}

function failureOf(name: string, cause: unknown): Fault {
  return new Fault(`the native ${name} failed: ${reasonOf(cause)}`, { cause });
}

export class HostTask implements Task<unknown> {
  /** Undefined until the native has returned. */
  handler: Handler | undefined;
  /** What it was finished with before then. */
  early: { readonly value: unknown } | undefined;
  isOver = false;
  readonly #listeners: (() => void)[] = [];
  readonly #machine: Machine;
  readonly #entity: Instance;

  constructor(
    machine: Machine,
    entity: Instance,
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
    if (this.isOver || handler?.isOver) return;
    this.isOver = true;
    if (!handler) this.early = { value };
    else
      this.#guarded(() => {
        const top = handler.frames.at(-1) as Frame;
        this.#machine.natives.deliver(top, siteAt(top), this.args, value);
        this.#machine.handlers.release(handler);
      });
  };

  fail(cause: Fault): void {
    if (!this.isOver) this.#stop(cause);
  }

  cancel(): void {
    if (this.isOver) return;
    this.isOver = true;
    for (const listener of this.#listeners) this.#guarded(listener);
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (cause) {
      this.#stop(cause);
    }
  }

  #stop(cause: unknown): void {
    this.#machine.forGame(() => this.#machine.stop(this.#entity, cause, this.handler?.frames ?? []));
  }
}
