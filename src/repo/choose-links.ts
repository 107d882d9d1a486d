// Decides what a value links to when it matches several branches of its schema. The schema alone cannot tell, so the
// value is taken to name whichever asset or file exists.
import type { ValueLink } from "../schema/finish/finish.js";
import type { FileLink, LinkTargets, Reference } from "./catalog-entries.js";
import type { LinkResolver } from "./links.js";

export interface ChosenLinks {
  readonly links: readonly ValueLink[];
  /** The assets and files that a value would have named if they existed. */
  readonly missingTargets: LinkTargets | undefined;
}

export function referenceOf({ text, targets = [] }: ValueLink): Reference {
  return [text.normalize("NFC"), ...targets];
}

/** Returns a value's links to a file. It has several if the branches that it matches disagree on `x-process`. */
export function fileLinksOf({ folder, text: name, processings }: ValueLink): FileLink[] {
  if (folder === undefined) return [];
  if (!processings) return [[folder, name]];
  const texts = new Set(processings.filter((each) => each.folder === folder).map(({ text }) => text));
  return Array.from(texts, (text) => (text === undefined ? [folder, name] : [folder, name, text]));
}

export function chooseLinks(candidates: readonly ValueLink[], resolver: LinkResolver): ChosenLinks {
  const references: Reference[] = [];
  const files: FileLink[] = [];
  const links = candidates.flatMap((link) => {
    if (!link.choice) return link;
    const { folders, mayBePlain } = link.choice;
    const targets = resolver.typeOf(referenceOf(link)) === undefined ? undefined : link.targets;
    const found = folders.findIndex((folder) => resolver.hasFile([folder, link.text]));
    if (link.targets && !targets) references.push(referenceOf(link));
    for (const folder of found < 0 ? folders : folders.slice(0, found)) files.push([folder, link.text]);
    if (targets || found >= 0) return { ...link, targets, folder: folders[found] };
    // An external key links to nothing, but its prefix must still come off.
    if (link.written) return { ...link, folder: undefined };
    // A value that must name something keeps a single branch, so that a missing target gives only one error.
    return mayBePlain ? [] : { ...link, folder: link.targets ? undefined : link.folder };
  });
  return { links, missingTargets: references.length + files.length > 0 ? { references, files } : undefined };
}
