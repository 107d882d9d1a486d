// `bake explain` prints each value of an asset, with the file and line that it comes from.
import { addressOf, findRecord } from "../analysis/find.js";
import { trace } from "../analysis/origins.js";
import { isError } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { formatLine } from "../diagnostics/print.js";
import { toJson } from "../formats/json/write.js";
import { suggest } from "../runtime/format/data/nearest.js";
import type { Origin } from "../runtime/format/data/origin.js";
import { fromPointer, valueAt } from "../runtime/format/data/paths.js";
import { openWorkspace } from "./open-workspace.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printDiagnostics, printError, printTable } from "./terminal.js";

const MAX_VALUE_WIDTH = 40;

export async function explain(flags: CommonFlags, id: string, within = ""): Promise<number> {
  const { project } = await openWorkspace(flags.folder);
  const assetEntry = findRecord(project, id);
  const { textFiles } = project.assets.kindOf(assetEntry.type);
  if (textFiles) throw new Failure(`${textFiles.noun} has no values; ${textFiles.viewHint}`);
  const traced = trace(project, assetEntry);
  const errors = [...assetEntry.entry.owner.diagnostics, ...assetEntry.entry.diagnostics].filter(isError);
  printDiagnostics(errors);
  if (!traced) {
    printError(`${addressOf(assetEntry)} has no value, since it or a parent has errors; \`bake check\` shows them`);
    return EXIT.contentErrors;
  }
  // An object or a list gets no row of its own unless an operator made it, since its members have rows.
  const holders = new Set(
    Object.keys(traced.origins).flatMap((pointer) => (pointer ? pointer.replace(/\/[^/]*$/, "") : [])),
  );
  const values = Object.entries(traced.origins)
    .filter(([pointer, { operator }]) => (!holders.has(pointer) || operator) && `${pointer}/`.startsWith(`${within}/`))
    .map(([pointer, origin]) => ({ pointer, value: valueAt(traced.value, fromPointer(pointer)), ...origin }));
  if (values.length === 0)
    throw new Failure(
      `${addressOf(assetEntry)} has no value at ${within}${suggest(within, Object.keys(traced.origins).slice(1))}`,
    );
  const overlays = project.assets.resolverOf(assetEntry.type).layersOf(assetEntry.entry);
  const layers = overlays.length > 0 ? [assetEntry.entry, ...overlays].map(({ owner }) => owner.file) : undefined;
  if (flags.json) {
    print(
      toJson({ asset: addressOf(assetEntry), parents: assetEntry.entry.parents, ...(layers && { layers }), values }),
    );
  } else {
    if (layers) print(`layers: ${layers.join(", then ")}`);
    const brief = (value: unknown) =>
      toJson(value, "").replace(new RegExp(`(?<=^.{${MAX_VALUE_WIDTH - 1}}).{2,}`, "su"), "…");
    const rowsOf = (origin: Origin, head: string[]): string[][] => {
      const { kind, record, file, operator, operand, before } = origin;
      const remarks = [
        operator && `${operator} ${brief(operand)}`,
        kind === "inherited" && `from ${record}`,
        kind === "default" && "default",
        origin.isReadOnly && "through a plugin",
      ];
      const row = [...head, file ? formatLine(origin) : "", remarks.filter((remark) => remark).join(", ")];
      return [row, ...(before ?? []).flatMap((step) => rowsOf(step, ["", ""]))];
    };
    printTable(values.flatMap(({ pointer, value, ...origin }) => rowsOf(origin, [pointer, brief(value)])));
  }
  return errors.length > 0 ? EXIT.contentErrors : EXIT.done;
}
