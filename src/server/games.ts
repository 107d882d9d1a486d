// The games that are connected. What they send is checked, since any program with the address can be one.
import { type BuildState, type Hello, type Notice, OBJECTS, PROTOCOL } from "../live/messages.js";
import type { Peer } from "../rpc/peer.js";
import { remoteProvider } from "../rpc/remote.js";
import type { Provider } from "../tree/provider.js";

export interface GameInfo {
  /** From 1, in the order of connecting. */
  readonly number: number;
  readonly name: string;
}

export interface Game extends GameInfo {
  readonly peer: Peer;
  readonly objects: Provider;
}

/** Without a severity, it is of the connection itself. */
export type GameNews = Omit<Notice, "severity"> & Partial<Notice> & { readonly game: string };

/** For one game between two builds. A hundred entities may fail in one frame. */
const MOST_NOTICES = 30;
const MOST_DETAILS = 20;
const LONGEST_LINE = 1000;
const LONGEST_NAME = 40;

export class Games {
  readonly connected: Game[] = [];
  private readonly told = new Map<Game, Set<string>>();
  private readonly listeners = new Set<() => void>();
  private count = 0;

  constructor(
    private readonly state: () => BuildState,
    private readonly onNews: (news: GameNews) => void,
  ) {}

  accept(peer: Peer): void {
    let game: Game | undefined;
    peer.answer({
      ping() {},
      hello: ({ protocol, name }: Hello) => {
        if (protocol !== PROTOCOL) throw new Error("the game and the watcher have different versions of gamebake");
        game ??= this.join(peer, String(name).slice(0, LONGEST_NAME));
        return this.state();
      },
      notice: (notice: Notice) => game && this.hear(game, notice),
    });
  }

  /** The listener hears of games that come and go. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  announce(): void {
    this.told.clear();
    const state = this.connected.length > 0 && this.state();
    for (const { peer } of this.connected) peer.tell("build", state);
  }

  private join(peer: Peer, name: string): Game {
    const game = { number: ++this.count, name, peer, objects: remoteProvider(peer, OBJECTS) };
    const tell = (message: string) => {
      this.onNews({ game: name, message });
      for (const listener of this.listeners) listener();
    };
    this.connected.push(game);
    peer.onClose(() => {
      this.connected.splice(this.connected.indexOf(game), 1);
      this.told.delete(game);
      tell("disconnected");
    });
    tell("connected");
    return game;
  }

  private hear(game: Game, { severity, message, details }: Notice): void {
    const cut = (line: unknown) => String(line).slice(0, LONGEST_LINE);
    const told = this.told.get(game) ?? new Set();
    this.told.set(game, told);
    if (told.size > MOST_NOTICES || told.has(cut(message))) return;
    told.add(cut(message));
    const notice: Notice =
      told.size > MOST_NOTICES
        ? { severity: "warning", message: "it has more to say, which is not shown until the next build" }
        : {
            severity: severity === "error" ? severity : "warning",
            message: cut(message),
            details: Array.isArray(details) ? details.slice(0, MOST_DETAILS).map(cut) : [],
          };
    this.onNews({ ...notice, game: game.name });
  }
}
