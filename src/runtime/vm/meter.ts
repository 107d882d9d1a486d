// Enforces the limits that keep a script from hanging the game. docs/worlds.md states the rules, and memory.ts enforces
// the one on a world's memory.
import type { Limits } from "./api.js";
import { limitsFrom } from "./limits.js";
import { Fault, type List, textOf, type Value } from "./values.js";

/** How many steps each slow operation costs. A call, or one pass of a loop, costs one. */
export const STEP_COSTS = { handler: 10, native: 10, print: 100, message: 100, spawn: 100 } as const;
/** Work on a list or a text costs one step for this many items or characters. */
const ITEMS_PER_STEP = 16;
/**
 * An entity gets its steps in blocks of this size, and only those after the first come from the world. So an ordinary
 * turn needs no bookkeeping, and goes on even when others have used up the world's steps.
 */
const BLOCK_STEPS = 1000;
/** Upkeep of no more steps than this is not counted, so an ordinary wait needs nothing from the world either. */
const FREE_UPKEEP = 32;

/** The steps that a script has taken from the world, by the script's key. */
export type ScriptSteps = readonly (readonly [script: string, steps: number])[];

/** The budget of an entity that is calling another. */
export interface CallerBudget {
  readonly stepsLeft: number;
  readonly reserve: number;
  readonly worldTaken: number;
}

export class Meter {
  readonly limits: Required<Limits>;
  /** How many steps the running entity has left in its block. */
  stepsLeft = 0;
  /** How many more steps `limits.steps` allows the running entity after its block. */
  private reserve = 0;
  private readonly firstBlock: number;
  private worldTaken = 0;
  private readonly takenByScript = new Map<string, number>();
  /** The scripts of which an entity has run out of steps since the last update. */
  private readonly runaways = new Set<string>();
  private readonly faults = new Map<string, Fault>();

  constructor(
    given: Partial<Limits> | undefined,
    /** Returns the key of the running entity's script, or undefined while only the game is running. */
    private readonly runningScript: () => string | undefined,
  ) {
    this.limits = limitsFrom(given);
    this.firstBlock = Math.min(this.limits.steps, BLOCK_STEPS);
  }

  /**
   * Renews the world's steps after a call from the game. A runaway script does not get its part back, or a game that
   * spawns its entities one by one would wait for each of them to run out.
   */
  endCall(): void {
    if (this.worldTaken === 0) return;
    this.worldTaken = 0;
    for (const script of this.takenByScript.keys()) if (!this.runaways.has(script)) this.takenByScript.delete(script);
  }

  /** The steps that runaway scripts have not got back, which a save must hold. */
  get runawaySteps(): ScriptSteps {
    return [...this.takenByScript].filter(([script]) => this.runaways.has(script));
  }

  set runawaySteps(steps: ScriptSteps) {
    this.runaways.clear();
    this.takenByScript.clear();
    for (const [script, taken] of steps) {
      this.runaways.add(script);
      this.takenByScript.set(script, taken);
    }
  }

  /** Gives the entity that runs next a fresh budget of `limits.steps`. */
  startBudget(): void {
    this.stepsLeft = this.firstBlock;
    this.reserve = this.limits.steps - this.firstBlock;
  }

  /** Starts a budget for an entity that another calls, and returns the caller's. */
  startCallee(): CallerBudget {
    const caller = { stepsLeft: this.stepsLeft, reserve: this.reserve, worldTaken: this.worldTaken };
    this.startBudget();
    return caller;
  }

  /** Goes back to the caller's budget, which pays nothing for the callee. */
  resumeCaller(caller: CallerBudget): void {
    this.stepsLeft = caller.stepsLeft;
    this.reserve = caller.reserve;
  }

  /**
   * Goes back to the caller's budget, which pays for the callee. Steps that came from the world do not come out of the
   * caller's block, or the world would count them twice. For a callee that `isStopped`, they are not paid at all.
   */
  chargeCaller(caller: CallerBudget, isStopped: boolean): void {
    const used = this.limits.steps - this.reserve - this.stepsLeft;
    const fromWorld = Math.min(used, this.worldTaken - caller.worldTaken) | 0;
    const reserve = caller.reserve - (isStopped ? 0 : fromWorld);
    this.stepsLeft = caller.stepsLeft - (used - fromWorld) + Math.min(reserve, 0);
    this.reserve = Math.max(reserve, 0);
  }

  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) this.refill();
  }

  /** Work that comes to no step is never at fault, so runtimes agree even if they share small values differently. */
  spendOnItems(items: number): void {
    if (items >= ITEMS_PER_STEP) this.spend((items / ITEMS_PER_STEP) | 0);
  }

  /** Takes blocks from the world until `stepsLeft` is no longer negative, and faults if a limit forbids that. */
  refill(): void {
    if (this.stepsLeft + this.reserve < 0)
      throw this.runawayFault(`this takes more than ${this.limits.steps} steps in one update`);
    const steps = Math.min(Math.ceil(-this.stepsLeft / BLOCK_STEPS) * BLOCK_STEPS, this.reserve) | 0;
    this.takeOrFault(steps);
    this.stepsLeft += steps;
    this.reserve -= steps;
  }

  /**
   * Makes the world pay for copying a waiting handler's `calls`, and for keeping an entity's handlers or pairs, its
   * `items`, in order. `limits.steps` does not count this work.
   */
  spendOnUpkeep(items: number, calls = 0): void {
    const steps = calls + ((items / ITEMS_PER_STEP) | 0);
    if (steps > FREE_UPKEEP) this.takeOrFault(steps);
  }

  /** Takes a block from the world for a script, and returns whether there was one. */
  takeBlock(script: string): boolean {
    return this.take(script, BLOCK_STEPS);
  }

  /** Returns the value as text, and faults if the text is longer than the limit. */
  checkedText(value: Value): string {
    const { textLength } = this.limits;
    const text = typeof value === "string" ? value : textOf(value, textLength);
    if (text.length > textLength) throw new Fault(`this text is longer than ${textLength} characters`);
    return text;
  }

  /** Returns the list, and faults if `growth` more items would make it larger than the limit. */
  checkedList(list: List, growth = 0): List {
    const { listLength } = this.limits;
    if (list.size + growth > listLength) throw new Fault(`this list has more than ${listLength} items`);
    return list;
  }

  /** Returns the same fault for the same message, since a limit can stop thousands and an `Error` is slow to make. */
  limitFault(message: string): Fault {
    const fault = this.faults.get(message) ?? new Fault(message);
    this.faults.set(message, fault);
    return fault;
  }

  /** One script may take only half of the world's steps, so that a runaway leaves the other half to the rest. */
  private take(script: string, steps: number): boolean {
    const { worldSteps } = this.limits;
    const taken = (this.takenByScript.get(script) ?? 0) + steps;
    if (taken > worldSteps / 2 || this.worldTaken + steps > worldSteps) return false;
    this.takenByScript.set(script, taken);
    this.worldTaken += steps;
    return true;
  }

  private takeOrFault(steps: number): void {
    const script = this.runningScript();
    if (script === undefined || this.take(script, steps)) return;
    const { worldSteps } = this.limits;
    throw this.runawayFault(
      this.worldTaken + steps > worldSteps
        ? `all scripts together take more than ${worldSteps} steps in one update`
        : `the entities of ${script} together take more than ${Math.floor(worldSteps / 2)} steps in one update`,
    );
  }

  private runawayFault(reason: string): Fault {
    const script = this.runningScript();
    if (script !== undefined) this.runaways.add(script);
    return this.limitFault(`${reason}; does a loop never end?`);
  }
}
