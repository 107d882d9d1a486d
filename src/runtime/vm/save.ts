// Takes a snapshot of a world as plain data, for a save or a reload. restore.ts does the reverse.

import type { SuspendPoint, TypedRegister } from "../format/bytecode/bytecode.js";
import { ANY, itemTypeOf, type Type } from "../format/bytecode/types.js";
import type { Json } from "../format/model.js";
import type { Handler, ScriptInstance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Frame, Registers, Scope } from "./registers.js";
import type { SavedEntity, SavedFrame, SavedHandler, SavedVariables, WorldSnapshot } from "./save-format.js";
import { ContentObject, EntityBase, isTruthy, List, typeOf, type Value, Vector } from "./values.js";

export function snapshotOf({ scheduler, random, population, quests }: Machine): WorldSnapshot {
  const saveValue = (value: Value, type: Type): Json => {
    if (type === ANY) return [typeOf(value), saveValue(value, typeOf(value))];
    if (value instanceof Vector) return value.components.map(saveNumber);
    if (value instanceof List) return value.items.map((item) => saveValue(item, itemTypeOf(type) ?? ANY));
    if (value instanceof ContentObject) return [value.key, ...value.path];
    if (value instanceof EntityBase)
      return value.exists || population.isReserved(value as ScriptInstance) ? value.id : null;
    return typeof value === "number" ? saveNumber(value) : typeof value === "symbol" ? null : value;
  };
  const saveVariables: SaveVariables = (from, slots) =>
    Array.from(slots, (slot) => [slot.name, slot.type, saveValue(from.get(slot), slot.type)]);
  return {
    time: scheduler.time,
    deltaTime: scheduler.deltaTime,
    random: [...random.state],
    spawned: population.spawnCount,
    entities: [
      ...Array.from(population.byId.values(), (entity) => saveEntity(entity, saveVariables)),
      ...quests.finishedButUnloaded.values(),
    ],
  };
}

type SaveVariables = (from: Registers, slots: Iterable<TypedRegister>) => SavedVariables;

/** Writes -0, the infinities and NaN as text, because JSON would lose them. */
function saveNumber(value: number): Json {
  return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value);
}

function saveEntity(entity: ScriptInstance, saveVariables: SaveVariables): SavedEntity {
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
