// One tool's view of a game's objects. The game knows only their types, so their schemas' rules are checked here.
import type { Project } from "../repo/project.js";
import { splitAddress } from "../runtime/format/data/address.js";
import { describePath, toPointer } from "../runtime/format/data/paths.js";
import { placeKey } from "../schema/problem.js";
import { type Command, type CommandResult, isValueCommand, type ValueCommand } from "../tree/commands.js";
import { assigned, assignmentOf } from "../tree/edits.js";
import type { Index, ObjectState, Provider } from "../tree/provider.js";
import type { Game, Games } from "./games.js";

const NOTHING: Index = { model: { types: [], definitions: [] }, ids: [], isReadOnly: true };
const NO_GAME: CommandResult = { ok: false, reason: "no game is connected" };

export class GameObjects implements Provider {
  private chosen: number | undefined;
  private readonly followers = new Set<() => void>();

  constructor(
    private readonly games: Games,
    private readonly project: () => Project,
  ) {}

  /** The chosen one while it is connected, and else the last to connect. */
  get game(): Game | undefined {
    const { connected } = this.games;
    return connected.find(({ number }) => number === this.chosen) ?? connected.at(-1);
  }

  choose(number: number): void {
    this.chosen = number;
    for (const follow of this.followers) follow();
  }

  async index(): Promise<Index> {
    return (await this.game?.objects.index()) ?? NOTHING;
  }

  async read(ids: readonly string[]): Promise<(ObjectState | null)[]> {
    return (await this.game?.objects.read(ids)) ?? ids.map(() => null);
  }

  async apply(commands: readonly Command[]): Promise<CommandResult> {
    const objects = this.game?.objects;
    if (!objects) return NO_GAME;
    const edits = commands.filter(isValueCommand);
    const ids = [...new Set(edits.map(({ id }) => id))];
    for (const [i, state] of (await objects.read(ids)).entries()) {
      const own = edits.filter(({ id }) => id === ids[i]);
      const reason = state && this.faultOf(splitAddress(ids[i] as string).type, state.value, own);
      if (reason) return { ok: false, reason };
    }
    return objects.apply(commands);
  }

  async undo(): Promise<CommandResult> {
    return this.game?.objects.undo() ?? NO_GAME;
  }

  async redo(): Promise<CommandResult> {
    return this.game?.objects.redo() ?? NO_GAME;
  }

  subscribe(listener: () => void): () => void {
    let stop = this.game?.objects.subscribe(listener);
    const follow = () => {
      stop?.();
      stop = this.game?.objects.subscribe(listener);
      listener();
    };
    const leave = this.games.subscribe(follow);
    this.followers.add(follow);
    return () => {
      this.followers.delete(follow);
      leave();
      stop?.();
    };
  }

  /** A game may well break its own schema somewhere else, as with a health of 0, which is no fault of the edit. */
  private faultOf(type: string, before: unknown, edits: readonly ValueCommand[]): string | undefined {
    const project = this.project();
    // Those that scripts make have a slash, and no schema.
    if (type.includes("/")) return undefined;
    const schema = project.isPrepared ? project.setup.types.get(type)?.schema : undefined;
    if (!schema) return `the project has no sound schema for ${type} now, so no value can be checked`;
    let after = before;
    try {
      for (const edit of edits) after = assigned(after, assignmentOf(after, edit));
    } catch (cause) {
      return (cause as Error).message;
    }
    const isEdited = ({ path }: { path: ValueCommand["path"] }) =>
      edits.some((edit) => `${toPointer(path)}/`.startsWith(`${toPointer(edit.path)}/`));
    const known = new Set(schema.check(before, true).problems.map(placeKey));
    const { problems, links } = schema.check(after, true);
    const problem = problems.find((each) =>
      each.isWarning ? each.code === "unknown-field" && isEdited(each) : isEdited(each) || !known.has(placeKey(each)),
    );
    if (problem) return [problem.message, ...(typeof problem.hint === "string" ? [problem.hint] : [])].join("; ");
    const loose = links.find(
      (link) =>
        isEdited(link) &&
        link.targets?.every((target) => project.catalogs.get(target)?.get(link.text)?.isAbstract ?? true),
    );
    return (
      loose && `${describePath(loose.path)}: no ${loose.targets?.join(" or ")} is called ${JSON.stringify(loose.text)}`
    );
  }
}
