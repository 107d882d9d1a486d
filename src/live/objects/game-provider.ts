// `GameProvider` shows a running game to the property tree: the objects that the game exposes, its scripts' entities,
// and the progress of its quests.

import { splitAddress } from "../../runtime/format/data/address.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { suggest } from "../../runtime/format/data/nearest.js";
import { childOf, describePath, type Path, valueAt } from "../../runtime/format/data/paths.js";
import type { Model } from "../../runtime/format/model.js";
import type { BuildRef } from "../../runtime/loader/build-ref.js";
import type { Content } from "../../runtime/loader/content.js";
import { convert, innerType, variantOf } from "../../runtime/loader/evolution/convert.js";
import { reflect } from "../../runtime/loader/evolution/reflection.js";
import type { TypeInfo } from "../../runtime/loader/evolution/type-info.js";
import { reasonOf } from "../../runtime/vm/script-error.js";
import type { WorldRegistry } from "../../runtime/vm/world-registry.js";
import { type Command, type CommandResult, isValueCommand, type ValueCommand } from "../../tree/commands.js";
import { type Assignment, assignmentOf } from "../../tree/edits.js";
import { areEqual } from "../../tree/handle.js";
import type { ObjectState, Provider, ProviderIndex } from "../../tree/provider.js";
import { QUEST_PROGRESS_ID } from "../../tree/quest-progress.js";
import { typeNameOf, withEntityTypes } from "./entity-types.js";
import { ExposedEntity } from "./exposed-entity.js";
import { ExposedObject, isMethod, type LiveObject, plainOf } from "./exposed-object.js";
import { ExposedStory } from "./exposed-story.js";

/** A game does not report changes to its objects, so subscribers are told to read again at this interval. */
const POLL_MS = 200;

type UndoStep = Assignment & { readonly id: string };

export class GameProvider implements Provider {
  private readonly exposed = new Map<string, LiveObject>();
  private cachedTypes: { from: unknown[]; model: Model; types: Content["types"] } | undefined;
  private readonly undoStack: UndoStep[][] = [];
  private readonly redoStack: UndoStep[][] = [];

  constructor(
    private readonly buildRef: BuildRef,
    private readonly registry: WorldRegistry,
  ) {}

  expose(type: string, key: string, object: object): () => void {
    const { types } = this.buildRef.current;
    if (!Object.hasOwn(types, type))
      throw new TypeError(`the build has no type called ${JSON.stringify(type)}${suggest(type, Object.keys(types))}`);
    if (Object(object) !== object) throw new TypeError("only an object can be exposed");
    const id = `${type}:${String(key).normalize("NFC")}`;
    const target = new ExposedObject(object);
    this.exposed.set(id, target);
    return () => {
      if (this.exposed.get(id) === target) this.exposed.delete(id);
    };
  }

  async index(): Promise<ProviderIndex> {
    return { model: this.currentTypes().model, ids: [...this.objects().keys()], isReadOnly: false };
  }

  async read(ids: readonly string[]): Promise<(ObjectState | null)[]> {
    const objects = this.objects();
    return ids.map((id) => {
      const type = this.typeOf(id);
      const value = type && objects.get(id)?.read(type);
      return value === undefined ? null : { value, origins: {} };
    });
  }

  apply(commands: readonly Command[]): Promise<CommandResult> {
    return commandResultOf(async () => {
      const edits = commands.filter(isValueCommand);
      if (edits.length < commands.length) throw new TypeError("only the game makes, renames and removes its objects");
      if (edits.some(({ op }) => op === "call")) return this.call(edits);
      this.undoStack.push(this.write(edits));
      this.redoStack.length = 0;
    });
  }

  undo(): Promise<CommandResult> {
    return commandResultOf(() => this.reverse(this.undoStack, this.redoStack, "undo"));
  }

  redo(): Promise<CommandResult> {
    return commandResultOf(() => this.reverse(this.redoStack, this.undoStack, "redo"));
  }

  subscribe(listener: () => void): () => void {
    const timer = setInterval(listener, POLL_MS);
    return () => clearInterval(timer);
  }

  /**
   * Undoes or redoes one edit. An edit that fails, as when its object is gone, is dropped from the history, so that
   * earlier edits can still be undone.
   */
  private reverse(from: UndoStep[][], to: UndoStep[][], verb: string): void {
    const steps = from.pop();
    if (!steps) throw new RangeError(`there is nothing to ${verb}`);
    to.push(this.write(steps.map((step) => ({ ...step, op: "set" }))));
  }

