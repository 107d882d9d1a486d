// Writes the `files` of a proposed source, as a short glob that matches a given set of files and no others.
import { posix } from "node:path";

export function commonFolder(files: readonly string[]): string {
  return files.reduce(
    (folder, file) => {
      let shared = folder;
      while (shared !== "." && !file.startsWith(`${shared}/`)) shared = posix.dirname(shared);
      return shared;
    },
    posix.dirname(files[0] as string),
  );
}

export function globsOf(files: readonly string[], all: readonly string[]): string | string[] {
  const literal = (file: string) => file.replace(/[[\]{}*?!]/g, "\\$&");
  if (files.length === 1) return literal(files[0] as string);
  const folder = commonFolder(files);
  const prefix = folder === "." ? "" : `${folder}/`;
  const isDeep = files.some((file) => posix.dirname(file) !== folder);
  const extensions = [...new Set(files.map((file) => posix.extname(file).slice(1).toLowerCase()))].sort();
  const own = new Set(files);
  const names = new Set(files.map((file) => posix.basename(file)));
  const [name = ""] = names;
  const isMatched = (file: string) =>
    (isDeep ? file.startsWith(prefix) : posix.dirname(file) === folder) &&
    (names.size > 1 || names.has(posix.basename(file))) &&
    extensions.includes(posix.extname(file).slice(1).toLowerCase());
  const unwanted = all.filter((file) => !own.has(file) && isMatched(file));
  // A file that is listed by its path gets its bare name as its key, so a list works only if the names differ.
  if ((unwanted.length >= files.length || folder === ".") && names.size === files.length) return files.map(literal);
  const tail = names.size === 1 ? literal(name) : `*.${extensions.length > 1 ? `{${extensions}}` : extensions[0]}`;
  const glob = `${literal(prefix)}${isDeep ? "**/" : ""}${tail}`;
  return unwanted.length === 0 ? glob : [glob, ...unwanted.map((file) => `!${literal(file)}`)];
}
