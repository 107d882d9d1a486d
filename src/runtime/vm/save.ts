// Takes a snapshot of a world as plain data, for a save or a reload. restore.ts does the reverse.

import type { SuspendPoint, TypedRegister } from "../format/bytecode/bytecode.js";
import type { Handler, ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Frame, Registers, Scope } from "./registers.js";
import type { SavedEntity, SavedFrame, SavedHandler, WorldSnapshot } from "./save-format.js";
import { saveNumber, saveRegisters } from "./saved-values.js";
import { isTruthy } from "./values.js";

export function snapshotOf(machine: Machine): WorldSnapshot {
  const { scheduler, random, population, quests } = machine;
  const { runawaySteps } = machine.meter;
  return {
    time: scheduler.time,
    deltaTime: scheduler.deltaTime,
    random: [...random.state],
    spawned: population.spawnCount,
    entities: [
      ...Array.from(population.byId.values(), (entity) => saveEntity(machine, entity)),
      ...quests.finishedButUnloaded.values(),
    ],
    ...(runawaySteps.length > 0 && { runawaySteps }),
  };
}

function saveEntity(machine: Machine, entity: ScriptInstance): SavedEntity {
  const saveVariables = (from: Registers, slots: Iterable<TypedRegister>) => saveRegisters(machine, from, slots);
  const { id, program, rank, state, error, uninitialised } = entity;
  const scopes = entity.scope ? [entity.scope] : [];
  const indexOf = (scope: Scope) => (scopes.includes(scope) ? scopes.indexOf(scope) : scopes.push(scope) - 1);
  const saveFrame = (frame: Frame): SavedFrame => {
    const { name, hash, suspendPoints } = frame.routine;
    const point = suspendPoints.find(({ offset }) => offset === frame.offset) as SuspendPoint;
    const scope = frame.scope && { scope: indexOf(frame.scope) };
    return { function: name, hash, at: point.name, variables: saveVariables(frame, point.live), ...scope };
  };
  const handlers = entity.handlers.map(
    ({ wait, rank, frames }: Handler): SavedHandler => ({
      wait,
      ...(wait === "time" && { due: saveNumber(rank) }),
      frames: frames.map(saveFrame),
    }),
  );
  // A variable that is not initialised yet is left out, so that a restore runs its initialiser, unless something has
  // given it a value meanwhile.
  const initialised = [...program.top.variables.values()].filter(
    (each) => !uninitialised.includes(each.name) || isTruthy(entity.variables.get(each)),
  );
  return {
    id,
    script: program.key,
    rank,
    variables: saveVariables(entity.variables, initialised),
    ...(state !== undefined && { state }),
    scopes: scopes.map((scope) => ({
      state: scope.definition.name,
      variables: saveVariables(scope, scope.definition.variables.values()),
    })),
    hasEntered: !!entity.scope,
    ...(entity.isFinished && { isFinished: true }),
    handlers,
    ...(entity.openPairs && { openPairs: machine.pairs.save(entity) }),
    ...(error && {
      error: {
        entity: id,
        file: error.file,
        line: error.line,
        message: error.message,
        stack: error.stack,
        checksum: program.stored.checksum,
      },
    }),
  };
}
