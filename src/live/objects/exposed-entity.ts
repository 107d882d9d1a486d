// `ExposedEntity` lets tools read and change a script's entity. The machine belongs to another bundle, which has its
// own copies of the value classes. So values are told apart by their declared types, and never with `instanceof`.

import { innermostTypeOf, itemTypeOf, type Type, widthOf } from "../../runtime/format/bytecode/types.js";
import type { Members } from "../../runtime/format/data/members.js";
import { type Path, valueAt } from "../../runtime/format/data/paths.js";
import type { Property } from "../../runtime/vm/api.js";
import type { ScriptInstance } from "../../runtime/vm/entity.js";
import type { Machine } from "../../runtime/vm/machine.js";
import type { ScopeDefinition } from "../../runtime/vm/program.js";
import type { Scope } from "../../runtime/vm/registers.js";
import {
  AXES,
  type ContentObject,
  type EntityBase,
  type List,
  type Value,
  type Vector,
} from "../../runtime/vm/values.js";
import { withAssignment } from "../../tree/edits.js";
import type { LiveObject } from "./exposed-object.js";

export class ExposedEntity implements LiveObject {
  constructor(
    private readonly entity: ScriptInstance,
    private readonly machine: Machine,
  ) {}

  read(): unknown {
    const { state, error, variables, scope } = this.entity;
    const properties = [...this.machine.library.properties].flatMap(([name, type]) => {
      try {
        const given = this.property(name).get(this.entity);
        return [[name, plainOf(this.machine.marshaller.fromGame(given, type, name), type)]];
      } catch {
        // The game need not give every entity every property.
        return [];
      }
    });
    return {
      ...(state !== undefined && { state }),
      ...(error && { error: error.message }),
      variables: membersOf(variables),
      ...(scope && scope.definition.variables.size > 0 && { stateVariables: membersOf(scope) }),
      properties: Object.fromEntries(properties),
      events: {},
    };
  }

  write([part, name, ...inner]: Path, given: unknown): void {
    if (given === undefined) throw new TypeError("all that an entity has must have a value");
    if (part !== "state" && name === undefined) throw new TypeError("an entity is changed one value at a time");
    const value = withAssignment(valueAt(this.read(), [String(part), String(name)]), { path: inner, value: given });
    const type = part === "variables" ? this.entity.program.top.variables.get(String(name))?.type : undefined;
    const ids = type && innermostTypeOf(type) === "Entity" ? [value].flat(Number.POSITIVE_INFINITY) : [];
    const unknownId = ids.find((id) => id && !this.machine.population.byId.has(id as string));
    if (unknownId) throw new RangeError(`no entity has the id ${JSON.stringify(unknownId)}`);
    if (part === "state") this.enterState(value);
    else if (part === "variables") this.entity.assign(String(name), value);
    else this.setProperty(String(name), value);
  }

  call([, name]: Path, args: unknown): unknown {
    const { entity } = this;
    const level = entity.scope?.definition ?? entity.pendingState;
    this.assertRunning();
    if (![level, entity.program.top].some((each) => each?.functions.has(String(name))))
      throw new TypeError(`${entity.id} has no ${name} in the state ${entity.state}`);
    const result = entity.send(String(name), args as Members);
    this.assertNotStopped();
    return result;
  }

  private setProperty(name: string, value: unknown): void {
    const { library, marshaller } = this.machine;
    const property = this.property(name);
    if (!property.set) throw new TypeError(`${name} is read-only`);
    property.set(
      this.entity,
      marshaller.toGame(marshaller.fromGame(value, library.properties.get(name) as Type, name)),
    );
  }

  private enterState(name: unknown): void {
    const { entity, machine } = this;
    this.assertRunning();
    const state = entity.program.states.find((each) => each.name === name) as ScopeDefinition;
    machine.callFromGame(() => machine.states.change(entity, state, true));
  }

  private assertRunning(): void {
    if (this.entity.isFinished) throw new TypeError(`${this.entity.id} is finished`);
    this.assertNotStopped();
  }

  private assertNotStopped(): void {
    const { id, error } = this.entity;
    if (error) throw new TypeError(`${id} is stopped: ${error.message}`);
  }

  private property(name: string): Property<ScriptInstance, unknown> {
    return (this.machine.options.host as Members)[name] as Property<ScriptInstance, unknown>;
  }
}

function membersOf(scope: Scope): Members {
  return Object.fromEntries(
    Array.from(scope.definition.variables.values(), (each) => [each.name, plainOf(scope.get(each), each.type)]),
  );
}

/** Converts a script value to plain data. An asset becomes its key, and an entity becomes its id. */
function plainOf(value: Value, type: Type): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (widthOf(type) > 1) return Object.fromEntries((value as Vector).components.map((part, i) => [AXES[i], part]));
  const item = itemTypeOf(type);
  if (item) return (value as List).items.map((each) => plainOf(each, item));
  if (type !== "Entity") return (value as ContentObject).key;
  return (value as EntityBase).exists ? (value as EntityBase).id : null;
}
