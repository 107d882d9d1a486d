// Takes from a loaded project what inference works from: the records of each type, and the keys that they may name.
import { keyNameOf } from "../formats/document.js";
import { nameMatcher } from "../formats/name-matcher.js";
import type { Catalog } from "../repo/catalog.js";
import type { Project } from "../repo/project.js";
import type { Source } from "../repo/setup.js";
import { takeDirectives } from "../repo/sources/directives.js";
import type { KeysByType } from "../schema/infer/references.js";
import type { Sample } from "../schema/infer/samples.js";
import type { KnownWrappers } from "../schema/infer/wrappers.js";

/** Returns the records of a type, without their directives, and teaches `wrappers` the lists in them. */
export function samplesOf(project: Project, type: string, wrappers: KnownWrappers): Sample[] {
  const resolver = project.assets.resolverOf(type, true);
  const catalog = project.catalogs.get(type) as Catalog;
  const entries = [...catalog.records()];
  const inherits = entries.some(({ parents }) => parents.length > 0);
  return entries.flatMap((entry) => {
    const source = resolver.type.sources[entry.owner.source] as Source;
    const { traced, keyField } = resolver.record(entry) ?? {};
    if (!traced) return [];
    const { node } = takeDirectives(traced.node, source, () => {});
    wrappers.learn(node);
    // A template's operators wait for the values of a child's other parents.
    const mayPatch = entry.parents.length > 0 || (inherits && entry.isAbstract) || !!source.options.overlay;
    const record = {
      key: entry.key,
      keyField: source.options.key === undefined || keyNameOf(node) ? keyField : source.options.key,
      ignores: source.binding.ignores,
      mayPatch,
      wrappers,
    };
    return { node, record };
  });
}

export function keysOf(project: Project): KeysByType {
  return new Map(
    Array.from(project.catalogs, ([type, catalog]) => {
      const keys = new Set([...catalog.records()].flatMap(({ key, isAbstract }) => (isAbstract ? [] : key)));
      const { ignoreCase: ignoresCase = false, externalKeys } = project.setup.file.types[type] ?? {};
      const fold = (text: string) => (ignoresCase ? text.toLowerCase() : text).normalize("NFC");
      const matches = nameMatcher(externalKeys?.map(fold));
      return [type, { keys, ignoresCase, isExternal: matches && ((key: string) => matches(fold(key))) }];
    }),
  );
}
