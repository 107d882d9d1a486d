// `LiveLink` is the game's end of the live link. It downloads the watcher's latest good build, and keeps it ready until
// the game calls `apply`.

import type { Peer } from "../rpc/peer.js";
import { serve } from "../rpc/remote.js";
import { ContentError } from "../runtime/format/errors.js";
import type { Model } from "../runtime/format/model.js";
import { type BuildRef, buildRefOf } from "../runtime/loader/build-ref.js";
import type { Content } from "../runtime/loader/content.js";
import { reflect } from "../runtime/loader/evolution/reflection.js";
import type { AnyContent, ScriptError } from "../runtime/vm/api.js";
import { ErrorQueue } from "../runtime/vm/error-queue.js";
import { reasonOf } from "../runtime/vm/script-error.js";
import { type WorldRegistry, worldRegistryOf } from "../runtime/vm/world-registry.js";
import type { Link, LinkOptions } from "./api.js";
import type { Change } from "./comparison.js";
import { Connection, type LinkAddress, type Socket } from "./connection.js";
import { Fetcher } from "./fetcher.js";
import { type BuildState, FILES_PATH, type Hello, type Notice, OBJECTS_PROVIDER, PROTOCOL } from "./messages.js";
import { GameProvider } from "./objects/game-provider.js";
import { Swap } from "./swap.js";

const RETRY_MS = 1000;

export async function openLink(
  content: AnyContent,
  address: LinkAddress,
  options: LinkOptions,
  openSocket: (url: string) => Socket,
): Promise<Link> {
  const buildRef = buildRefOf(content);
  const registry = worldRegistryOf(buildRef);
  if (registry.onScriptError) throw new Error("this content has a live link already; close that one first");
  const link = new LiveLink(buildRef, registry, address, options, openSocket);
  await link.open();
  return link;
}

class LiveLink implements Link {
  readonly #buildRef: BuildRef;
  readonly #registry: WorldRegistry;
  readonly #options: LinkOptions;
  readonly #connection: Connection;
  readonly #fetcher: Fetcher;
  readonly #objects: GameProvider;
  /** The types that the game's code was compiled against, if it loads through the generated content.ts. */
  readonly #compiledTypes: Content["types"] | undefined;
  #peer: Peer | undefined;
  /** The watcher's latest report. */
  #state: BuildState | undefined;
  /** How often the watcher's version has changed. Undoing an edit brings a version back, so comparing two misleads. */
  #versionChanges = 0;
  /** The last version that needs no more fetching: the game has it, it is waiting, or it was refused. */
  #fetchedVersion: string | undefined;
  /** The build that is waiting for `apply`. */
  #swap: Swap | undefined;
  /** Why the latest build cannot be taken. */
  #refusal: string | undefined;
  #mismatches: readonly string[] = [];
  #fetching: Promise<void> | undefined;
  #readingRemainingPacks: Promise<void> | undefined;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;
  /** The status at the last call of `onStatus`. */
  #reportedStatus: unknown[] = [];
  #isOpen = false;

