// The game's end of the live link: it keeps the watcher's latest good build ready until the game takes it.

import type { Peer } from "../rpc/peer.js";
import { serve } from "../rpc/remote.js";
import { ContentError } from "../runtime/format/errors.js";
import type { Model } from "../runtime/format/model.js";
import { type Content, internalsOf } from "../runtime/loader/content.js";
import { reflect } from "../runtime/loader/evolution/reflection.js";
import type { AnyContent, ScriptError } from "../runtime/vm/api.js";
import { reasonOf } from "../runtime/vm/trace.js";
import type { Link, LinkOptions } from "./api.js";
import { type Address, Connection, type Socket } from "./connection.js";
import type { Change } from "./difference.js";
import { Fetcher } from "./fetcher.js";
import { type BuildState, FILES, type Hello, type Notice, OBJECTS, PROTOCOL } from "./messages.js";
import { GameProvider } from "./objects/provider.js";
import { loadedIn, Swap } from "./swap.js";

const RETRY_MS = 1000;

export async function openLink(
  content: AnyContent,
  address: Address,
  options: LinkOptions,
  dial: (url: string) => Socket,
): Promise<Link> {
  const { running } = internalsOf(content);
  if (running.onScriptError) throw new Error("this content has a live link already; close that one first");
  const link = new LiveLink(content as Content, address, options, dial);
  await link.open();
  return link;
}

class LiveLink implements Link {
  readonly #content: Content;
  readonly #options: LinkOptions;
  readonly #connection: Connection;
  readonly #fetcher: Fetcher;
  readonly #objects: GameProvider;
  /** Those that the game's code was compiled against, if it loads through content.ts. */
  readonly #compiled: Content["types"] | undefined;
  #peer: Peer | undefined;
  #state: BuildState | undefined;
  /** The version that the game has, or that is waiting or refused. */
  #fetched: string | undefined;
  #swap: Swap | undefined;
  #refusal: string | undefined;
  #mismatches: readonly string[] = [];
  #fetching: Promise<void> | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #shown: unknown[] = [];
  #isOpen = false;

