// The `redirects` of bake.json, which map former keys to current ones so that old saved games still find their assets.
import { type Diagnostic, error, warning } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { Manifest } from "../runtime/format/manifest.js";
import type { Project } from "./project.js";

/** Returns the redirects for the manifest: those whose old key is unused, and whose new key is in the build. */
export function redirectsOf(
  { setup, catalogs }: Project,
  isKept: (type: string, key: string) => boolean,
): Manifest["redirects"] {
  const types = Object.entries(setup.file.redirects).flatMap(([type, keys]) => {
    const pairs = Object.entries(keys).map((pair) => pair.map((key) => key.normalize("NFC")) as [string, string]);
    const live = pairs
      .filter(([old, key]) => catalogs.get(type)?.get(old)?.isAbstract !== false && isKept(type, key))
      .filter(([, key]) => {
        const catalog = catalogs.get(type);
        const entry = catalog?.get(key);
        if (!catalog || !entry || catalog.isExternal(key)) return false;
        return setup.target?.has(type, catalog.packageFileOf(entry)) ?? true;
      })
      .sort();
    return live.length > 0 ? [[type, Object.fromEntries(live)] as const] : [];
  });
  return types.length > 0 ? Object.fromEntries(types.sort()) : undefined;
}

export function redirectDiagnostics(project: Project): Diagnostic[] {
  const {
    setup: { file },
    catalogs,
  } = project;
  return Object.entries(file.redirects).flatMap(([type, keys]) => {
    const catalog = catalogs.get(type);
    if (!catalog)
      return error("unknown-reference", file.rangeOf("redirects", type), `bake.json has no type called ${quote(type)}`);
    return Object.entries(keys).flatMap(([old, key]) => {
      const range = () => file.rangeOf("redirects", type, old);
      const message = `${type}:${old} exists again, so saves that meant ${quote(key)} get that`;
      if (catalog.get(old.normalize("NFC"))?.isAbstract === false)
        return warning("duplicate-key", range(), message, "give it another key, or remove this redirect");
      return project.assets.links.referenceError([key.normalize("NFC"), type], range()) ?? [];
    });
  });
}
