// Gives one tool access to the objects of a connected game. A game knows its objects' types but not their schemas, so
// each edit is checked against the schema here before the game is sent it.

import type { Project } from "../repo/project.js";
import { meaningOf } from "../repo/reference-meaning.js";
import { splitAddress } from "../runtime/format/data/address.js";
import { describePath, toPointer } from "../runtime/format/data/paths.js";
import { locationKeyOf } from "../schema/path-diagnostic.js";
import { isRelaxed } from "../schema/validate/severity.js";
import { type Command, type CommandResult, isValueCommand, type ValueCommand } from "../tree/commands.js";
import { assignmentOf, withAssignment } from "../tree/edits.js";
import type { ObjectState, Provider, ProviderIndex } from "../tree/provider.js";
import type { Game, Games } from "./games.js";

const EMPTY_INDEX: ProviderIndex = { model: { types: [], definitions: [] }, ids: [], isReadOnly: true };
const NO_GAME: CommandResult = { ok: false, reason: "no game is connected" };

export class GameObjects implements Provider {
  private chosenNumber: number | undefined;
  /** One callback for each subscriber, which moves its subscription to the current game. */
  private readonly resubscribers = new Set<() => void>();

  constructor(
    private readonly games: Games,
    private readonly project: () => Project,
  ) {}

  /**
   * The game that the tool chose, or else the last game to connect. No other game stands in for a chosen one that has
   * left, since it would get edits that were not meant for it.
   */
  get game(): Game | undefined {
    const { connected } = this.games;
    return this.chosenNumber === undefined
      ? connected.at(-1)
      : connected.find(({ number }) => number === this.chosenNumber);
  }

  choose(number: number): void {
    this.chosenNumber = number;
    for (const resubscribe of this.resubscribers) resubscribe();
  }

  async index(): Promise<ProviderIndex> {
    return (await this.game?.objects.index()) ?? EMPTY_INDEX;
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
      const editsOfObject = edits.filter(({ id }) => id === ids[i]);
      const reason = state && this.refusalOf(splitAddress(ids[i] as string).type, state.value, editsOfObject);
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
    const resubscribe = () => {
      stop?.();
      stop = this.game?.objects.subscribe(listener);
      listener();
    };
    const stopFollowingGames = this.games.subscribe(resubscribe);
    this.resubscribers.add(resubscribe);
    return () => {
      this.resubscribers.delete(resubscribe);
      stopFollowingGames();
      stop?.();
    };
  }

  /**
   * Returns why the edits must be refused, or undefined if they may be sent. A game may already break its schema
   * elsewhere in the object, as with a health of 0, so only diagnostics that are new or at an edited path count.
   */
  private refusalOf(type: string, before: unknown, edits: readonly ValueCommand[]): string | undefined {
    const project = this.project();
    // The types that scripts define, such as `Entity/door`, have a slash in their names and no schema.
    if (type.includes("/")) return undefined;
    const schema = project.isPrepared ? project.setup.types.get(type)?.schema : undefined;
    if (!schema) return `the project has no sound schema for ${type} now, so no value can be checked`;
    const severity = project.setup.types.get(type)?.severity;
    let after = before;
    try {
      for (const edit of edits) after = withAssignment(after, assignmentOf(after, edit));
    } catch (cause) {
      return (cause as Error).message;
    }
    const isEdited = ({ path }: { path: ValueCommand["path"] }) =>
      edits.some((edit) => `${toPointer(path)}/`.startsWith(`${toPointer(edit.path)}/`));
    const problemsBefore = new Set(schema.check(before, true).pathDiagnostics.map(locationKeyOf));
    const { pathDiagnostics, links } = schema.check(after, true);
    const diagnostic = pathDiagnostics.find((each) =>
      each.isWarning
        ? each.code === "unknown-field" && !isRelaxed(severity, each.code) && isEdited(each)
        : isEdited(each) || !problemsBefore.has(locationKeyOf(each)),
    );
    if (diagnostic)
      return [diagnostic.message, ...(typeof diagnostic.hint === "string" ? [diagnostic.hint] : [])].join("; ");
    if (isRelaxed(severity, "unknown-reference")) return undefined;
    const brokenLink = links.find(
      (link) =>
        isEdited(link) &&
        // The game gets the text as it is, so it must be a whole key, though that may be an external one.
        meaningOf({ text: link.text, targets: link.targets }, project.catalogs).kind !== "external" &&
        link.targets?.every((target) => project.catalogs.get(target)?.get(link.text)?.isAbstract ?? true),
    );
    return (
      brokenLink &&
      `${describePath(brokenLink.path)}: no ${brokenLink.targets?.join(" or ")} is called ${JSON.stringify(brokenLink.text)}`
    );
  }
}
