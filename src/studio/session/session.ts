// The state that all views share, and the one path by which the page edits anything. The session queues edits, keeps
// those that could not be sent, and merges the undo histories of the sources and the game.
import { describePath, valueAt } from "../../runtime/format/data/paths.js";
import type { GameInfo, StudioApi, Summary } from "../../server/studio/api.js";
import { type Command, type CommandResult, isValueCommand } from "../../tree/commands.js";
import type { Provider } from "../../tree/provider.js";
import { Tree } from "../../tree/tree.js";
import { StudioSocket } from "./socket.js";

/** What an edit changes: the project's source files, or the objects of a running game. */
export type EditTarget = "sources" | "objects";
export type QueryName = Exclude<keyof StudioApi, "summary">;

/** An edit that could not be sent, since the connection was lost. It is kept until the user sends or discards it. */
export interface UnsentEdit {
  readonly description: string;
  send(): Promise<CommandResult>;
}

interface UndoStep {
  readonly target: EditTarget;
  /** The route on which the edit was made. Undo goes back there. */
  readonly page: string;
  /** The files that the edit changed, joined by commas. */
  readonly files: string;
}

const TOAST_MS = 4000;

export class Session {
  /** A counter that grows whenever the session changes, which makes components render again. */
  version = 0;
  /** A counter that grows whenever the project may have changed, which makes queries run again. */
  generation = 0;
  summary: Summary | undefined;
  sources: Tree | undefined;
  games: readonly GameInfo[] = [];
  /** The tree of the game's objects. It is set only while a view shows the game. */
  objects: Tree | undefined;
  unsentEdits: readonly UnsentEdit[] = [];
  toast: { readonly text: string; readonly isError: boolean } | undefined;
  /** The number of edits, undos and redos that are queued or under way. */
  pendingWrites = 0;
  readonly socket = new StudioSocket(() => this.notify());
  readonly providers: Readonly<Record<EditTarget, Provider>> = {
    sources: this.socket.provider("sources"),
    objects: this.socket.provider("objects"),
  };
  private readonly listeners = new Set<() => void>();
  private readonly done: UndoStep[] = [];
  private readonly undone: UndoStep[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private isOpening = false;

  constructor() {
    this.providers.sources.subscribe(() => void this.catchUp().catch(() => {}));
    this.socket.onOpen((peer) => {
      const games = (list: GameInfo[]) => {
        this.games = list;
        this.notify();
      };
      peer.addMethods({ games });
      peer.request<GameInfo[]>("games").then(games, () => {});
    });
    addEventListener("beforeunload", (event) => {
      if (this.pendingWrites + this.unsentEdits.length > 0 || document.querySelector("[data-typing]"))
        event.preventDefault();
    });
  }

  get canUndo(): boolean {
    return this.done.some(isGameStep) || !!this.summary?.canUndo;
  }

  get canRedo(): boolean {
    return this.undone.some(isGameStep) || !!this.summary?.canRedo;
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

  /** Shows a toast. An error stays until it is dismissed, and any other toast goes by itself. */
  showToast(text: string, isError = false): void {
    const toast = { text, isError };
    this.toast = toast;
    this.notify();
    if (!isError) setTimeout(() => this.toast === toast && this.dismissToast(), TOAST_MS);
  }

  dismissToast(): void {
    this.toast = undefined;
    this.notify();
  }

  /**
   * Sends commands as one edit. An edit of sources is refused if a value that it replaces is no longer the one on the
   * screen.
   */
  apply(target: EditTarget, commands: readonly Command[]): Promise<CommandResult> {
    let expectations: Command[] | undefined;
    const edits = commands.filter(isValueCommand);
    const isCall = edits.some(({ op }) => op === "call");
    const send = async () => {
      const tree = this[target];
      expectations ??= (target === "sources" ? edits : []).flatMap(({ id, path }) => {
        const state = tree?.stateOf(id);
        return state ? { op: "expect", id, path, value: valueAt(state.value, path) } : [];
      });
      return (tree ?? this.providers[target]).apply([...expectations, ...commands]);
    };
    return this.write(isCall ? undefined : target, describeCommands(commands), send);
  }

  /** Queues a write, so that each starts from what the last one left. A write with no `target` cannot be undone. */
  async write(
    target: EditTarget | undefined,
    description: string,
    send: () => Promise<CommandResult>,
  ): Promise<CommandResult> {
    const page = location.hash;
    const outcome = await this.enqueue(send);
    if (!outcome.ok && !this.socket.peer) {
      this.unsentEdits = [...this.unsentEdits, { description, send: () => this.write(target, description, send) }];
      this.notify();
      return { ok: false, reason: "not saved, since the connection is lost; it is kept at the top of the page" };
    }
    if (outcome.ok && target && String(outcome.result) !== "") {
      this.done.push({ target, page, files: String(outcome.result) });
      this.undone.length = 0;
      this.notify();
    }
    return outcome;
  }

  /** Sends an unsent edit again, or discards it. */
  async resolveUnsent(edit: UnsentEdit, shouldSend: boolean): Promise<void> {
    this.unsentEdits = this.unsentEdits.filter((each) => each !== edit);
    this.notify();
    const outcome = shouldSend ? await edit.send() : undefined;
    if (outcome?.ok === false) this.showToast(`${edit.description} was not saved: ${outcome.reason}`, true);
  }

  /**
   * Undoes or redoes the last edit. The watcher keeps the history of the sources, so that history outlasts the page.
   * The page's own steps only say whether the sources or the game comes next, and which route to go back to.
   */
  async undoOrRedo(verb: "undo" | "redo"): Promise<void> {
    const [from, to] = verb === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    const outcome = await this.enqueue(async () => {
      const hasSources = verb === "undo" ? this.summary?.canUndo : this.summary?.canRedo;
      // If another page has emptied the history of the sources, this page's steps for them are skipped.
      while (!hasSources && from.some(isGameStep) && from.at(-1)?.target === "sources") from.pop();
      const target = from.at(-1)?.target ?? "sources";
      const result = await (this[target] ?? this.providers[target])[verb]();
      const files = result.ok ? String(result.result) : undefined;
      // A game drops a step even if it cannot undo it. The last step of the sources may be another page's, so this
      // page's own step is found by its files.
      const stepIndex = target === "objects" ? from.length - 1 : from.findLastIndex((step) => step.files === files);
      const [step] = stepIndex < 0 ? [] : from.splice(stepIndex, 1);
      if (files !== undefined) to.push({ target, page: location.hash, files });
      if (result.ok && step) location.hash = step.page;
      return result;
    });
    const where = outcome.ok && Array.isArray(outcome.result) ? outcome.result.join(", ") : "the game";
    if (outcome.ok) this.showToast(`${verb === "undo" ? "Undid" : "Redid"} the change in ${where}`);
    else this.showToast(`Cannot ${verb}: ${outcome.reason}`, true);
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

function isGameStep({ target }: UndoStep): boolean {
  return target === "objects";
}

function describeCommands(commands: readonly Command[]): string {
  const [first, ...others] = commands.filter(({ op }) => op !== "expect");
  const field = first && isValueCommand(first) ? ` ${describePath(first.path)}` : "";
  const value = first?.op === "set" && typeof first.value !== "object" ? ` = ${first.value}` : ` (${first?.op})`;
  return `${first?.id}${field}${value}${others.length > 0 ? `, and ${others.length} more` : ""}`;
}
