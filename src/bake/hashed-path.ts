// A build's packs, model and derived files have a hash of their content in their names. A new build therefore never
// overwrites a file of the old one with other bytes, and bake can tell its own files from anyone else's.

const HASH_DIGITS = 16;

/**
 * Returns a path such as `packs/Enemy-0123456789abcdef.bin`, with `label` cut down to what is safe in a name or URL.
 */
export function hashedPath(folder: string, label: string, sha256: string, extension: string): string {
  const safeLabel =
    label
      .replace(/[^\w-]+/g, "_")
      .replace(/^-/, "_")
      .slice(0, 48) || "_";
  return `${folder}/${safeLabel}-${sha256.slice(0, HASH_DIGITS)}${extension}`;
}

export function isHashedPath(path: string, sha256: string): boolean {
  return path.includes(`-${sha256.slice(0, HASH_DIGITS)}`);
}
