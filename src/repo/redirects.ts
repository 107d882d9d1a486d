// The former keys that bake.json lists, so that those in saved games still lead somewhere.
import { type Diagnostic, error, warning } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { Manifest } from "../runtime/format/manifest.js";
import type { Project } from "./project.js";

/** Those that are in force, and lead to an asset of the build. */
export function redirectsOf(
  { setup, catalogs }: Project,
  isKept: (type: string, key: string) => boolean,
): Manifest["redirects"] {
  const types = Object.entries(setup.file.redirects).flatMap(([type, keys]) => {
    const pairs = Object.entries(keys).map((pair) => pair.map((key) => key.normalize("NFC")) as [string, string]);
    const live = pairs
      .filter(([old, key]) => catalogs.get(type)?.get(old)?.isAbstract !== false && isKept(type, key))
      .filter(([, key]) => setup.target?.has(type, catalogs.get(type)?.get(key)?.owner.file ?? "") ?? true)
      .sort();
    return live.length > 0 ? [[type, Object.fromEntries(live)] as const] : [];
  });
  return types.length > 0 ? Object.fromEntries(types.sort()) : undefined;
}

export function redirectFaults(project: Project): Diagnostic[] {
  const {
    setup: { file },
    catalogs,
  } = project;
  return Object.entries(file.redirects).flatMap(([type, keys]) => {
    const catalog = catalogs.get(type);
    if (!catalog)
      return error("unknown-reference", file.rangeOf("redirects", type), `bake.json has no type called ${quote(type)}`);
    return Object.entries(keys).flatMap(([old, key]) => {
      const place = () => file.rangeOf("redirects", type, old);
      const message = `there is a ${type} called ${quote(old)} again, so saves that meant ${quote(key)} get that`;
      if (catalog.get(old.normalize("NFC"))?.isAbstract === false)
        return warning("duplicate-key", place(), message, "give it another key, or remove this redirect");
      return project.assets.links.referenceFault([key.normalize("NFC"), type], place()) ?? [];
    });
  });
}
