// The state that all views share, and the one path by which the page edits anything. The session queues edits, keeps
// those that could not be sent, and merges the undo histories of the sources and the game.
import { type Path, toPointer, valueAt } from "../../runtime/format/data/paths.js";
import type { GameInfo, StudioApi, StudioModule, Summary } from "../../server/studio/api.js";
import { type Command, type CommandResult, isValueCommand } from "../../tree/commands.js";
import type { Provider } from "../../tree/provider.js";
import { Tree } from "../../tree/tree.js";
import { describeCommands } from "./describe.js";
import { PageHistory, type UndoVerb } from "./history.js";
import { isOnPage } from "./route.js";
import { StudioSocket } from "./socket.js";

/** What an edit changes: the project's source files, or the objects of a running game. */
export type EditTarget = "sources" | "objects";
export type QueryName = Exclude<keyof StudioApi, "summary">;

/** An edit that could not be sent, since the connection was lost. It is kept until the user sends or discards it. */
export interface UnsentEdit {
  readonly description: string;
  send(): Promise<CommandResult>;
}

const TOAST_MS = 4000;
/** Each run of the watcher numbers its games anew, and has a path of its own. */
const CHOSEN_GAME_KEY = `gamebake-game ${location.pathname}`;

export class Session {
  /** A counter that grows whenever the session changes, which makes components render again. */
  version = 0;
  /** A counter that grows whenever the project may have changed, which makes queries run again. */
  generation = 0;
  summary: Summary | undefined;
  sources: Tree | undefined;
  /** The project's own widgets and previews. */
  modules: readonly StudioModule[] = [];
  games: readonly GameInfo[] = [];
  /** The number of the game that the page shows and edits. */
  game: number | undefined;
  /** The tree of the game's objects. It is set only while a view shows the game. */
  objects: Tree | undefined;
  unsentEdits: readonly UnsentEdit[] = [];
  toast: { readonly text: string; readonly isError: boolean } | undefined;
  /** The messages about typed text that was not saved. They stay until they are dismissed. */
  unsavedTexts: readonly string[] = [];
  /** The number of edits, undos and redos that are queued or under way. */
  pendingWrites = 0;
  readonly socket = new StudioSocket(() => this.notify());
  readonly providers: Readonly<Record<EditTarget, Provider>> = {
    sources: this.socket.provider("sources"),
    objects: this.socket.provider("objects"),
  };
  private readonly listeners = new Set<() => void>();
  private readonly history = new PageHistory();
  private queue: Promise<unknown> = Promise.resolve();
  private isOpening = false;

  constructor() {
    this.providers.sources.subscribe(() => void this.catchUp().catch(() => {}));
    this.socket.onOpen((peer) => {
      // A new connection has chosen no game yet.
      if (this.game !== undefined) peer.notify("chooseGame", this.game);
      const games = (list: GameInfo[]) => {
        this.games = list;
        this.followGame();
      };
      const modules = (list: StudioModule[]) => {
        this.modules = list;
        this.notify();
      };
      peer.addMethods({ games, modules });
      peer.notify("followModules");
      peer.request<GameInfo[]>("games").then(games, () => {});
    });
    addEventListener("beforeunload", (event) => {
      if (this.pendingWrites + this.unsentEdits.length > 0 || document.querySelector("[data-typing]"))
        event.preventDefault();
    });
  }

  get canUndo(): boolean {
    return this.canReverse("undo");
  }

