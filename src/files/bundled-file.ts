// Finds the programs in dist/ that run in a thread or a process of their own.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The search starts at the package's root, since callers run both from src/ and from a bundle in dist/. */
export function bundledFile(name: string): string {
  const { resolve } = createRequire(import.meta.url);
  return resolve(join(dirname(resolve("gamebake/package.json")), "dist", name));
}
