// All that the page knows, and the one way by which it changes anything.
import { describePath, valueAt } from "../../runtime/format/data/paths.js";
import type { GameInfo, StudioApi, Summary } from "../../server/studio/api.js";
import { type Command, type CommandResult, isValueCommand } from "../../tree/commands.js";
import type { Provider } from "../../tree/provider.js";
import { Tree } from "../../tree/tree.js";
import { StudioSocket } from "./socket.js";

export type SessionKind = "sources" | "objects";
export type Query = Exclude<keyof StudioApi, "summary">;

/** An edit that could not be sent. It waits until the user sends or drops it. */
export interface Unsent {
  readonly what: string;
  send(): Promise<CommandResult>;
}

interface Step {
  readonly side: SessionKind;
  /** The page that it was made on. */
  readonly page: string;
  /** The files that it changed. */
  readonly files: string;
}

const NOTE_MS = 4000;

export class Session {
  /** Grows whenever anything here changes. */
  version = 0;
  /** Grows whenever the project may have changed. */
  generation = 0;
  summary: Summary | undefined;
  sources: Tree | undefined;
  games: readonly GameInfo[] = [];
  /** Set while a page shows the game. */
  objects: Tree | undefined;
  unsent: readonly Unsent[] = [];
  note: { readonly text: string; readonly isFault: boolean } | undefined;
  saving = 0;
  readonly socket = new StudioSocket(() => this.changed());
  readonly providers: Readonly<Record<SessionKind, Provider>> = {
    sources: this.socket.provider("sources"),
    objects: this.socket.provider("objects"),
  };
  private readonly listeners = new Set<() => void>();
  private readonly done: Step[] = [];
  private readonly undone: Step[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private isOpening = false;

  constructor() {
    this.providers.sources.subscribe(() => void this.catchUp().catch(() => {}));
    this.socket.onOpen((peer) => {
      const games = (list: GameInfo[]) => {
        this.games = list;
        this.changed();
      };
      peer.answer({ games });
      peer.ask<GameInfo[]>("games").then(games, () => {});
    });
    addEventListener("beforeunload", (event) => {
      if (this.saving + this.unsent.length > 0 || document.querySelector("[data-typing]")) event.preventDefault();
    });
  }

  get canUndo(): boolean {
    return this.done.some(isOfGame) || !!this.summary?.canUndo;
  }

  get canRedo(): boolean {
    return this.undone.some(isOfGame) || !!this.summary?.canRedo;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  changed(): void {
    this.version += 1;
    for (const listener of this.listeners) listener();
  }

  ask<Name extends Query>(name: Name, query: Parameters<StudioApi[Name]>[0]): Promise<ReturnType<StudioApi[Name]>> {
    return this.socket.ask("ask", { name, query });
  }

  tell(text: string, isFault = false): void {
    const note = { text, isFault };
    this.note = note;
    this.changed();
    if (!isFault) setTimeout(() => this.note === note && this.dismiss(), NOTE_MS);
  }

  dismiss(): void {
    this.note = undefined;
    this.changed();
  }

  /** An edit of sources is refused if the values that it replaces are no longer those on the screen. */
  apply(side: SessionKind, commands: readonly Command[]): Promise<CommandResult> {
    let expectations: Command[] | undefined;
    const edits = commands.filter(isValueCommand);
    const isCall = edits.some(({ op }) => op === "call");
    const send = async () => {
      const tree = this[side];
      expectations ??= (side === "sources" ? edits : []).flatMap(({ id, path }) => {
        const state = tree?.stateOf(id);
        return state ? { op: "expect", id, path, value: valueAt(state.value, path) } : [];
      });
      return (tree ?? this.providers[side]).apply([...expectations, ...commands]);
    };
    return this.write(isCall ? undefined : side, describe(commands), send);
  }

  /** Writes take turns, so that each starts from what the last one left. Without `side`, it cannot be undone. */
  async write(side: SessionKind | undefined, what: string, send: () => Promise<CommandResult>): Promise<CommandResult> {
    const page = location.hash;
    const outcome = await this.inTurn(send);
    if (!outcome.ok && !this.socket.peer) {
      this.unsent = [...this.unsent, { what, send: () => this.write(side, what, send) }];
      this.changed();
      return { ok: false, reason: "not saved, since the connection is lost; it is kept at the top of the page" };
    }
    if (outcome.ok && side && String(outcome.result) !== "") {
      this.done.push({ side, page, files: String(outcome.result) });
      this.undone.length = 0;
      this.changed();
    }
    return outcome;
  }

  async settle(edit: Unsent, isWanted: boolean): Promise<void> {
    this.unsent = this.unsent.filter((each) => each !== edit);
    this.changed();
    const outcome = isWanted ? await edit.send() : undefined;
    if (outcome?.ok === false) this.tell(`${edit.what} was not saved: ${outcome.reason}`, true);
  }

  /** The sources' history is the watcher's, so it outlasts the page. */
  async reverse(verb: "undo" | "redo"): Promise<void> {
    const [from, to] = verb === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    const outcome = await this.inTurn(async () => {
      const hasSources = verb === "undo" ? this.summary?.canUndo : this.summary?.canRedo;
      // What another page has taken back is no longer there to take.
      while (!hasSources && from.some(isOfGame) && from.at(-1)?.side === "sources") from.pop();
      const side = from.at(-1)?.side ?? "sources";
      const result = await (this[side] ?? this.providers[side])[verb]();
      const files = result.ok ? String(result.result) : undefined;
      // A game forgets a step that it cannot take back, and the sources' last step may be another page's.
      const own = side === "objects" ? from.length - 1 : from.findLastIndex((step) => step.files === files);
      const [step] = own < 0 ? [] : from.splice(own, 1);
      if (files !== undefined) to.push({ side, page: location.hash, files });
      if (result.ok && step) location.hash = step.page;
      return result;
    });
    const where = outcome.ok && Array.isArray(outcome.result) ? outcome.result.join(", ") : "the game";
    if (outcome.ok) this.tell(`${verb === "undo" ? "Undid" : "Redid"} the change in ${where}`);
    else this.tell(`Cannot ${verb}: ${outcome.reason}`, true);
  }

  private inTurn(work: () => Promise<CommandResult>): Promise<CommandResult> {
    this.saving += 1;
    this.changed();
    const result = this.queue
      .then(work)
      .catch((cause: Error): CommandResult => ({ ok: false, reason: cause.message }))
      .finally(() => {
        this.saving -= 1;
        this.changed();
      });
    this.queue = result;
    return result;
  }

  private async catchUp(): Promise<void> {
    this.generation += 1;
    this.changed();
    const opening = !this.sources && !this.isOpening && this.openSources();
    this.summary = await this.socket.ask<Summary>("summary");
    await opening;
    this.changed();
  }

  private async openSources(): Promise<void> {
    this.isOpening = true;
    this.sources = await Tree.over(this.providers.sources).catch(() => undefined);
    this.sources?.onChange(() => this.changed());
    this.isOpening = false;
  }
}

function isOfGame({ side }: Step): boolean {
  return side === "objects";
}

function describe(commands: readonly Command[]): string {
  const [first, ...others] = commands.filter(({ op }) => op !== "expect");
  const place = first && isValueCommand(first) ? ` ${describePath(first.path)}` : "";
  const value = first?.op === "set" && typeof first.value !== "object" ? ` = ${first.value}` : ` (${first?.op})`;
  return `${first?.id}${place}${value}${others.length > 0 ? `, and ${others.length} more` : ""}`;
}
