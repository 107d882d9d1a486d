// The running game, as a provider for the property tree: the objects that it exposes, and its scripts' entities.

import { splitAddress } from "../../runtime/format/data/address.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { suggest } from "../../runtime/format/data/nearest.js";
import { childOf, describePath, type Path, valueAt } from "../../runtime/format/data/paths.js";
import type { Model } from "../../runtime/format/model.js";
import { type Content, internalsOf } from "../../runtime/loader/content.js";
import { convert, innerType, variantOf } from "../../runtime/loader/evolution/convert.js";
import { reflect, type TypeInfo } from "../../runtime/loader/evolution/reflection.js";
import { reasonOf } from "../../runtime/vm/trace.js";
import { type Command, type CommandResult, isValueCommand, type ValueCommand } from "../../tree/commands.js";
import { type Assignment, assignmentOf } from "../../tree/edits.js";
import { areEqual } from "../../tree/handle.js";
import type { Index, ObjectState, Provider } from "../../tree/provider.js";
import { STORY } from "../../tree/story.js";
import { ExposedEntity, storyOf } from "./entity.js";
import { typeNameOf, withEntityTypes } from "./entity-types.js";
import { ExposedObject, isMethod, type LiveObject, plainOf } from "./exposed.js";

/** A game changes in every frame, and says nothing of it. */
const LOOK_MS = 200;

type Step = Assignment & { readonly id: string };

export class GameProvider implements Provider {
  private readonly exposed = new Map<string, LiveObject>();
  private described: { from: unknown[]; model: Model; types: Content["types"] } | undefined;
  private readonly done: Step[][] = [];
  private readonly undone: Step[][] = [];

  constructor(private readonly content: Content) {}

  expose(type: string, key: string, object: object): () => void {
    const { types } = this.content;
    if (!Object.hasOwn(types, type))
      throw new TypeError(`the build has no type called ${JSON.stringify(type)}${suggest(type, Object.keys(types))}`);
    if (Object(object) !== object) throw new TypeError("only an object can be exposed");
    const id = `${type}:${String(key).normalize("NFC")}`;
    const subject = new ExposedObject(object);
    this.exposed.set(id, subject);
    return () => {
      if (this.exposed.get(id) === subject) this.exposed.delete(id);
    };
  }

  async index(): Promise<Index> {
    return { model: this.describe().model, ids: [...this.subjects().keys()], isReadOnly: false };
  }

  async read(ids: readonly string[]): Promise<(ObjectState | null)[]> {
    const subjects = this.subjects();
    return ids.map((id) => {
      const type = this.typeOf(id);
      const value = type && subjects.get(id)?.read(type);
      return value === undefined ? null : { value, origins: {} };
    });
  }

  apply(commands: readonly Command[]): Promise<CommandResult> {
    return outcomeOf(async () => {
      const edits = commands.filter(isValueCommand);
      if (edits.length < commands.length) throw new TypeError("only the game makes, renames and removes its objects");
      if (edits.some(({ op }) => op === "call")) return this.call(edits);
      this.done.push(this.write(edits));
      this.undone.length = 0;
    });
  }

  undo(): Promise<CommandResult> {
    return outcomeOf(() => this.reverse(this.done, this.undone, "undo"));
  }

  redo(): Promise<CommandResult> {
    return outcomeOf(() => this.reverse(this.undone, this.done, "redo"));
  }

  subscribe(listener: () => void): () => void {
    const timer = setInterval(listener, LOOK_MS);
    return () => clearInterval(timer);
  }

  /** A step whose object is gone is dropped, so that those before it can still be undone. */
  private reverse(from: Step[][], to: Step[][], verb: string): void {
    const steps = from.pop();
    if (!steps) throw new RangeError(`there is nothing to ${verb}`);
    to.push(this.write(steps.map((step) => ({ ...step, op: "set" }))));
  }