  constructor(content: Content, address: Address, options: LinkOptions, dial: (url: string) => Socket) {
    const { expected } = internalsOf(content).options;
    this.#content = content;
    this.#options = options;
    this.#fetcher = new Fetcher(internalsOf(content));
    this.#objects = new GameProvider(content);
    this.#compiled = expected === undefined ? undefined : reflect(JSON.parse(expected) as Model);
    this.#connection = new Connection(address, dial, {
      opened: (peer, url) => this.#greet(peer, url),
      lost: () => {
        this.#peer = undefined;
        this.#tellGame();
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

  /** A build that is newer than the game's is waiting by the time that this settles. */
  async open(): Promise<void> {
    internalsOf(this.#content).running.onScriptError = this.#report;
    try {
      await this.#connection.open();
    } catch (cause) {
      this.close();
      throw cause;
    }
    await this.#fetching;
    this.#isOpen = true;
    // By then `connect` has given the game its link.
    setTimeout(() => this.#tellGame());
  }

  apply(): Change | undefined {
    const swap = this.#swap;
    const { packages, running } = internalsOf(this.#content);
    if (!swap || packages.isLoading) return undefined;
    for (const { machine } of running.worlds)
      if (machine.isBusy) throw new Error("apply cannot be called while scripts are running");
    this.#swap = undefined;
    if (swap.isOutdated) {
      this.#fetched = undefined;
      this.#follow();
    }
    const isTaken = !swap.isOutdated && this.#accepts(swap);
    if (isTaken && !this.#compiled) this.#mismatches = [];
    for (const { message } of isTaken ? swap.commit() : []) this.#notify({ severity: "warning", message });
    // The game may be inside `onStatus`.
    queueMicrotask(() => this.#tellGame());
    return isTaken ? swap.change : undefined;
  }

  expose(type: string, key: string, object: object): () => void {
    return this.#objects.expose(type, key, object);
  }

  close(): void {
    const { running } = internalsOf(this.#content);
    if (running.onScriptError === this.#report) running.onScriptError = undefined;
    this.#isOpen = false;
    this.#peer = undefined;
    this.#swap = undefined;
    clearTimeout(this.#retry);
    this.#connection.close();
  }

  async #greet(peer: Peer, url: URL): Promise<void> {
    const hello: Hello = { protocol: PROTOCOL, name: this.#options.name ?? "the game" };
    serve(this.#objects, peer, OBJECTS);
    // It may come in one piece with the answer, and be heard first.
    let later: BuildState | undefined;
    peer.answer({
      build: (state: BuildState) => {
        if (this.#peer === peer) this.#take(state, false);
        else later = state;
      },
    });
    const first = await peer.ask<BuildState>("hello", hello);
    this.#peer = peer;
    this.#fetcher.folder = `${url.origin.replace(/^ws/, "http")}${url.pathname.replace(/\/?$/, "/")}${FILES}`;
    this.#fetched = undefined;
    this.#mismatches = [];
    this.#take(later ?? first, true);
    for (const { machine } of internalsOf(this.#content).running.worlds)
      for (const { error } of machine.population.byId.values()) if (error) this.#report(error);
  }

  #take(state: BuildState, isFirst: boolean): void {
    if (!Array.isArray(state.diagnostics)) throw new TypeError("this is not the state of a build");
    if (state.version !== undefined && (isFirst || this.#compiled)) this.#compareTypes(state);
    this.#state = state;
    this.#follow();
    this.#tellGame();
  }

  #compareTypes({ checksums }: BuildState): void {
    const mismatches = Object.entries(this.#compiled ?? this.#content.types).flatMap(([type, { checksum }]) => {
      const built = Object.hasOwn(checksums, type) ? checksums[type] : undefined;
      if (built === checksum) return [];
      return `the type ${type} has the checksum ${checksum} in the game, and ${built ?? "none"} in the build`;
    });
    for (const message of mismatches)
      if (!this.#mismatches.includes(message)) this.#notify({ severity: "warning", message });
    this.#mismatches = mismatches;
  }

  #follow(): void {
    if (this.#fetching || !this.#peer || this.#fetched === this.#state?.version) return;
    clearTimeout(this.#retry);
    this.#fetching = this.#fetch(this.#state as BuildState).then((isDone) => {
      this.#fetching = undefined;
      if (isDone) this.#follow();
      else if (this.#peer) this.#retry = setTimeout(() => this.#follow(), RETRY_MS);
      this.#tellGame();
    });
  }

  /** False if it is worth trying again in a while. */
  async #fetch({ version, hasBlobs }: BuildState): Promise<boolean> {
    const current = internalsOf(this.#content);
    const loaded = loadedIn(current);
    try {
      const build = version === undefined ? undefined : await this.#fetcher.open(current);
      if (!this.#peer || internalsOf(this.#content) !== current || loadedIn(current) !== loaded) return true;
      this.#swap = build && new Swap(this.#content, build.content, hasBlobs);
      this.#refusal = undefined;
    } catch (cause) {
      if (this.#state?.version !== version) return true;
      this.#refuse(cause);
      if (!(cause instanceof ContentError) || cause.code === "unreadable") return false;
    }
    this.#fetched = version;
    return true;
  }

  #accepts(swap: Swap): boolean {
    try {
      swap.check();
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

  readonly #report = ({ message, stack = message }: ScriptError): void => {
    this.#notify({ severity: "error", message, details: stack.slice(message.length + 1).split("\n") });
  };

  #notify(notice: Notice): void {
    this.#peer?.tell("notice", notice);
  }

  #tellGame(): void {
    const status = [this.isConnected, this.#swap, JSON.stringify([this.diagnostics, this.warnings])];
    if (!this.#isOpen || status.every((part, i) => part === this.#shown[i])) return;
    this.#shown = status;
    // What it throws is the game's to see, and must not stop the link.
    queueMicrotask(() => this.#options.onStatus?.(this));
  }
}
