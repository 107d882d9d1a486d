// `bake refs` prints what uses an asset and what it uses, or else which assets nothing uses.
import { type AssetEntry, addressOf, findRecord } from "../analysis/find.js";
import { unusedOf } from "../analysis/unused.js";
import { type AssetUse, targetOf, usesBy, usesOf } from "../analysis/uses.js";
import { positionOf } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { formatPosition } from "../diagnostics/print.js";
import { toJson } from "../formats/json/write.js";
import { rangeAtPath } from "../repo/assets.js";
import type { Project } from "../repo/project.js";
import { toPointer } from "../runtime/format/data/paths.js";
import { openWorkspace } from "./open-workspace.js";
import { type CommonFlags, warnOfErrors } from "./report.js";
import { EXIT, print, printTable } from "./terminal.js";

export async function refs(
  { folder, json, unused }: CommonFlags & { unused?: boolean },
  what?: string,
): Promise<number> {
  const { project } = await openWorkspace(folder);
  warnOfErrors(project.diagnostics());
  if (unused) {
    const addresses = unusedOf(project, what).map(addressOf);
    if (json || addresses.length > 0) print(json ? toJson(addresses) : addresses.join("\n"));
    return EXIT.done;
  }
  if (what === undefined) throw new Failure("name an asset as Type:key, or ask for --unused");
  const assetEntry = findRecord(project, what);
  const row = ({ isParent, path, range }: AssetUse, asset: string) => ({
    asset,
    by: isParent ? "extends" : toPointer(path),
    ...positionOf(range),
  });
  const usedBy = usesOf(project, assetEntry).map((use) => row(use, addressOf(use.user)));
  const uses = usesBy(project, assetEntry).map((use) =>
    row(use, `${targetOf(project, use)?.type ?? use.reference[1]}:${use.reference[0]}`),
  );
  const files = filesOf(project, assetEntry);
  if (json) {
    print(toJson({ asset: addressOf(assetEntry), usedBy, uses, files }));
    return EXIT.done;
  }
  const section = (heading: string, rows: string[][]) => {
    print(`${addressOf(assetEntry)} ${heading}${rows.length > 0 ? "" : " nothing"}`);
    printTable(rows.map((cells) => ["", ...cells]));
  };
  section(
    "is used by",
    usedBy.map((use) => [use.asset, use.by, formatPosition(use)]),
  );
  section(
    "uses",
    [...uses, ...files].map((use) => ["asset" in use ? use.asset : use.path, use.by, formatPosition(use)]),
  );
  return EXIT.done;
}

function filesOf({ assets }: Project, { type, entry }: AssetEntry) {
  const asset = assets.withPositions(type, entry);
  return (asset?.checked?.links ?? []).flatMap(({ folder, text, path, atName }) => {
    if (folder === undefined || !asset) return [];
    return {
      path: assets.links.findFile([folder, text]).path ?? text,
      by: toPointer(path),
      ...positionOf(rangeAtPath(asset, path, atName)),
    };
  });
}
