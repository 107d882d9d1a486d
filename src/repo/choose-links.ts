// Settles the links that a schema leaves open, where a value matches several branches: it names what exists.
import type { ValueLink } from "../schema/finish/finish.js";
import type { FileLink, LinkTargets, Reference } from "./catalog.js";
import type { LinkResolver } from "./links.js";

export interface ChosenLinks {
  readonly links: readonly ValueLink[];
  /** What a value would have named, had it existed. */
  readonly passedOver: LinkTargets | undefined;
}

export function referenceOf({ text, targets = [] }: ValueLink): Reference {
  return [text.normalize("NFC"), ...targets];
}

export function chooseLinks(open: readonly ValueLink[], project: LinkResolver): ChosenLinks {
  const references: Reference[] = [];
  const files: FileLink[] = [];
  const links = open.flatMap((link) => {
    if (!link.choice) return link;
    const { folders, mayBePlain } = link.choice;
    const targets = project.typeOf(referenceOf(link)) === undefined ? undefined : link.targets;
    const found = folders.findIndex((folder) => project.hasFile([folder, link.text]));
    if (link.targets && !targets) references.push(referenceOf(link));
    for (const folder of found < 0 ? folders : folders.slice(0, found)) files.push([folder, link.text]);
    if (targets || found >= 0) return { ...link, targets, folder: folders[found] };
    // One cause gives one error, so a value that must name something is held to a single branch.
    return mayBePlain ? [] : { ...link, folder: link.targets ? undefined : link.folder };
  });
  return { links, passedOver: references.length + files.length > 0 ? { references, files } : undefined };
}
