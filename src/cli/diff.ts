// `bake diff` prints the assets that differ between two git revisions, as text, JSON or a Markdown table.
import { type AssetChange, compareRevisions, type RevisionComparison } from "../analysis/diff/compare.js";
import type { FieldChange } from "../analysis/diff/field-changes.js";
import type { TranslationChange } from "../analysis/diff/translations.js";
import { lastSnapshot } from "../bake/last-snapshot.js";
import { count } from "../diagnostics/phrases.js";
import { formatLine } from "../diagnostics/print.js";
import { Disk } from "../files/disk.js";
import { toJson } from "../formats/json/write.js";
import { EditGate } from "../repo/edit-gate.js";
import { locateProject } from "../repo/locate-project.js";
import { describePath, toPointer } from "../runtime/format/data/paths.js";
import type { CommonFlags } from "./report.js";
import { EXIT, paintFor, print, printError } from "./terminal.js";

export interface DiffFlags extends CommonFlags {
  readonly format: "text" | "json" | "markdown";
}

const MAX_VALUE_WIDTH = 60;

export async function diff({ folder, format, json }: DiffFlags, from: string, to?: string): Promise<number> {
  const disk = new Disk(locateProject(folder));
  await new EditGate(disk.root).pass();
  const comparison = await compareRevisions(disk, lastSnapshot(disk.root), from, to);
  for (const [i, errors] of comparison.errors.entries()) {
    const [first] = errors;
    if (first)
      printError(
        `the answer may be incomplete: ${[from, to ?? "the working tree"][i]} has ${count(errors.length, "error")}, as at ${formatLine(first)}: ${first.message}`,
      );
  }
  for (const file of comparison.plugins)
    printError(`${file} differs, and only the working tree's can run, so what that changes is not shown`);
  for (const [path, kind] of comparison.links)
    printError(`the ${kind} ${path} differs, and only the working tree's is read, so what that changes is not shown`);
  const isEmpty = comparison.assets.length + comparison.files.length + comparison.translations.length === 0;
  if (json || format === "json") print(toJson(asData(comparison)));
  else if (!isEmpty) print(format === "markdown" ? asMarkdown(comparison) : asText(comparison));
  else printError("no asset has changed");
  return EXIT.done;
}

function asData({ assets, files, translations, errors, plugins, links }: RevisionComparison): object {
  const cellOf = ({ sheet, cell }: Pick<AssetChange, "sheet" | "cell">) => (cell ? { sheet, cell } : {});
  const field = ({ path, before, after, origin, followsRename }: FieldChange) => ({
    pointer: toPointer(path),
    ...(before !== undefined && { before }),
    ...(after !== undefined && { after }),
    ...(origin?.file && { file: origin.file, line: origin.line, ...cellOf(origin), origin: origin.kind }),
    ...(followsRename && { followsRename }),
  });
  return {
    assets: assets.map(({ asset, kind, renamedFrom, renamedTo, file, line, fields, ...change }) => ({
      asset,
      kind,
      ...(renamedFrom && { renamedFrom }),
      ...(renamedTo && { renamedTo }),
      file,
      line,
      ...cellOf(change),
      fields: fields.map(field),
    })),
    files,
    ...(translations.length > 0 && { translations }),
    isComplete: errors.flat().length + plugins.length + links.size === 0,
  };
}

type Row = [asset: string, field: string, before: string, after: string, position: string];

function rowsOf(change: AssetChange): Row[] {
  const { asset, kind, renamedFrom, renamedTo, file } = change;
  if (kind === "changed") return fieldRows(change);
  // A rename is printed once, under the new key.
  if (kind === "removed") return renamedTo ? [] : [[asset, "", "", kind, file]];
  return [
    [asset, "", "", renamedFrom ? `renamed from ${renamedFrom}` : kind, formatLine(change)],
    ...fieldRows(change),
  ];
}

function brief(value: unknown): string {
  const text = value === undefined ? "(none)" : toJson(value, "");
  return text.length > MAX_VALUE_WIDTH ? `${[...text].slice(0, MAX_VALUE_WIDTH - 1).join("")}…` : text;
}

function showBoth(before: unknown, after: unknown): [before: string, after: string] {
  // Two long texts may differ only past where they would be cut.
  const show = brief(before) === brief(after) ? (value: unknown) => toJson(value, "") : brief;
  return [show(before), show(after)];
}

function fieldRows({ asset, file, isTextFile, fields }: AssetChange): Row[] {
  return fields.map(({ path, before, after, origin, followsRename }): Row => {
    if (isTextFile)
      return [
        asset,
        describePath(path),
        "",
        before === undefined ? "added" : after === undefined ? "removed" : "changed",
        file,
      ];
    const position = origin?.file ? `${origin.kind === "default" ? "the default at " : ""}${formatLine(origin)}` : "";
    const [was, is] = showBoth(before, after);
    return [asset, describePath(path), was, is + (followsRename ? " (follows the rename)" : ""), position];
  });
}

function translationRow(change: TranslationChange): Row {
  return [change.context, `in ${change.language}`, ...showBoth(change.before, change.after), formatLine(change)];
}

function allRows({ assets, files, translations }: RevisionComparison): Row[] {
  const fileRows = files.map((file): Row => [file, "", "", "changed", ""]);
  return [...assets.flatMap(rowsOf), ...fileRows, ...translations.map(translationRow)];
}

function asText(comparison: RevisionComparison): string {
  const paint = paintFor("stdout");
  const lines = allRows(comparison).map(([asset, field, before, after, position]) => {
    const change = before ? `${paint("red", before)} -> ${paint("green", after)}` : after;
    return `${[paint("bold", asset), field, change].filter((part) => part).join(" ")}${position && `, ${before ? "from" : "in"} ${position}`}`;
  });
  return lines.join("\n");
}

function asMarkdown(comparison: RevisionComparison): string {
  // A zero-width space after `@` and `#` keeps GitHub from reading users' text as a mention or an issue link.
  const escaped = (text: string) =>
    text
      .replace(/[\\`*_[\]<>|~&$@#]/g, (sign) => (sign === "@" || sign === "#" ? `${sign}\u200b` : `\\${sign}`))
      .replace(/\s/g, " ");
  const rows = [
    ["Asset", "Field", "Was", "Is", "From"],
    Array(5).fill("---"),
    ...allRows(comparison).map((row) => row.map(escaped)),
  ];
  return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
