// Enforces the limit on what a world's scripts hold. Sizes come from the rules in docs/worlds.md and not from the
// engine, so every runtime stops the same entities.
//
// Counting everything after each handler would be slow. So each store adds to an estimate that is never too low, and
// the world is counted only when the estimate passes the limit.
import { widthOf } from "../format/bytecode/types.js";
import type { Handler, ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Frame, Scope } from "./registers.js";
import { BYTES, bytesOf, Fault, List, unsetValueOf, type Value } from "./values.js";

/** A world that passes its limit is cut down to this part of it, so that it does not pass it again at once. */
const PART_KEPT = 3 / 4;

/** Returns what a list adds to a count, which depends on who else holds it. */
type ListBytes = (list: List) => number;

export class Memory {
  private estimate = 0;
  /** How many times the world has been counted. A list that bears this number is in the estimate already. */
  private countNumber = 1;
  private isFreeing = false;

  constructor(private readonly machine: Machine) {}

  /** Records that a variable now holds `value` in place of `old`, and returns `value`. */
  noteStore(value: Value, old: Value = null): Value {
    if (typeof value === "string") this.estimate += bytesOf(value);
    else if (value instanceof List) this.estimate += this.uncountedBytes(value);
    if (typeof old === "string") this.estimate -= bytesOf(old);
    return value;
  }

  /** Records a handler that has been suspended, or that has been given the result of its task. */
  noteWait(handler: Handler): void {
    this.estimate += handlerBytes(handler, this.uncountedBytes);
    for (const { scope } of handler.frames)
      if (scope && scope !== handler.entity.scope) this.estimate += valueBytes(scope.refs, this.uncountedBytes);
  }

  noteResume(handler: Handler): void {
    this.estimate -= handlerBytes(handler, () => 0);
  }

  notePair(key: string): void {
    this.estimate += pairBytes(key);
  }

  /** Makes the next check count the world, after a change that was not recorded. */
  forgetEstimate(): void {
    this.estimate = Number.POSITIVE_INFINITY;
  }

  /** Stops the entities that hold the most, if the world holds more than its limit. */
  check(): void {
    if (this.estimate > this.machine.meter.limits.worldMemory && !this.isFreeing) this.enforce();
  }

  private enforce(): void {
    const { worldMemory } = this.machine.meter.limits;
    // Stopping an entity calls the game, which may run handlers, and each of those ends with a check.
    this.isFreeing = true;
    try {
      while (this.count() > worldMemory) this.free(this.estimate - worldMemory * PART_KEPT);
    } finally {
      this.isFreeing = false;
    }
  }

  private count(): number {
    this.countNumber += 1;
    this.estimate = 0;
    for (const entity of this.machine.population.byId.values())
      this.estimate += entityBytes(entity, this.uncountedBytes);
    return this.estimate;
  }

  private readonly uncountedBytes = (list: List): number => {
    const counted = list.countNumber === this.countNumber ? list.countedBytes : 0;
    list.countNumber = this.countNumber;
    list.countedBytes = list.bytes;
    return list.bytes - counted;
  };

  /** Stops entities of the script that holds the most, largest first, until they have given up `excess` bytes. */
  private free(excess: number): void {
    const { machine } = this;
    const fault = new Fault(
      `scripts hold more than ${machine.meter.limits.worldMemory} bytes, and this one holds the most`,
    );
    let freed = 0;
    for (const { entity, bytes } of holdersOfLargestScript([...machine.population.byId.values()])) {
      if (freed >= excess || bytes === 0) return;
      freed += bytes;
      if (entity.isRunning) machine.stop(entity, fault, machine.framesOf(entity));
      emptyVariables(entity.variables);
      if (entity.scope) emptyVariables(entity.scope);
    }
  }
}

/** Returns the entities of the script that holds the most, largest first. A list's holders share its size equally. */
function holdersOfLargestScript(entities: readonly ScriptInstance[]): { entity: ScriptInstance; bytes: number }[] {
  const holders = new Map<List, number>();
  const countHolder = (list: List) => {
    holders.set(list, (holders.get(list) ?? 0) + 1);
    return 0;
  };
  for (const entity of entities) entityBytes(entity, countHolder);
  const share = (list: List) => Math.ceil(list.bytes / (holders.get(list) as number));
  const sized = entities.map((entity) => ({ entity, bytes: entityBytes(entity, share) }));
  const byScript = new Map<string, number>();
  for (const { entity, bytes } of sized) byScript.set(entity.script, (byScript.get(entity.script) ?? 0) + bytes);
  const [largest] = [...byScript].reduce((most, each) => (each[1] > most[1] ? each : most));
  return sized
    .filter(({ entity }) => entity.script === largest)
    .sort((a, b) => b.bytes - a.bytes || b.entity.rank - a.entity.rank);
}

function entityBytes(entity: ScriptInstance, listBytes: ListBytes): number {
  const { variables, scope, handlers, openPairs } = entity;
  let bytes = valueBytes(variables.refs, listBytes) + (scope ? valueBytes(scope.refs, listBytes) : 0);
  // An entity that is being stopped may still have handlers and pairs, but is about to lose them.
  if (!entity.isRunning) return bytes;
  let leftScopes: Set<Scope> | undefined;
  for (const handler of handlers) {
    bytes += handlerBytes(handler, listBytes);
    for (const frame of handler.frames) {
      if (!frame.scope || frame.scope === scope) continue;
      leftScopes ??= new Set();
      leftScopes.add(frame.scope);
    }
  }
  for (const { refs } of leftScopes ?? []) bytes += valueBytes(refs, listBytes);
  for (const key of openPairs?.keys() ?? []) bytes += pairBytes(key);
  return bytes;
}

/** A handler's frames share one array of references, which holds only the values that are still needed. */
function handlerBytes({ frames }: Handler, listBytes: ListBytes): number {
  let bytes = BYTES.handler + valueBytes((frames[0] as Frame).refs, listBytes);
  for (const { routine } of frames) bytes += BYTES.call + BYTES.item * (routine.numberCount + routine.refCount);
  return bytes;
}

function valueBytes(values: readonly Value[], listBytes: ListBytes): number {
  let bytes = 0;
  for (const value of values) {
    if (typeof value === "string") bytes += bytesOf(value);
    else if (value instanceof List) bytes += listBytes(value);
  }
  return bytes;
}

function pairBytes(key: string): number {
  return BYTES.pair + bytesOf(key);
}

function emptyVariables(scope: Scope): void {
  for (const variable of scope.definition.variables.values()) {
    const value = widthOf(variable.type) === 0 && scope.get(variable);
    if (typeof value === "string" || value instanceof List) scope.set(variable, unsetValueOf(variable.type));
  }
}
