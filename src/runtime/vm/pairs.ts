// Keeps the pairs that each entity has open, and closes those that its script no longer will. A pair is a call of a
// native that has `Until`, the opener, and a later call of the native that undoes it, the closer.
//
// A pair belongs to an entity and not to a handler, since one state may open what the next one closes. It is kept as
// plain data, since the script that opened it may have changed or gone by the time it is closed.

import { type CallSite, lineAt } from "../format/bytecode/bytecode.js";
import { type Members, setMember } from "../format/data/members.js";
import { compareUtf8 } from "../format/data/utf8.js";
import type { ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Site } from "./program.js";
import type { Frame } from "./registers.js";
import type { PairClosing, SavedPair, SavedVariables } from "./save-format.js";
import { restoreValue, saveRegisters } from "./saved-values.js";
import { reasonOf, scriptError } from "./script-error.js";
import { unsetValueOf } from "./values.js";

export interface PendingPair {
  readonly closing: PairClosing;
  /** The `startOrder` of the handler that opened the pair, or undefined if a restore did not keep that handler. */
  readonly openedBy: number | undefined;
  /** Whether the pair has come through a restore or a reload, and so may have been opened by other code. */
  readonly isRestored: boolean;
}

export class Pairs {
  /** The names of the closers of all pairs so far, by which calls of other natives are passed over quickly. */
  private readonly closers = new Set<string>();

  constructor(private readonly machine: Machine) {}

  /** Records that `entity` has called an opener for `target`. Opening what is open already changes nothing. */
  noteOpening(entity: ScriptInstance, target: ScriptInstance, frame: Frame, { name, closer }: Site): void {
    if (!closer) return;
    const closing: PairClosing = {
      opener: name,
      closer: closer.name,
      target: target.id,
      arguments: this.argumentsOf(frame, closer),
      file: frame.routine.script.stored.file,
      line: lineAt(frame.routine, frame.offset),
    };
    this.add(entity, { closing, openedBy: this.machine.runningOrder, isRestored: false });
    // The opener itself may have stopped or destroyed its caller.
    if (!entity.isRunning) this.closeAll(entity);
  }

  /**
   * Records that `entity` calls a native for `target`. A closer closes the pair that has the same arguments, or all of
   * its pairs if none has.
   */
  noteCall(entity: ScriptInstance, target: ScriptInstance, frame: Frame, site: CallSite): void {
    const { openPairs } = entity;
    if (!openPairs || !this.closers.has(site.name)) return;
    const call = { closer: site.name, target: target.id, arguments: this.argumentsOf(frame, site) };
    if (this.forget(entity, keyOf(call))) return;
    for (const [key, { closing }] of openPairs)
      if (closing.closer === call.closer && closing.target === call.target) this.forget(entity, key);
  }

  closeAll(entity: ScriptInstance): void {
    this.close(entity, () => true);
  }

  /**
   * Closes the pairs of an entity that has lost a handler or its state, since the lost code may have been about to. A
   * pair stays open if the handler that opened it is still waiting.
   */
  closeAbandoned(entity: ScriptInstance): void {
    this.close(entity, ({ openedBy }) => !entity.handlers.some(({ startOrder }) => startOrder === openedBy));
  }

  /** Closes the pairs of which the entity's script now calls neither half. */
  closeUnused(entity: ScriptInstance): void {
    const { sites } = entity.program;
    this.close(entity, ({ closing }) => !sites.some(({ name }) => name === closing.opener || name === closing.closer));
  }

  /**
   * Ends the pairs of a quest that has finished. The compiler has checked that the quest calls the closer of each pair
   * that its present code opens, so only restored pairs can need a call.
   */
  closeAtFinish(quest: ScriptInstance): void {
    this.close(quest, ({ isRestored }) => isRestored);
    quest.openPairs = undefined;
  }

  save({ openPairs, handlers }: ScriptInstance): SavedPair[] {
    return Array.from(openPairs?.values() ?? [], ({ closing, openedBy }) => ({
      ...closing,
      handler: handlers.findIndex(({ startOrder }) => startOrder === openedBy),
    }));
  }

  /** Replaces an entity's pairs with saved ones. `startOrders` has the new number of each saved handler. */
  restore(entity: ScriptInstance, saved: readonly SavedPair[], startOrders: readonly (number | undefined)[]): void {
    entity.openPairs = undefined;
    for (const { handler, ...closing } of saved)
      this.add(entity, { closing, openedBy: startOrders[handler], isRestored: true });
  }

  private add(entity: ScriptInstance, pair: PendingPair): void {
    const key = keyOf(pair.closing);
    this.closers.add(pair.closing.closer);
    entity.openPairs ??= new Map();
    if (entity.openPairs.has(key)) return;
    entity.openPairs.set(key, pair);
    this.machine.memory.notePair(key);
  }

  /** Returns whether the pair was open. */
  private forget(entity: ScriptInstance, key: string): boolean {
    const wasOpen = !!entity.openPairs?.delete(key);
    if (entity.openPairs?.size === 0) entity.openPairs = undefined;
    return wasOpen;
  }

  /** Calls the closers of the chosen pairs, innermost first. */
  private close(entity: ScriptInstance, isChosen: (pair: PendingPair) => boolean): void {
    if (!entity.openPairs) return;
    const { meter } = this.machine;
    const budget = meter.startCallee();
    for (const [key, { closing }] of [...entity.openPairs].filter(([, pair]) => isChosen(pair)).reverse()) {
      // A closer may send events, which need steps even if the entity was stopped for having none left.
      meter.startBudget();
      // An earlier closer may have run code that closed this pair.
      if (this.forget(entity, key)) this.callCloser(entity, closing);
    }
    meter.resumeCaller(budget);
  }

  /** Calls a closer. Its failure is reported, and stops neither the entity nor the other closers. */
  private callCloser(entity: ScriptInstance, closing: PairClosing): void {
    const { machine } = this;
    const { opener, closer, target, file, line } = closing;
    const self = target === entity.id ? entity : machine.population.byId.get(target);
    if (!self) return;
    const args: Members = {};
    for (const [name, ...saved] of closing.arguments)
      setMember(args, name, machine.marshaller.toGame(restoreValue(machine, saved) ?? unsetValueOf(saved[0])));
    machine.natives.callUnawaited(closer, self, args, (cause) => {
      const message = `${file}:${line}: the native ${closer} failed to undo ${opener}: ${reasonOf(cause)}`;
      machine.report(scriptError({ entity: entity.id, file, line, message, stack: message }, cause));
    });
  }

  private argumentsOf(frame: Frame, site: CallSite): SavedVariables {
    return saveRegisters(this.machine, frame, site.arguments).toSorted(([a], [b]) => compareUtf8(a, b));
  }
}

/** Returns a text that is the same for two calls of one closer with the same target and arguments. */
function keyOf(call: Pick<PairClosing, "closer" | "target" | "arguments">): string {
  return JSON.stringify([call.closer, call.target, call.arguments.map(([, , value]) => value)]);
}
