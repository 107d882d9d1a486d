// The run-time state of an entity: its script's variables, the state that it is in, and its suspended handlers.
import type { Entity, ScriptError } from "./api.js";
import type { HeapItem } from "./heap.js";
import type { Machine } from "./machine.js";
import type { HostTask } from "./natives.js";
import type { PendingPair } from "./pairs.js";
import { ScopeDefinition, type Script } from "./program.js";
import { type Frame, Scope } from "./registers.js";
import { EntityBase } from "./values.js";

/**
 * What a suspended handler waits for: a `time`, a `task` that the game will finish, or the next update in which to
 * `poll` a condition. A `ready` handler's wait is over. Saved worlds hold these words.
 */
export type WaitKind = "time" | "poll" | "task" | "ready";

/**
 * A handler that has been suspended. A handler is one run of a function that was started by an update, a change of
 * state, an event or a call through an entity. Until its first wait, it is only frames on the machine's stack.
 */
export class Handler implements HeapItem {
  /** The handler's calls, outermost first, as they were copied off the stack. */
  frames: Frame[] = [];
  wait: WaitKind = "ready";
  /** The time at which a timed wait ends, by which the scheduler's heap of timers is ordered. */
  rank = 0;
  heapIndex = -1;
  task: HostTask | undefined = undefined;
  /** The update in which the handler was last suspended. A wait never ends in the update in which it began. */
  suspendedInTick = -1;
  hasEnded = false;

  constructor(
    readonly entity: ScriptInstance,
    /** How many handlers started before this one, so an older handler has a lower number. */
    readonly startOrder: number,
  ) {}

  /**
   * The scope of the state in whose function the handler began, or undefined if it began at the top level. Leaving that
   * state ends the handler.
   */
  get owningScope(): Scope | undefined {
    const [first] = this.frames;
    return first?.routine.state ? first.scope : undefined;
  }

  get isOnUpdate(): boolean {
    return !!this.owningScope && this.frames[0]?.routine === this.owningScope.definition.onUpdate;
  }
}

/** Entities with no handlers share this array, which saves an update one cache miss for each of them. */
const NO_HANDLERS: readonly Handler[] = [];
const NO_NAMES: readonly string[] = [];
const NO_VARIABLES = new Scope(new ScopeDefinition(""), new Float64Array(0), 0);

/** An entity as the machine knows it. The game gets the same object, typed as `Entity`. */
export class ScriptInstance extends EntityBase implements Entity {
  data: unknown = undefined;
  error: ScriptError | undefined = undefined;
  /** Whether the entity can run code: it exists, no error has stopped it, and it is not a finished quest. */
  isRunning = false;
  /**
   * The entity's script. It is undefined, despite its type, while the entity's id is only reserved and not yet spawned.
   */
  program = undefined as unknown as Script;
  /** The top-level variables. */
  variables = NO_VARIABLES;
  /** The names of the top-level variables that have not been initialised yet. */
  uninitialised: string[] = [];
  /** The current state and its variables, or undefined if the entity has not entered a state. */
  scope: Scope | undefined = undefined;
  /** The state that the entity will enter on its next turn, while it is in none. */
  pendingState: ScopeDefinition | undefined = undefined;
  /** Whether the entity is in the middle of leaving a state, during which the state cannot change again. */
  isExiting = false;
  /**
   * Whether this is a quest that has finished. A finished quest stays in the world, so that its variables can be read.
   */
  isFinished = false;
  /** How many changes of state are in progress, each made during the one before. */
  stateChangeDepth = 0;
  /** The suspended handlers, oldest first. */
  handlers = NO_HANDLERS;
  /** The entity's number in the order of spawning, which is the order of turns in an update. */
  rank = 0;
  heapIndex = -1;
  /** Whether the entity is in the run queue. */
  isAwake = false;
  /** The pairs that the entity has opened and not closed, oldest first, or undefined if there are none. */
  openPairs: Map<string, PendingPair> | undefined = undefined;
  /** The names of the variables that the game has given values, which therefore do not follow their initial values. */
  supplied = NO_NAMES;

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
    return (this.scope?.definition ?? this.pendingState)?.name;
  }

  belongsTo(machine: Machine): boolean {
    return machine === this.#machine;
  }

  send(event: string, args: Record<string, unknown> = {}): unknown {
    this.#machine.catchUp();
    return this.#machine.callFromGame(() => this.#machine.calls.sendFromGame(this, event, args));
  }

  get(name: string): unknown {
    const { marshaller, population } = this.#machine;
    return marshaller.toGame(this.variables.get(population.variableOf(this.program, name)));
  }

  set(name: string, value: unknown): void {
    this.assign(name, value);
    if (!this.supplied.includes(name)) this.supplied = [...this.supplied, name];
  }

  /** Sets a variable as a script would, so that it does not count as supplied by the game. */
  assign(name: string, value: unknown): void {
    this.#machine.catchUp();
    const { marshaller, population, memory } = this.#machine;
    const variable = population.variableOf(this.program, name);
    this.variables.set(variable, memory.noteStore(marshaller.fromGame(value, variable.type, name)));
  }

  destroy(): void {
    this.#machine.callFromGame(() => this.#machine.population.destroy(this));
  }
}
