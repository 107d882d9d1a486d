// Reports a file that two fields want processed in different ways. A game asks for a file by its path alone, so a
// build can hold only one version of it.
import { type Diagnostic, error, note, type RangeOrFile } from "../../../diagnostics/diagnostic.js";
import { rangeAtPath } from "../../../repo/assets.js";
import type { RecordEntry } from "../../../repo/catalog-entries.js";
import { fileLinksOf } from "../../../repo/choose-links.js";
import type { Project } from "../../../repo/project.js";
import { compareUtf8 } from "../../../runtime/format/data/utf8.js";
import type { Processing } from "../../../schema/finish/processing.js";
import type { DeriveContext } from "../step.js";
import type { LinkUse } from "./jobs.js";

type User = readonly [type: string, entry: RecordEntry];

export function conflictErrors(uses: readonly LinkUse[], context: DeriveContext): Diagnostic[] {
  const firstUses = new Map<string, LinkUse>();
  const conflicts = uses.flatMap((use) => {
    const first = firstUses.get(use.path) ?? use;
    firstUses.set(use.path, first);
    return first.processing === use.processing ? [] : { first, use };
  });
  if (conflicts.length === 0) return [];
  const users = firstUsers(context);
  const rangeOf = (use: LinkUse) => rangeOfUse(use, users.get(use.link.join("\0")) as User, context.project);
  return conflicts.map(({ first, use }) =>
    error(
      "processing-conflict",
      rangeOf(use),
      `${use.path} is ${describe(use)} for this field, and ${describe(first)} for another`,
      note(rangeOf(first), "the other field is here"),
      'a build has one version of a file, so give the fields the same "x-process", or each a file of its own',
    ),
  );
}

function describe({ processing }: LinkUse): string {
  if (processing === undefined) return "copied as it is";
  const { use, ...options } = JSON.parse(processing) as Processing;
  return `processed by "${use}"${Object.keys(options).length > 0 ? ` with ${JSON.stringify(options)}` : ""}`;
}

/** Returns, for each link, the first of the shipped assets that have it, by type and key. */
function firstUsers({ project, evaluation: { reachable } }: DeriveContext): Map<string, User> {
  const all = [...project.catalogs].flatMap(([type, catalog]) =>
    Array.from(reachable ? (reachable.get(type)?.values() ?? []) : catalog.records(), (entry): User => [type, entry]),
  );
  const lastFirst = all.sort(([a, one], [b, other]) => compareUtf8(b, a) || compareUtf8(other.key, one.key));
  return new Map(lastFirst.flatMap((user) => user[1].files.map((link) => [link.join("\0"), user] as const)));
}

function rangeOfUse({ link }: LinkUse, [type, entry]: User, { assets }: Project): RangeOrFile {
  const asset = assets.withPositions(type, entry);
  const id = link.join("\0");
  const found = asset?.checked?.links.find((each) => fileLinksOf(each).some((other) => other.join("\0") === id));
  if (!asset || !found) return entry.owner.file;
  return found.origin ? found.origin.node.rangeOf("default") : rangeAtPath(asset, found.path, found.atName);
}