  get canRedo(): boolean {
    return this.canReverse("redo");
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  notify(): void {
    this.version += 1;
    for (const listener of this.listeners) listener();
  }

  ask<Name extends QueryName>(name: Name, query: Parameters<StudioApi[Name]>[0]): Promise<ReturnType<StudioApi[Name]>> {
    return this.socket.ask("ask", { name, query });
  }

  /** Calls a method of the watcher once the queued edits are made, so that its result has them. */
  async askAfterEdits<T>(method: string, value: unknown): Promise<T> {
    await this.queue;
    return this.socket.ask(method, value);
  }

  /** Shows a toast. An error stays until it is dismissed, and any other toast goes by itself. */
  showToast(text: string, isError = false): void {
    const toast = { text, isError };
    this.toast = toast;
    this.notify();
    if (!isError) setTimeout(() => this.toast === toast && this.hideToast(), TOAST_MS);
  }

  hideToast(): void {
    this.toast = undefined;
    this.notify();
  }

  /** Tells the user of typed text that has left the page unsaved. No toast replaces the message. */
  reportUnsaved(message: string): void {
    this.unsavedTexts = [...this.unsavedTexts, message];
    this.notify();
  }

  /** Removes the toast, and the messages about unsaved text that are shown with it. */
  dismissMessages(): void {
    this.unsavedTexts = [];
    this.hideToast();
  }

  /** Makes a game the one that this page shows and edits, for as long as it is connected. A reload keeps the choice. */
  chooseGame(number: number): void {
    sessionStorage.setItem(CHOSEN_GAME_KEY, String(number));
    this.followGame();
  }

  /**
   * Sends commands as one edit. An edit that takes time to make, such as a drag, should begin with `expect` commands
   * for what the user saw at its start. Any other value of the sources is expected to be as the page has it when the
   * edit's turn comes.
   */
  apply(target: EditTarget, commands: readonly Command[]): Promise<CommandResult> {
    let expectations: Command[] | undefined;
    const edits = commands.filter(isValueCommand);
    const isCall = edits.some(({ op }) => op === "call");
    const addressOf = ({ id, path }: { id: string; path: Path }) => JSON.stringify([id, toPointer(path)]);
    const expected = new Set(commands.flatMap((command) => (command.op === "expect" ? addressOf(command) : [])));
    const send = async () => {
      const tree = this[target];
      expectations ??= (target === "sources" ? edits : []).flatMap(({ id, path }) => {
        const state = expected.has(addressOf({ id, path })) ? undefined : tree?.stateOf(id);
        return state ? { op: "expect", id, path, value: valueAt(state.value, path) } : [];
      });
      return (tree ?? this.providers[target]).apply([...expectations, ...commands]);
    };
    const description = describeCommands(commands);
    return isCall
      ? this.write(undefined, description, this.onlyInThisGame(send))
      : this.write(target, description, send);
  }

  /** Queues a write, so that each starts from what the last one left. A write with no `target` cannot be undone. */
  async write(
    target: EditTarget | undefined,
    description: string,
    send: () => Promise<CommandResult>,
  ): Promise<CommandResult> {
    const page = location.hash;
    const game = target === "objects" ? this.game : undefined;
    const guarded = target === "objects" ? this.onlyInThisGame(send) : send;
    const outcome = await this.enqueue(async () => {
      const result = await guarded();
      const files = result.ok ? String(result.result) : "";
      if (target && files !== "") this.history.add({ game, page, files });
      return result;
    });
    if (outcome.ok || this.socket.peer) return outcome;
    this.unsentEdits = [...this.unsentEdits, { description, send: () => this.write(target, description, guarded) }];
    this.notify();
    return { ok: false, reason: "not saved, since the connection is lost; it is kept at the top of the page" };
  }

  /** Sends an unsent edit again, or discards it. */
  async resolveUnsent(edit: UnsentEdit, shouldSend: boolean): Promise<void> {
    this.unsentEdits = this.unsentEdits.filter((each) => each !== edit);
    this.notify();
    const outcome = shouldSend ? await edit.send() : undefined;
    if (outcome?.ok === false) this.showToast(`${edit.description} was not saved: ${outcome.reason}`, true);
  }

  /** Undoes or redoes the last edit. In the Live tab that is always the game's, since that tab changes no file. */
  async undoOrRedo(verb: UndoVerb): Promise<void> {
    const isLive = isOnPage("live");
    const outcome = await this.enqueue(async () => {
      const target = isLive || this.isGameNext(verb) ? "objects" : "sources";
      if (target === "objects" && this.game === undefined) return { ok: false, reason: "no game is connected" };
      const result = await (this[target] ?? this.providers[target])[verb]();
      const page = this.history.noteReversal(verb, target === "objects" ? this.game : undefined, result);
      if (page !== undefined) location.hash = page;
      return result;
    });
    const where = outcome.ok && Array.isArray(outcome.result) ? outcome.result.join(", ") : "the game";
    if (outcome.ok) this.showToast(`${verb === "undo" ? "Undid" : "Redid"} the change in ${where}`);
    else this.showToast(`Cannot ${verb}: ${outcome.reason}`, true);
  }

  /** A game does not tell whether it has a history, which may be from before this page was loaded. */
  private canReverse(verb: UndoVerb): boolean {
    return isOnPage("live") ? this.game !== undefined : this.isGameNext(verb) || this.hasSourceSteps(verb);
  }

  private isGameNext(verb: UndoVerb): boolean {
    return this.history.isGameNext(verb, this.game, this.hasSourceSteps(verb));
  }

  private hasSourceSteps(verb: UndoVerb): boolean {
    return !!(verb === "undo" ? this.summary?.canUndo : this.summary?.canRedo);
  }

  /** Tells the watcher which game the page shows: the chosen one, or else the last. It waits for the queued edits. */
  private followGame(): void {
    void this.enqueue(async () => {
      const chosen = Number(sessionStorage.getItem(CHOSEN_GAME_KEY));
      const game = (this.games.find(({ number }) => number === chosen) ?? this.games.at(-1))?.number;
      if (game !== undefined) await this.socket.ask("chooseGame", game);
      this.game = game;
      return { ok: true };
    });
  }

  /** Wraps an edit of the game that the page shows now, so that it never reaches another. */
  private onlyInThisGame(send: () => Promise<CommandResult>): () => Promise<CommandResult> {
    const { game } = this;
    return async () => (this.game === game ? send() : { ok: false, reason: "the page now shows another game" });
  }

  private enqueue(work: () => Promise<CommandResult>): Promise<CommandResult> {
    this.pendingWrites += 1;
    this.notify();
    const result = this.queue
      .then(work)
      .catch((cause: Error): CommandResult => ({ ok: false, reason: cause.message }))
      .finally(() => {
        this.pendingWrites -= 1;
        this.notify();
      });
    this.queue = result;
    return result;
  }

  private async catchUp(): Promise<void> {
    this.generation += 1;
    this.notify();
    const opening = !this.sources && !this.isOpening && this.openSources();
    this.summary = await this.socket.ask<Summary>("summary");
    await opening;
    this.notify();
  }

  private async openSources(): Promise<void> {
    this.isOpening = true;
    this.sources = await Tree.over(this.providers.sources).catch(() => undefined);
    this.sources?.onChange(() => this.notify());
    this.isOpening = false;
  }
}