  constructor(
    buildRef: BuildRef,
    registry: WorldRegistry,
    address: LinkAddress,
    options: LinkOptions,
    openSocket: (url: string) => Socket,
  ) {
    const { expected } = buildRef.options;
    this.#buildRef = buildRef;
    this.#registry = registry;
    this.#options = options;
    this.#fetcher = new Fetcher(buildRef.current, buildRef.options);
    this.#objects = new GameProvider(buildRef, registry);
    this.#compiledTypes = expected === undefined ? undefined : reflect(JSON.parse(expected) as Model);
    this.#connection = new Connection(address, openSocket, {
      opened: (peer, url) => this.#handshake(peer, url),
      lost: () => {
        this.#peer = undefined;
        this.#reportStatus();
      },
    });
  }

  get isConnected(): boolean {
    return !!this.#peer;
  }

  get isWaiting(): boolean {
    return !!this.#swap;
  }

  get diagnostics(): Link["diagnostics"] {
    return this.#state?.diagnostics ?? [];
  }

  get warnings(): readonly string[] {
    return this.#refusal === undefined ? this.#mismatches : [...this.#mismatches, this.#refusal];
  }

  /** Connects to the watcher. If the watcher has a newer build, that build is waiting by the time this resolves. */
  async open(): Promise<void> {
    this.#registry.onScriptError = this.#reportScriptError;
    try {
      await this.#connection.open();
    } catch (cause) {
      this.close();
      throw cause;
    }
    await this.#readRemainingPacks();
    await this.#fetching;
    this.#isOpen = true;
    // The first `onStatus` is put off until `connect` has returned the link to the game.
    setTimeout(() => this.#reportStatus());
  }

  apply(): Change | undefined {
    const swap = this.#swap;
    if (!swap || this.#buildRef.current.packages.isLoading) return undefined;
    for (const { machine } of this.#registry.worlds)
      if (machine.isBusy) throw new Error("apply cannot be called while scripts are running");
    this.#swap = undefined;
    if (swap.isOutdated) {
      this.#fetchedVersion = undefined;
      this.#fetchLatest();
    }
    const isTaken = !swap.isOutdated && this.#tryToPrepare(swap);
    if (isTaken && !this.#compiledTypes) this.#mismatches = [];
    for (const message of isTaken ? swap.commit() : []) this.#notify({ severity: "warning", message });
    // The status is reported later, because the game may have called `apply` from inside `onStatus`.
    queueMicrotask(() => this.#reportStatus());
    return isTaken ? swap.change : undefined;
  }

  expose(type: string, key: string, object: object): () => void {
    return this.#objects.expose(type, key, object);
  }

  close(): void {
    if (this.#registry.onScriptError === this.#reportScriptError) this.#registry.onScriptError = undefined;
    this.#isOpen = false;
    this.#peer = undefined;
    this.#swap = undefined;
    clearTimeout(this.#retryTimer);
    this.#connection.close();
  }

  async #handshake(peer: Peer, url: URL): Promise<void> {
    const hello: Hello = { protocol: PROTOCOL, name: this.#options.name ?? "the game" };
    serve(this.#objects, peer, OBJECTS_PROVIDER);
    // A "build" message can arrive together with the answer to "hello", and be handled first. It is the newer of the
    // two.
    let newerState: BuildState | undefined;
    peer.addMethods({
      build: (state: BuildState) => {
        if (this.#peer === peer) this.#onBuildState(state, false);
        else newerState = state;
      },
    });
    const first = await peer.request<BuildState>("hello", hello);
    this.#peer = peer;
    this.#fetcher.baseUrl = `${url.origin.replace(/^ws/, "http")}${url.pathname.replace(/\/?$/, "/")}${FILES_PATH}`;
    this.#fetchedVersion = undefined;
    this.#mismatches = [];
    this.#onBuildState(newerState ?? first, true);
    const errors = new ErrorQueue();
    for (const { machine } of this.#registry.worlds)
      for (const { error } of machine.population.byId.values()) if (error) errors.add(error);
    errors.flush(this.#reportScriptError);
  }

  #onBuildState(state: BuildState, isFirst: boolean): void {
    if (!Array.isArray(state.diagnostics)) throw new TypeError("this is not the state of a build");
    if (state.version !== undefined && (isFirst || this.#compiledTypes)) this.#compareTypes(state);
    if (state.version !== this.#state?.version) this.#versionChanges += 1;
    this.#state = state;
    this.#fetchLatest();
    this.#reportStatus();
  }

  #compareTypes({ checksums }: BuildState): void {
    const mismatches = Object.entries(this.#compiledTypes ?? this.#buildRef.current.types).flatMap(
      ([type, { checksum }]) => {
        const built = Object.hasOwn(checksums, type) ? checksums[type] : undefined;
        if (built === checksum) return [];
        return `the type ${type} has the checksum ${checksum} in the game, and ${built ?? "none"} in the build`;
      },
    );
    for (const message of mismatches)
      if (!this.#mismatches.includes(message)) this.#notify({ severity: "warning", message });
    this.#mismatches = mismatches;
  }

  /** Reads the packs that lazy content lacks, before the watcher's next build deletes them. */
  #readRemainingPacks(): Promise<void> {
    this.#readingRemainingPacks ??= this.#buildRef.current.packages.stopBeingLazy();
    return this.#readingRemainingPacks;
  }

  /** Fetches the watcher's latest version, unless that is done or a fetch is under way. */
  #fetchLatest(): void {
    if (this.#fetching || !this.#peer || this.#fetchedVersion === this.#state?.version) return;
    clearTimeout(this.#retryTimer);
    this.#fetching = this.#fetch(this.#state as BuildState).then((isDone) => {
      this.#fetching = undefined;
      if (isDone) this.#fetchLatest();
      else if (this.#peer) this.#retryTimer = setTimeout(() => this.#fetchLatest(), RETRY_MS);
      this.#reportStatus();
    });
  }

  /** Fetches a build and makes it the waiting one. Returns false after a failure that is worth a retry. */
  async #fetch({ version, hasBlobs }: BuildState): Promise<boolean> {
    const changesAtStart = this.#versionChanges;
    const isOvertaken = () => this.#versionChanges !== changesAtStart;
    await this.#readRemainingPacks();
    const { current } = this.#buildRef;
    const { signature } = current.packages;
    try {
      const build = version === undefined ? undefined : await this.#fetcher.open(current);
      // If the link was lost, or the game's build, packages or language changed meanwhile, the download is dropped.
      // `#fetchedVersion` is not set, so it will be fetched again.
      if (!this.#peer || this.#buildRef.current !== current || current.packages.signature !== signature) return true;
      this.#swap = build && new Swap(this.#buildRef, this.#registry, build, hasBlobs);
      this.#refusal = undefined;
    } catch (cause) {
      if (isOvertaken()) return true;
      this.#refuse(cause);
      if (!(cause instanceof ContentError) || cause.code === "unreadable") return false;
    }
    // A download that was overtaken may have got any of the builds that came meanwhile.
    this.#fetchedVersion = isOvertaken() ? undefined : version;
    return true;
  }

  #tryToPrepare(swap: Swap): boolean {
    try {
      swap.prepare();
      return true;
    } catch (cause) {
      this.#refuse(cause);
      return false;
    }
  }

  #refuse(cause: unknown): void {
    const message = `the new build is not taken: ${reasonOf(cause)}`;
    if (message !== this.#refusal) this.#notify({ severity: "error", message });
    this.#refusal = message;
  }

  readonly #reportScriptError = ({ message, stack = message }: ScriptError): void => {
    this.#notify({ severity: "error", message, details: stack.slice(message.length + 1).split("\n") });
  };

  #notify(notice: Notice): void {
    this.#peer?.notify("notice", notice);
  }

  #reportStatus(): void {
    const status = [this.isConnected, this.#swap, JSON.stringify([this.diagnostics, this.warnings])];
    if (!this.#isOpen || status.every((part, i) => part === this.#reportedStatus[i])) return;
    this.#reportedStatus = status;
    // `onStatus` runs in a microtask of its own, so that an error in it reaches the game and does not stop the link.
    queueMicrotask(() => this.#options.onStatus?.(this));
  }
}
