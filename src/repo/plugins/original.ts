// The key under which a plugin's node keeps its document node. It has a file of its own, so that a plugin's thread need
// not load the code of the formats.

/** Spreading copies a symbol, but `Object.keys` hides it. */
export const ORIGINAL = Symbol("original");
