// An entity: a script's variables, its state and its suspended handlers.
import type { Entity, ScriptError } from "./api.js";
import type { Ranked } from "./heap.js";
import type { Machine } from "./machine.js";
import type { HostTask } from "./natives.js";
import { Level, type Script } from "./program.js";
import { type Frame, Scope } from "./registers.js";
import { Actor } from "./values.js";

/** `ready` is a wait that is over, and `poll` one whose condition is tested in every update. */
export type Wait = "time" | "poll" | "task" | "ready";

export class Handler implements Ranked {
  frames: Frame[] = [];
  wait: Wait = "ready";
  /** The time at which a timed wait ends. */
  rank = 0;
  position = -1;
  task: HostTask | undefined = undefined;
  /** The update in which it was suspended, and in which it therefore does not go on. */
  since = -1;
  isOver = false;

  /** `age` grows with each handler that starts. */
  constructor(
    readonly entity: Instance,
    readonly age: number,
  ) {}

  /** The entry into a state with which it ends. */
  get owner(): Scope | undefined {
    const [first] = this.frames;
    return first?.routine.state ? first.scope : undefined;
  }

  get isUpdate(): boolean {
    return !!this.owner && this.frames[0]?.routine === this.owner.level.onUpdate;
  }
}

/** One for all, which spares an update a trip to memory for each entity. */
const NO_HANDLERS: readonly Handler[] = [];
const NO_VARIABLES = new Scope(new Level(""), new Float64Array(0), 0);

export class Instance extends Actor implements Entity {
  data: unknown = undefined;
  error: ScriptError | undefined = undefined;
  /** It exists, and no error has stopped it. */
  isRunning = false;
  /** Undefined only while it is known by its id alone. */
  program = undefined as unknown as Script;
  variables = NO_VARIABLES;
  /** The variables whose initialisers have not run. */
  uninitialised: string[] = [];
  scope: Scope | undefined = undefined;
  /** The state that it is about to enter, when it is in none. */
  entry: Level | undefined = undefined;
  isExiting = false;
  /** Of a quest. It stays in the world, so that its variables can be read. */
  isFinished = false;
  stateChanges = 0;
  /** The oldest first. */
  handlers = NO_HANDLERS;
  /** Its place in the order of spawning. */
  rank = 0;
  position = -1;
  isAwake = false;

  readonly #machine: Machine;

  constructor(
    machine: Machine,
    readonly id: string,
  ) {
    super();
    this.#machine = machine;
  }

  get script(): string {
    return this.program.key;
  }

  get state(): string | undefined {
    return (this.scope?.level ?? this.entry)?.name;
  }

  isOf(machine: Machine): boolean {
    return machine === this.#machine;
  }

  send(event: string, args: Record<string, unknown> = {}): unknown {
    return this.#machine.forGame(() => this.#machine.calls.fromGame(this, event, args));
  }

  get(name: string): unknown {
    const { exchange, population } = this.#machine;
    return exchange.toGame(this.variables.get(population.variableOf(this.program, name)));
  }

  set(name: string, value: unknown): void {
    const { exchange, population } = this.#machine;
    const variable = population.variableOf(this.program, name);
    this.variables.set(variable, exchange.fromGame(value, variable.type, name));
  }

  destroy(): void {
    this.#machine.forGame(() => this.#machine.population.destroy(this));
  }
}
