import manifest from "../../package.json" with { type: "json" };

/** A hash of the bundled code, which the bundler fills in. */
declare const GAMEBAKE_CODE_HASH: string | undefined;

export const VERSION = manifest.version;

/** A cache is trusted only by the very code that wrote it. */
export const CODE_IDENTITY = `${VERSION} ${typeof GAMEBAKE_CODE_HASH === "string" ? GAMEBAKE_CODE_HASH : "source"}`;
