// Lists what an asset uses and what uses it, for the studio's side panel.

import { type AssetEntry, addressOf, findCatalog, findRecord } from "../../analysis/find.js";
import { errorsHidingUses, targetOf, usesBy } from "../../analysis/uses.js";
import { sortDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Reference } from "../../repo/catalog-entries.js";
import type { Project } from "../../repo/project.js";
import type { AssetUses, UseRow } from "./api.js";

const MOST_USERS = 200;

export function linksOf(project: Project, id: string): AssetUses {
  const asset = findRecord(project, id);
  const uses = usesBy(project, asset).flatMap((use) => {
    const target = targetOf(project, use);
    return target ? { id: addressOf(target), isParent: use.isParent } : [];
  });
  const users = distinct(usersOf(project, asset));
  const errors = sortDiagnostics(errorsHidingUses(project, asset));
  return {
    uses: distinct(uses),
    usedBy: users.slice(0, MOST_USERS),
    users: users.length,
    hidingErrors: errors.filter(({ file }, i) => file !== errors[i - 1]?.file),
  };
}

/**
 * Finds the same users as `usesOf`, without their positions. The catalog answers for nearly every user, so an asset
 * with thousands of them does not have them all evaluated.
 */
function usersOf(project: Project, { type, entry: { key } }: AssetEntry): UseRow[] {
  const { assets } = project;
  const { names } = findCatalog(project, type);
  const leadsHere = (reference: Reference) => reference[0] === key && assets.links.typeOf(reference) === type;
  return [...project.setup.kinds.values()].flatMap((kind) =>
    kind.possibleUsers(assets, findCatalog(project, kind.type), type, new Set([key])).flatMap((entry) => {
      const user = { type: kind.type, entry };
      const id = addressOf(user);
      const isChild = kind.type === type && names.parentsOf(entry).some((parent) => parent.key === key);
      const isWritten = () => usesBy(project, user).some((use) => !use.isParent && leadsHere(use.reference));
      const refers = entry.references.some(leadsHere) || (!isChild && isWritten());
      return [...(isChild ? [{ id, isParent: true }] : []), ...(refers ? [{ id, isParent: false }] : [])];
    }),
  );
}

function distinct(rows: readonly UseRow[]): UseRow[] {
  return [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}
