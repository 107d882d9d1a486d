// `bakedProvider` shows a loaded build to the property tree. Every edit is refused.

import { splitAddress } from "../runtime/format/data/address.js";
import type { OpenBuild } from "../runtime/loader/load.js";
import type { CommandResult } from "./commands.js";
import type { Provider } from "./provider.js";

export function bakedProvider({ model, content }: Pick<OpenBuild, "model" | "content">): Provider {
  const types = model.types.map(({ name }) => name);
  const refuse = async (): Promise<CommandResult> => ({
    ok: false,
    reason: "baked content is read-only; edit its sources",
  });
  return {
    index: async () => ({
      model,
      ids: types.flatMap((type) => content.keys(type).map((key) => `${type}:${key}`)),
      isReadOnly: true,
    }),
    read: async (ids) =>
      ids.map(splitAddress).map(({ type, key }) => {
        const value = key !== undefined && types.includes(type) ? content.find(type, key) : undefined;
        return value === undefined ? null : { value, origins: {} };
      }),
    apply: refuse,
    undo: refuse,
    redo: refuse,
    subscribe: () => () => {},
  };
}