  /** Applies all of the commands or none, and returns the steps that undo them. */
  private write(commands: readonly ValueCommand[]): UndoStep[] {
    const objects = this.objects();
    const undoSteps: UndoStep[] = [];
    try {
      for (const command of commands) {
        const { target, path, value, whole, valueType } = this.resolve(command, objects);
        if (isMethod(valueType)) throw new TypeError(`${describePath(path)} is a method; call it`);
        const before = valueAt(whole, path);
        const isRearranged = ["insert", "move", "remove"].includes(command.op);
        if (!isRearranged) refuseReadOnly(valueType, before, value, path);
        target.write(path, value === undefined ? value : convert(value, undefined, valueType), before);
        undoSteps.unshift({ id: command.id, path, value: before });
      }
      return undoSteps;
    } catch (cause) {
      for (const { id, path, value } of undoSteps)
        objects.get(id)?.write(path, value, valueAt(objects.get(id)?.read(this.typeOf(id) as TypeInfo), path));
      throw cause;
    }
  }

  /** Calls methods, and returns the last one's result. No method is called unless the arguments of all of them fit. */
  private async call(commands: readonly ValueCommand[]): Promise<unknown> {
    const objects = this.objects();
    const calls = commands.map((command) => {
      const story = objects.get(command.id);
      if (story instanceof ExposedStory && command.op === "call") return story.prepareCall(command.path, command.value);
      const { target, path, value, valueType } = this.resolve(command, objects);
      if (command.op !== "call") throw new TypeError("a call cannot be sent with an edit, since it cannot be undone");
      if (!isMethod(valueType)) throw new TypeError(`${describePath(path)} is no method`);
      const args = convert(value ?? {}, undefined, valueType);
      return () => target.call(path, args);
    });
    return plainOf((await Promise.all(calls.map((call) => call()))).at(-1));
  }

  private resolve(command: ValueCommand, objects: ReadonlyMap<string, LiveObject>) {
    const target = objects.get(command.id);
    const type = this.typeOf(command.id);
    if (!target || !type) throw new RangeError(`the game has no ${command.id}`);
    const whole = target.read(type);
    const assignment = assignmentOf(whole, command);
    return { ...assignment, target, whole, valueType: writableTypeAt(type, whole, assignment.path) };
  }

  private typeOf(id: string): TypeInfo | undefined {
    return childOf(this.currentTypes().types, splitAddress(id).type) as TypeInfo | undefined;
  }

  /** Returns every object by its id. If an id is taken already, an entity's id gets the number of its world. */
  private objects(): Map<string, LiveObject> {
    const objects = new Map(this.exposed);
    for (const [i, { machine }] of [...this.registry.worlds].entries()) {
      for (const entity of machine.population.byId.values()) {
        const id = `${typeNameOf(entity.program)}:${entity.program.quest?.name ?? entity.id}`;
        objects.set(objects.has(id) ? `${id} (${i + 1})` : id, new ExposedEntity(entity, machine));
      }
      if (machine.library.quests.size > 0) objects.set(QUEST_PROGRESS_ID, new ExposedStory(machine));
    }
    return objects;
  }

  /**
   * Returns the build's types with those of the scripts. They are cached until the build or a world's scripts change.
   */
  private currentTypes() {
    const built = this.buildRef.current.model;
    const libraries = Array.from(this.registry.worlds, ({ machine }) => machine.library);
    const from = [built, ...libraries];
    const known = this.cachedTypes?.from;
    if (!this.cachedTypes || known?.length !== from.length || from.some((part, i) => part !== known[i])) {
      const model = withEntityTypes(built, libraries);
      this.cachedTypes = { from, model, types: reflect(model) };
    }
    return this.cachedTypes;
  }
}

/** Returns the type at `path`. Throws if there is no such field or item, or if it is read-only. */
function writableTypeAt(type: TypeInfo, whole: unknown, path: Path): TypeInfo {
  return path.reduce((outer: TypeInfo, step, i) => {
    const value = valueAt(whole, path.slice(0, i));
    const variant = variantOf(outer, value);
    const fields = variant?.kind === "object" && !variant.isMap ? variant.fields.map(({ name }) => name) : undefined;
    const isMissing = Array.isArray(value)
      ? childOf(value, step) === undefined
      : fields && !fields.includes(String(step));
    const inner = outer.kind === "any" ? outer : innerType(outer, value, Array.isArray(value) ? Number(step) : step);
    const where = describePath(path.slice(0, i + 1));
    if (isMissing || !inner || isMethod(outer))
      throw new RangeError(`there is no ${where}${suggest(String(step), fields ?? [])}`);
    if (inner.annotations.readOnly === true) throw new TypeError(`${where} is read-only`);
    return inner;
  }, type);
}

/** Throws if replacing `before` with `after` would change a read-only field at any depth. */
function refuseReadOnly(type: TypeInfo | undefined, before: unknown, after: unknown, path: Path): void {
  if (type?.annotations.readOnly === true && !areEqual(before, after))
    throw new TypeError(`${describePath(path)} is read-only`);
  if (!type || !isMembers(before)) return;
  for (const [name, member] of Object.entries(before))
    refuseReadOnly(innerType(type, before, name), member, childOf(after, name), [...path, name]);
}

async function commandResultOf(work: () => unknown): Promise<CommandResult> {
  try {
    const result = await work();
    return result === undefined ? { ok: true } : { ok: true, result };
  } catch (cause) {
    return { ok: false, reason: reasonOf(cause) };
  }
}
