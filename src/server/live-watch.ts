// A watcher with a server, which keeps games up to date and lets tools reach them.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CACHE_FOLDER } from "../bake/cache.js";
import { type WatchReport, watchResultOf } from "../bake/watch/result.js";
import { Watch, type WatchSettings } from "../bake/watch/watch.js";
import { type Diagnostic, error, isError } from "../diagnostics/diagnostic.js";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { PROJECT_FILE } from "../files/file-system.js";
import { type BuildState, FILES, OBJECTS } from "../live/messages.js";
import { addressFileOf, readAddresses, type WatcherAddresses } from "../live/node-addresses.js";
import type { Peer } from "../rpc/peer.js";
import { serve } from "../rpc/remote.js";
import { GameObjects } from "./game-objects.js";
import { type GameInfo, type GameNews, Games } from "./games.js";
import { Published, serveBuildFile } from "./published.js";
import { sendText } from "./responses.js";
import { type ListenOptions, Server } from "./server.js";
import { Studio } from "./studio/studio.js";

export type { GameNews };

export interface LiveSettings extends WatchSettings {
  readonly listen: ListenOptions | false;
}

export interface LiveListener {
  onReport(report: WatchReport): void;
  onGameNews(news: GameNews): void;
}

const MOST_DIAGNOSTICS = 200;
const REMINDER_MS = 1000;

export class LiveWatch {
  /** Undefined if it does not listen. */
  addresses: WatcherAddresses | undefined;
  published: Published | undefined;
  readonly studio: Studio;
  private readonly watch: Watch;
  private readonly games: Games;
  private reminder: NodeJS.Timeout | undefined;
  private server: Server | undefined;
  private last: WatchReport | undefined;

  constructor(
    private readonly settings: LiveSettings,
    listener: LiveListener,
  ) {
    this.games = new Games(() => this.state(), listener.onGameNews);
    this.watch = new Watch(settings, (report) => {
      this.last = report;
      const out = "run" in report && resolve(this.root, report.run.verdict.out);
      if (out && this.server) this.published = Published.in(out, this.published) ?? this.published;
      this.games.announce();
      this.studio.follow(report);
      listener.onReport(report);
    });
    this.studio = new Studio(this.watch);
  }

  get root(): string {
    return this.watch.root;
  }

  async start(): Promise<void> {
    if (this.settings.listen) await this.listen(this.settings.listen);
    await this.watch.start();
    if (!this.addresses) return;
    this.leaveAddresses();
    // .bake may be deleted at any time, and another watcher takes its own addresses away when it ends.
    const isGone = () =>
      !existsSync(join(this.root, addressFileOf(this.settings.target))) && existsSync(join(this.root, PROJECT_FILE));
    this.reminder = setInterval(() => isGone() && this.leaveAddresses(), REMINDER_MS).unref();
  }

  async close(): Promise<void> {
    const { root, addresses, settings } = this;
    clearInterval(this.reminder);
    if (addresses && readAddresses(root, settings.target)?.live === addresses.live)
      rmSync(join(root, addressFileOf(settings.target)), { force: true });
    await Promise.all([this.server?.close(), this.watch.close()]);
  }

  private async listen(options: ListenOptions): Promise<void> {
    const server = new Server(options, {
      game: {
        connect: (peer) => this.games.accept(peer),
        request: async (path, request, response) =>
          path.startsWith(FILES)
            ? serveBuildFile(this.published, path.slice(FILES.length), request, response)
            : sendText(response, 404, "only the build is here"),
      },
      tool: {
        connect: (peer) => this.acceptTool(peer),
        request: (path, request, response, query) => this.studio.respond(path, request, response, query),
      },
    });
    try {
      this.addresses = await server.listen();
      this.server = server;
    } catch (cause) {
      // Baking is still of use where nothing may listen, unless a place to listen was asked for.
      if (!(cause instanceof Failure) || options.port !== undefined || options.host !== undefined) throw cause;
      this.settings.onNotice?.(`there is no live link: ${cause.message}`);
    }
  }

  private acceptTool(peer: Peer): void {
    const objects = new GameObjects(this.games, () => this.watch.project);
    const list = (): GameInfo[] => this.games.connected.map(({ number, name }) => ({ number, name }));
    serve(objects, peer, OBJECTS);
    this.studio.accept(peer);
    peer.answer({ ping() {}, games: list, chooseGame: (number: number) => objects.choose(number) });
    peer.onClose(this.games.subscribe(() => peer.tell("games", list())));
  }

  private leaveAddresses(): void {
    const file = join(this.root, addressFileOf(this.settings.target));
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(join(this.root, CACHE_FOLDER, ".gitignore"), "*\n");
      rmSync(file, { force: true });
      writeFileSync(file, `${JSON.stringify(this.addresses)}\n`, { mode: 0o600 });
    } catch (cause) {
      clearInterval(this.reminder);
      this.settings.onNotice?.(`tools will not find this watcher: ${reasonOf(cause)}`);
    }
  }

  private state(): BuildState {
    const { published, last } = this;
    const { project } = this.watch;
    const checksums = published?.checksums;
    return {
      version: checksums && published?.version,
      hasBlobs: project.isPrepared && !project.setup.target?.options.release,
      checksums: checksums ?? {},
      diagnostics: last ? diagnosticsOf(last) : [],
    };
  }
}

/** The errors first. A failure that has no place is one too. */
function diagnosticsOf(report: WatchReport): Diagnostic[] {
  const { diagnostics, failure } = watchResultOf(report);
  const errors = diagnostics.filter(isError);
  if (failure !== undefined && errors.length === 0)
    errors.push({ ...error("bad-project", "bake.json", failure), code: "failure" });
  return [...errors, ...diagnostics.filter((each) => !isError(each))].slice(0, MOST_DIAGNOSTICS);
}
