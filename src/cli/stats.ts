// `bake stats` prints where a build's bytes go, and what would save some.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addressOf } from "../analysis/find.js";
import { unusedOf } from "../analysis/unused.js";
import { oversizedAssets } from "../bake/oversized-assets.js";
import { fieldStats } from "../bake/stats.js";
import { count } from "../diagnostics/phrases.js";
import { toJson } from "../formats/json/write.js";
import type { Project } from "../repo/project.js";
import { languagePacks, type PackListing, storedFiles, totalSize } from "../runtime/format/manifest.js";
import type { OpenBuild } from "../runtime/loader/load.js";
import { withBuild } from "./open-build.js";
import { openWorkspace } from "./open-workspace.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print, printTable } from "./terminal.js";

const MAX_ROWS = 12;

export async function stats(flags: CommonFlags): Promise<number> {
  const { project } = await openWorkspace(flags.folder);
  const data = await withBuild(flags, (build, folder) => measure(project, build, folder));
  if (flags.json) print(toJson(data));
  else printStats(data);
  return EXIT.done;
}

function measure(project: Project, { manifest, model, content }: OpenBuild, folder: string) {
  const { packs, files, languages } = manifest;
  const by = (kind: "package" | "type") =>
    [...new Set(packs.map((pack) => pack[kind]))]
      .map((name) => {
        const own: PackListing[] = packs.filter((pack) => pack[kind] === name);
        return { name, bytes: totalSize(own), assets: own.reduce((sum, pack) => sum + pack.count, 0) };
      })
      .sort((a, b) => b.bytes - a.bytes);
  const bytesOf = (file: string) => readFileSync(join(folder, file));
  const isBaked = (type: string) => packs.some((pack) => pack.type === type);
  return {
    bytes: {
      all: totalSize(storedFiles(manifest)),
      packs: totalSize(packs),
      files: totalSize(files),
      model: manifest.model.size,
      ...(languages && { languages: totalSize(languagePacks(manifest)) }),
    },
    packages: by("package"),
    types: by("type"),
    ...(languages && { languages: languages.others.map(({ tag, packs }) => ({ name: tag, bytes: totalSize(packs) })) }),
    fields: fieldStats(manifest, model, bytesOf),
    oversized: oversizedAssets(manifest, model, bytesOf),
    unused: unusedOf(project, undefined)
      .filter(({ type, entry }) => isBaked(type) && content.find(type, entry.key) !== undefined)
      .map(addressOf),
  };
}

function printStats({
  bytes,
  packages,
  types,
  languages,
  fields,
  oversized,
  unused,
}: ReturnType<typeof measure>): void {
  const size = (bytes: number) => `${bytes.toLocaleString("en-US")} B`;
  const section = (heading: string, rows: readonly string[][]) => {
    if (rows.length === 0) return;
    const more = rows.length > MAX_ROWS ? [[`and ${rows.length - MAX_ROWS} more`]] : [];
    print(`\n${heading}`);
    printTable([...rows.slice(0, MAX_ROWS), ...more].map((cells) => ["", ...cells]));
  };
  const share = (part: number) => [size(part), `${Math.round((100 * part) / bytes.packs)}%`];
  const groups = (each: typeof types) =>
    each.map((group) => [group.name, ...share(group.bytes), count(group.assets, "asset")]);
  const translations = bytes.languages === undefined ? "" : `, ${size(bytes.languages)} of translations`;
  print(
    `${size(bytes.all)}: ${size(bytes.packs)} of packs, ${size(bytes.files)} of linked files, ${size(bytes.model)} of type model${translations}`,
  );
  section(
    "Assets that fail FlatBuffers' default Verifier",
    oversized.flatMap(({ asset, tables, depth }) => {
      const needs = [tables && `max_tables ${tables}`, depth && `max_depth ${depth}`].filter((need) => need);
      return needs.length > 0 ? [[asset, `needs ${needs.join(" and ")}`]] : [];
    }),
  );
  section(
    "Assets with an object too wide for flatc's C# and Java",
    oversized.flatMap(({ asset, fieldOffset }) => (fieldOffset ? [[asset, `a field at ${size(fieldOffset)}`]] : [])),
  );
  section("Packages", groups(packages));
  section("Types", groups(types));
  section("Languages", languages?.map((each) => [each.name, size(each.bytes)]) ?? []);
  section(
    "Fields",
    fields.flatMap((each) => (each.count > 0 ? [[each.field, ...share(each.bytes)]] : [])),
  );
  section(
    "Assets that nothing refers to",
    unused.map((address) => [address]),
  );
  section(
    "Fields that no asset has",
    fields.flatMap((each) => (each.count === 0 ? [[each.field]] : [])),
  );
  const narrowings = fields.flatMap(({ field, narrower }) => (narrower ? { field, ...narrower } : []));
  section(
    "Formats that hold today's values in less",
    narrowings
      .sort((a, b) => b.saves - a.saves)
      .map(({ field, format, saves }) => [field, format, `saves about ${size(saves)}`]),
  );
}