  /** All or none. It returns the steps that take it back. */
  private write(commands: readonly ValueCommand[]): Step[] {
    const subjects = this.subjects();
    const back: Step[] = [];
    try {
      for (const command of commands) {
        const { subject, path, value, whole, place } = this.resolve(command, subjects);
        if (isMethod(place)) throw new TypeError(`${describePath(path)} is a method; call it`);
        const before = valueAt(whole, path);
        const isRearranged = ["insert", "move", "remove"].includes(command.op);
        if (!isRearranged) refuseReadOnly(place, before, value, path);
        subject.write(path, value === undefined ? value : convert(value, undefined, place), before);
        back.unshift({ id: command.id, path, value: before });
      }
      return back;
    } catch (cause) {
      for (const { id, path, value } of back)
        subjects.get(id)?.write(path, value, valueAt(subjects.get(id)?.read(this.typeOf(id) as TypeInfo), path));
      throw cause;
    }
  }

  /** Nothing is called unless all the arguments fit. It gives the last result. */
  private async call(commands: readonly ValueCommand[]): Promise<unknown> {
    const subjects = this.subjects();
    const calls = commands.map((command) => {
      const { subject, path, value, place } = this.resolve(command, subjects);
      if (command.op !== "call") throw new TypeError("a call cannot be sent with an edit, since it cannot be undone");
      if (!isMethod(place)) throw new TypeError(`${describePath(path)} is no method`);
      const args = convert(value ?? {}, undefined, place);
      return () => subject.call(path, args);
    });
    return plainOf((await Promise.all(calls.map((call) => call()))).at(-1));
  }

  private resolve(command: ValueCommand, subjects: ReadonlyMap<string, LiveObject>) {
    const subject = subjects.get(command.id);
    const type = this.typeOf(command.id);
    if (!subject || !type) throw new RangeError(`the game has no ${command.id}`);
    const whole = subject.read(type);
    const assignment = assignmentOf(whole, command);
    return { ...assignment, subject, whole, place: writablePlace(type, whole, assignment.path) };
  }

  private typeOf(id: string): TypeInfo | undefined {
    return childOf(this.describe().types, splitAddress(id).type) as TypeInfo | undefined;
  }

  private subjects(): Map<string, LiveObject> {
    const subjects = new Map(this.exposed);
    for (const [i, { machine }] of [...internalsOf(this.content).running.worlds].entries()) {
      for (const entity of machine.population.byId.values()) {
        const id = `${typeNameOf(entity.program)}:${entity.program.quest?.name ?? entity.id}`;
        subjects.set(subjects.has(id) ? `${id} (${i + 1})` : id, new ExposedEntity(entity, machine));
      }
      if (machine.library.quests.size > 0) subjects.set(STORY, storyOf(machine));
    }
    return subjects;
  }

  private describe() {
    const { model: built, running } = internalsOf(this.content);
    const libraries = Array.from(running.worlds, ({ machine }) => machine.library);
    const from = [built, ...libraries];
    const known = this.described?.from;
    if (!this.described || known?.length !== from.length || from.some((part, i) => part !== known[i])) {
      const model = withEntityTypes(built, libraries);
      this.described = { from, model, types: reflect(model) };
    }
    return this.described;
  }
}

/** Throws unless the type declares the place, and lets it be written. */
function writablePlace(type: TypeInfo, whole: unknown, path: Path): TypeInfo {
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

/** A value that is set whole must leave what is read-only in it as it was. */
function refuseReadOnly(type: TypeInfo | undefined, before: unknown, after: unknown, path: Path): void {
  if (type?.annotations.readOnly === true && !areEqual(before, after))
    throw new TypeError(`${describePath(path)} is read-only`);
  if (!type || !isMembers(before)) return;
  for (const [name, member] of Object.entries(before))
    refuseReadOnly(innerType(type, before, name), member, childOf(after, name), [...path, name]);
}

async function outcomeOf(work: () => unknown): Promise<CommandResult> {
  try {
    const result = await work();
    return result === undefined ? { ok: true } : { ok: true, result };
  } catch (cause) {
    return { ok: false, reason: reasonOf(cause) };
  }
}
