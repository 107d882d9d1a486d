// Joins a watcher to a server. After each build it tells the connected games and the studio, and it lets tools reach
// both.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CACHE_FOLDER } from "../bake/cache.js";
import { type WatchReport, watchResultOf } from "../bake/watch/result.js";
import { ProjectWatcher, type WatchSettings } from "../bake/watch/watcher.js";
import { type Diagnostic, error, isError } from "../diagnostics/diagnostic.js";
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { PROJECT_FILE } from "../files/file-system.js";
import { type BuildState, FILES_PATH, OBJECTS_PROVIDER } from "../live/messages.js";
import { addressFileOf, readAddresses, type WatcherAddresses } from "../live/node-addresses.js";
import type { Peer } from "../rpc/peer.js";
import { serve } from "../rpc/remote.js";
import { GameObjects } from "./game-objects.js";
import { type GameInfo, type GameNews, Games } from "./games.js";
import { PublishedBuild, serveBuildFile } from "./published-build.js";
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
const ADDRESS_FILE_CHECK_MS = 1000;

export class LiveWatch {
  /** The URLs that games and tools connect to. They are undefined while no server listens. */
  addresses: WatcherAddresses | undefined;
  /** The last good build. It is read only while the server listens. */
  published: PublishedBuild | undefined;
  readonly studio: Studio;
  private readonly watch: ProjectWatcher;
  private readonly games: Games;
  private addressFileTimer: NodeJS.Timeout | undefined;
  private server: Server | undefined;
  private lastReport: WatchReport | undefined;

  constructor(
    private readonly settings: LiveSettings,
    listener: LiveListener,
  ) {
    this.games = new Games(() => this.buildState(), listener.onGameNews);
    this.watch = new ProjectWatcher(settings, (report) => {
      this.lastReport = report;
      const out = "run" in report && resolve(this.root, report.run.summary.out);
      if (out && this.server) this.published = PublishedBuild.open(out, this.published) ?? this.published;
      this.games.announceBuild();
      this.studio.onReport(report);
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
    this.writeAddressFile();
    // The address file can vanish: .bake may be deleted at any time, and a second watcher removes the file when it
    // ends.
    const isGone = () =>
      !existsSync(join(this.root, addressFileOf(this.settings.target))) && existsSync(join(this.root, PROJECT_FILE));
    this.addressFileTimer = setInterval(() => isGone() && this.writeAddressFile(), ADDRESS_FILE_CHECK_MS).unref();
  }

  async close(): Promise<void> {
    const { root, addresses, settings } = this;
    clearInterval(this.addressFileTimer);
    if (addresses && readAddresses(root, settings.target)?.live === addresses.live)
      rmSync(join(root, addressFileOf(settings.target)), { force: true });
    await Promise.all([this.server?.close(), this.watch.close()]);
  }

  private async listen(options: ListenOptions): Promise<void> {
    const server = new Server(options, {
      game: {
        connect: (peer) => this.games.accept(peer),
        request: async (path, request, response) =>
          path.startsWith(FILES_PATH)
            ? serveBuildFile(this.published, path.slice(FILES_PATH.length), request, response)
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
      // The watcher is still useful where it may not listen, so this is fatal only if a host or a port was asked for.
      if (!(cause instanceof Failure) || options.port !== undefined || options.host !== undefined) throw cause;
      this.settings.onNotice?.(`there is no live link: ${cause.message}`);
    }
  }

  private acceptTool(peer: Peer): void {
    const objects = new GameObjects(this.games, () => this.watch.project);
    const list = (): GameInfo[] => this.games.connected.map(({ number, name }) => ({ number, name }));
    serve(objects, peer, OBJECTS_PROVIDER);
    this.studio.accept(peer);
    peer.addMethods({ ping() {}, games: list, chooseGame: (number: number) => objects.choose(number) });
    peer.onClose(this.games.subscribe(() => peer.notify("games", list())));
  }

  /** Writes the file through which tools find this watcher. Only its owner may read it, since it holds the tokens. */
  private writeAddressFile(): void {
    const file = join(this.root, addressFileOf(this.settings.target));
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(join(this.root, CACHE_FOLDER, ".gitignore"), "*\n");
      rmSync(file, { force: true });
      writeFileSync(file, `${JSON.stringify(this.addresses)}\n`, { mode: 0o600 });
    } catch (cause) {
      clearInterval(this.addressFileTimer);
      this.settings.onNotice?.(`tools will not find this watcher: ${reasonOf(cause)}`);
    }
  }

  private buildState(): BuildState {
    const { published, lastReport } = this;
    const { project } = this.watch;
    const checksums = published?.checksums;
    return {
      version: checksums && published?.version,
      hasBlobs: project.isPrepared && !project.setup.target?.options.release,
      checksums: checksums ?? {},
      diagnostics: lastReport ? diagnosticsOf(lastReport) : [],
    };
  }
}

/** Lists the diagnostics that games are sent, errors first. A failure that came with no error is turned into one. */
function diagnosticsOf(report: WatchReport): Diagnostic[] {
  const { diagnostics, failure } = watchResultOf(report);
  const errors = diagnostics.filter(isError);
  if (failure !== undefined && errors.length === 0)
    errors.push({ ...error("bad-project", "bake.json", failure), code: "failure" });
  return [...errors, ...diagnostics.filter((each) => !isError(each))].slice(0, MOST_DIAGNOSTICS);
}
