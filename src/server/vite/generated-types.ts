// Keeps Vite from reloading the page, and so restarting the game, when only comments of a content.ts have changed. The
// file has the scripts' `///` comments and the schemas' descriptions, which designers reword while they play.
import type { Plugin } from "vite";
import { GENERATED_MARK } from "../../schema/generate/fbs.js";

/** A generated doc comment fills whole lines, and any end of a comment inside its text is escaped. */
const DOC_COMMENT = /^ *\/\*\*.*?\*\/\n/gms;

export function ignoreCommentChanges(): Pick<Plugin, "transform" | "hotUpdate"> {
  /** The text without comments of each generated file that pages have been served, by its path. */
  const served = new Map<string, string>();
  return {
    transform: {
      order: "pre",
      handler(code, id) {
        if (code.startsWith(GENERATED_MARK)) served.set(id, code.replace(DOC_COMMENT, ""));
      },
    },
    async hotUpdate({ type, file, read }) {
      if (type !== "update" || !served.has(file)) return undefined;
      return (await read()).replace(DOC_COMMENT, "") === served.get(file) ? [] : undefined;
    },
  };
}
