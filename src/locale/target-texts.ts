// Finds the texts that only a target bakes. An overlay hides the text that it replaces from the whole project, but a
// target that leaves the overlay's package out ships that text, so it must be translated too.
import { Assets } from "../repo/assets.js";
import type { Catalog } from "../repo/catalog.js";
import type { Project } from "../repo/project.js";
import { Target } from "../repo/target.js";
import { evaluateInFull } from "../repo/typed/evaluate.js";
import type { TextUse } from "./extract.js";

/** Returns the texts of each asset of the type that loses a layer in some target, as that target bakes it. */
export function targetTextsOf({ setup, catalogs, recorder }: Project, type: string): TextUse[] {
  const declared = setup.types.get(type);
  if (setup.target || !declared?.sources.some(({ options }) => options.overlay)) return [];
  const catalog = catalogs.get(type) as Catalog;
  const shapes = new Map(Array.from(setup.types, ([name, { schema }]) => [name, schema?.shape]));
  return Object.keys(setup.file.targets).flatMap((name) => {
    const target = new Target(name, setup.file, setup.packages, shapes);
    const view = new Assets({ ...setup, target }, catalogs, recorder);
    const layers = [...catalog.records()].filter(
      (each) => !target.hasFile(each.owner.file) && view.resolverOf(type).isLayer(each),
    );
    const affected = new Set(layers.map((layer) => catalog.baseOf(layer)));
    for (const entry of affected)
      for (const child of catalog.names.childrenOf(entry)) affected.add(catalog.baseOf(child));
    return [...affected]
      .filter((entry) => catalog.get(entry.key) === entry && !catalog.isExternal(entry.key))
      .flatMap((entry) =>
        (evaluateInFull(view, declared, entry).texts ?? []).map((text) => ({ type, entry, text, view })),
      );
  });
}
