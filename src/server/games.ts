// Keeps the list of connected games, tells them of each build, and passes on their notices. What a game sends is
// checked and limited, since any program that has the address can connect as one.
import { type BuildState, type Hello, type Notice, OBJECTS_PROVIDER, PROTOCOL } from "../live/messages.js";
import type { Peer } from "../rpc/peer.js";
import { remoteProvider } from "../rpc/remote.js";
import type { Provider } from "../tree/provider.js";

export interface GameInfo {
  /** The game's number. Games are counted from 1, in the order in which they connect. */
  readonly number: number;
  readonly name: string;
}

export interface Game extends GameInfo {
  readonly peer: Peer;
  readonly objects: Provider;
}

/** Something to print about a game: a notice that it sent or, with no severity, that it connected or disconnected. */
export type GameNews = Omit<Notice, "severity"> & Partial<Notice> & { readonly game: string };

/** The most notices that are shown for one game between two builds. A hundred entities may fail in one frame. */
const MOST_NOTICES = 30;
const MOST_DETAILS = 20;
const LONGEST_LINE = 1000;
const LONGEST_NAME = 40;

export class Games {
  readonly connected: Game[] = [];
  /** The messages that have been shown for each game since the last build, so that none is repeated. */
  private readonly shownMessages = new Map<Game, Set<string>>();
  private readonly listeners = new Set<() => void>();
  private lastNumber = 0;

  constructor(
    private readonly state: () => BuildState,
    private readonly onNews: (news: GameNews) => void,
  ) {}

  accept(peer: Peer): void {
    let game: Game | undefined;
    peer.addMethods({
      ping() {},
      hello: ({ protocol, name }: Hello) => {
        if (protocol !== PROTOCOL) throw new Error("the game and the watcher have different versions of gamebake");
        game ??= this.register(peer, String(name).slice(0, LONGEST_NAME));
        return this.state();
      },
      notice: (notice: Notice) => game && this.reportNotice(game, notice),
    });
  }

  /** Calls `listener` whenever a game connects or disconnects. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  announceBuild(): void {
    this.shownMessages.clear();
    const state = this.connected.length > 0 && this.state();
    for (const { peer } of this.connected) peer.notify("build", state);
  }

  private register(peer: Peer, name: string): Game {
    const game = { number: ++this.lastNumber, name, peer, objects: remoteProvider(peer, OBJECTS_PROVIDER) };
    const reportConnection = (message: string) => {
      this.onNews({ game: name, message });
      for (const listener of this.listeners) listener();
    };
    this.connected.push(game);
    peer.onClose(() => {
      this.connected.splice(this.connected.indexOf(game), 1);
      this.shownMessages.delete(game);
      reportConnection("disconnected");
    });
    reportConnection("connected");
    return game;
  }

  private reportNotice(game: Game, { severity, message, details }: Notice): void {
    const truncate = (line: unknown) => String(line).slice(0, LONGEST_LINE);
    const shownMessages = this.shownMessages.get(game) ?? new Set();
    this.shownMessages.set(game, shownMessages);
    if (shownMessages.size > MOST_NOTICES || shownMessages.has(truncate(message))) return;
    shownMessages.add(truncate(message));
    const notice: Notice =
      shownMessages.size > MOST_NOTICES
        ? { severity: "warning", message: "it has more to say, which is not shown until the next build" }
        : {
            severity: severity === "error" ? severity : "warning",
            message: truncate(message),
            details: Array.isArray(details) ? details.slice(0, MOST_DETAILS).map(truncate) : [],
          };
    this.onNews({ ...notice, game: game.name });
  }
}
