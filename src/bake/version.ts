// The version of gamebake, and an identity of its exact code for the caches.
import manifest from "../../package.json" with { type: "json" };

/** A hash of the bundled code, which the bundler fills in. */
declare const GAMEBAKE_CODE_HASH: string | undefined;

export const VERSION = manifest.version;

/** A cache stores this string and is used only if it matches, so the cache's format needs no version of its own. */
export const CODE_IDENTITY = `${VERSION} ${typeof GAMEBAKE_CODE_HASH === "string" ? GAMEBAKE_CODE_HASH : "source"}`;
