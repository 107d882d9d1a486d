// These functions carry a `Provider` across a socket: `serve` on the side that has it, and `remoteProvider` on the
// other. Several providers can share a socket, each under its own name.
import type { Command } from "../tree/commands.js";
import { areEqual } from "../tree/handle.js";
import type { Provider, ProviderIndex } from "../tree/provider.js";
import type { Peer } from "./peer.js";

export function serve(provider: Provider, peer: Peer, name: string): void {
  let sent: ProviderIndex | undefined;
  let unsubscribe: (() => void) | undefined;
  peer.onClose(() => unsubscribe?.());
  peer.addMethods({
    // The index is requested after every change, and its model is large, so only the members that changed are sent.
    async [`${name}.index`](): Promise<Partial<ProviderIndex>> {
      const index = await provider.index();
      const previous = sent;
      sent = index;
      return Object.fromEntries(
        Object.entries(index).filter(([part, value]) => !areEqual(previous?.[part as keyof ProviderIndex], value)),
      );
    },
    [`${name}.read`]: (ids: string[]) => provider.read(ids),
    [`${name}.apply`]: (commands: Command[]) => provider.apply(commands),
    [`${name}.undo`]: () => provider.undo(),
    [`${name}.redo`]: () => provider.redo(),
    [`${name}.listen`](isWanted: boolean) {
      unsubscribe?.();
      unsubscribe = isWanted && !peer.isClosed ? provider.subscribe(() => peer.notify(`${name}.changed`)) : undefined;
    },
  });
}

export function remoteProvider(peer: Peer, name: string): Provider {
  const listeners = new Set<() => void>();
  let index: ProviderIndex | undefined;
  peer.addMethods({
    [`${name}.changed`]() {
      for (const listener of listeners) listener();
    },
  });
  return {
    async index() {
      const changes = await peer.request<ProviderIndex>(`${name}.index`);
      if (Object.keys(changes).length > 0) index = { ...index, ...changes };
      return index as ProviderIndex;
    },
    read: (ids) => peer.request(`${name}.read`, ids),
    apply: (commands) => peer.request(`${name}.apply`, commands),
    undo: () => peer.request(`${name}.undo`),
    redo: () => peer.request(`${name}.redo`),
    subscribe(listener) {
      if (listeners.add(listener).size === 1) peer.notify(`${name}.listen`, true);
      return () => {
        if (listeners.delete(listener) && listeners.size === 0) peer.notify(`${name}.listen`, false);
      };
    },
  };
}
