// The version of gamebake, and a hash of its exact code for the caches.
import manifest from "../../package.json" with { type: "json" };

/** A hash of the bundled command, with the libraries in it. The bundler fills it in. */
declare const GAMEBAKE_CODE_HASH: string | undefined;

export const VERSION = manifest.version;

export const CODE_HASH = typeof GAMEBAKE_CODE_HASH === "string" ? GAMEBAKE_CODE_HASH : "source";
