// A world to plain data.

import type { Stop, TypedRegister } from "../format/bytecode/bytecode.js";
import { ANY, itemOf, type Type } from "../format/bytecode/types.js";
import type { Json } from "../format/model.js";
import type { Handler, Instance } from "./entity.js";
import type { Machine } from "./machine.js";
import type { Frame, Registers, Scope } from "./registers.js";
import type { SavedEntity, SavedFrame, SavedHandler, SavedVariables, Snapshot } from "./saved.js";
import { Actor, Data, isTrue, List, typeOf, type Value, Vector } from "./values.js";

export function snapshotOf({ handlers, random, population, quests }: Machine): Snapshot {
  const saveValue = (value: Value, type: Type): Json => {
    if (type === ANY) return [typeOf(value), saveValue(value, typeOf(value))];
    if (value instanceof Vector) return value.parts.map(saveNumber);
    if (value instanceof List) return value.items.map((item) => saveValue(item, itemOf(type) ?? ANY));
    if (value instanceof Data) return [value.key, ...value.path];
    if (value instanceof Actor) return value.exists || population.isAwaited(value as Instance) ? value.id : null;
    return typeof value === "number" ? saveNumber(value) : typeof value === "symbol" ? null : value;
  };
  const saveVariables: SaveVariables = (from, slots) =>
    Array.from(slots, (slot) => [slot.name, slot.type, saveValue(from.get(slot), slot.type)]);
  return {
    time: handlers.time,
    deltaTime: handlers.deltaTime,
    random: [...random.state],
    spawned: population.spawned,
    entities: [
      ...Array.from(population.byId.values(), (entity) => saveEntity(entity, saveVariables)),
      ...quests.absent.values(),
    ],
  };
}

type SaveVariables = (from: Registers, slots: Iterable<TypedRegister>) => SavedVariables;

/** As text, where JSON would lose it. */
function saveNumber(value: number): Json {
  return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value);
}

function saveEntity(entity: Instance, saveVariables: SaveVariables): SavedEntity {
  const { id, program, rank, state, error, uninitialised } = entity;
  const scopes = entity.scope ? [entity.scope] : [];
  const indexOf = (scope: Scope) => (scopes.includes(scope) ? scopes.indexOf(scope) : scopes.push(scope) - 1);
  const saveFrame = (frame: Frame): SavedFrame => {
    const { name, hash, stops } = frame.routine;
    const stop = stops.find(({ offset }) => offset === frame.offset) as Stop;
    const scope = frame.scope && { scope: indexOf(frame.scope) };
    return { function: name, hash, at: stop.name, variables: saveVariables(frame, stop.live), ...scope };
  };
  const handlers = entity.handlers.map(
    ({ wait, rank, frames }: Handler): SavedHandler => ({
      wait,
      ...(wait === "time" && { due: saveNumber(rank) }),
      frames: frames.map(saveFrame),
    }),
  );
  const initialised = [...program.top.variables.values()].filter(
    (each) => !uninitialised.includes(each.name) || isTrue(entity.variables.get(each)),
  );
  return {
    id,
    script: program.key,
    rank,
    variables: saveVariables(entity.variables, initialised),
    ...(state !== undefined && { state }),
    scopes: scopes.map((scope) => ({
      state: scope.level.name,
      variables: saveVariables(scope, scope.level.variables.values()),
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
