// These functions carry a `Provider` across a socket: `serve` on the side that has it, and `remoteProvider` on the
// other. Several providers can share a socket, each under its own name.
import type { Command } from "../tree/commands.js";
import { areEqual } from "../tree/handle.js";
import type { Index, Provider } from "../tree/provider.js";
import type { Peer } from "./peer.js";

export function serve(provider: Provider, peer: Peer, name: string): void {
  let sent: Index | undefined;
  let unsubscribe: (() => void) | undefined;
  peer.onClose(() => unsubscribe?.());
  peer.answer({
    // The index is requested after every change, and its model is large, so only the members that changed are sent.
    async [`${name}.index`](): Promise<Partial<Index>> {
      const index = await provider.index();
      const previous = sent;
      sent = index;
      return Object.fromEntries(
        Object.entries(index).filter(([part, value]) => !areEqual(previous?.[part as keyof Index], value)),
      );
    },
    [`${name}.read`]: (ids: string[]) => provider.read(ids),
    [`${name}.apply`]: (commands: Command[]) => provider.apply(commands),
    [`${name}.undo`]: () => provider.undo(),
    [`${name}.redo`]: () => provider.redo(),
    [`${name}.listen`](isWanted: boolean) {
      unsubscribe?.();
      unsubscribe = isWanted && !peer.isClosed ? provider.subscribe(() => peer.tell(`${name}.changed`)) : undefined;
    },
  });
}

export function remoteProvider(peer: Peer, name: string): Provider {
  const listeners = new Set<() => void>();
  let index: Index | undefined;
  peer.answer({
    [`${name}.changed`]() {
      for (const listener of listeners) listener();
    },
  });
  return {
    async index() {
      const changes = await peer.ask<Index>(`${name}.index`);
      if (Object.keys(changes).length > 0) index = { ...index, ...changes };
      return index as Index;
    },
    read: (ids) => peer.ask(`${name}.read`, ids),
    apply: (commands) => peer.ask(`${name}.apply`, commands),
    undo: () => peer.ask(`${name}.undo`),
    redo: () => peer.ask(`${name}.redo`),
    subscribe(listener) {
      if (listeners.add(listener).size === 1) peer.tell(`${name}.listen`, true);
      return () => {
        if (listeners.delete(listener) && listeners.size === 0) peer.tell(`${name}.listen`, false);
      };
    },
  };
}
