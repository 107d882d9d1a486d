// The derive step that puts into the build each file that an asset names through `x-file`: a processor's output, or
// else a copy. A copy is named by the hash that the recorder already has, so a file that the last build published is
// not read again.
import { Disk } from "../../files/disk.js";
import { inFolder } from "../../files/file-system.js";
import type { FileLink } from "../../repo/catalog-entries.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import { hashedPathOfCopy } from "../hashed-path.js";
import type { FileVersion } from "./process/process.js";
import type { DeriveContext, DerivedFile, DeriveResult } from "./step.js";

export async function deriveLinkedFiles(context: DeriveContext): Promise<DeriveResult> {
  const { project, checkOnly } = context;
  const hasProcessors = project.setup.processors.size > 0;
  // The evaluate stage has reported every broken link, so a check has nothing to learn from copies.
  const links = checkOnly && !hasProcessors ? [] : shippedLinks(context);
  // A type's `severity` may let a missing file pass.
  const present = links.filter((link) => project.assets.links.hasFile(link));
  const processed = hasProcessors
    ? await (await import("./process/process.js")).processFiles(present, context)
    : undefined;
  const { byInput, outputs = [], diagnostics = [] } = processed ?? {};
  if (checkOnly) return { files: [], diagnostics };
  // A target's options can make two links to one file the same. Such links are neighbours, since they are sorted.
  const distinct = present.filter(
    ([folder, name], i) => present[i - 1]?.[1] !== name || present[i - 1]?.[0] !== folder,
  );
  const files = distinct.map((link): DerivedFile => {
    const source = project.assets.links.findFile(link).path as string;
    const folder = inFolder(project.assets.links.folderOf(link), "");
    return { folder, name: link[1].normalize("NFC"), ...(byInput?.get(source) ?? copyOf(source, context)) };
  });
  return { files: withOneSpelling([...files, ...outputs]), diagnostics };
}

/** Gives one name to equal copies whose names differ only in case, as Windows and macOS would store only one. */
function withOneSpelling(copies: readonly DerivedFile[]): DerivedFile[] {
  const spellings = new Map(copies.map(({ file }) => [file.toLowerCase(), file]));
  return copies.map((copy) => ({ ...copy, file: spellings.get(copy.file.toLowerCase()) as string }));
}

/** Returns the links of the assets that ship, sorted and without repeats. */
function shippedLinks({ project, evaluation: { reachable } }: DeriveContext): FileLink[] {
  const links = reachable
    ? [...reachable.values()].flatMap((entries) => [...entries.values()].flatMap(({ files }) => files))
    : [...project.catalogs.values()].flatMap(({ linkedFiles }) => Array.from(linkedFiles.values(), ({ link }) => link));
  const byId = new Map(links.map((link) => [link.join("\0"), link]));
  return [...byId].sort(([a], [b]) => compareUtf8(a, b)).map(([, link]) => link);
}

function copyOf(source: string, { project: { recorder, root }, fileSizes }: DeriveContext): FileVersion {
  const sha256 = recorder.digest(source) as string;
  return {
    file: hashedPathOfCopy(source, sha256),
    sha256,
    source,
    size: fileSizes.get(sha256),
    // This reads past the recorder, because the publish stage calls it and must leave the recorder as it is.
    chunks: () => new Disk(root).chunks(source),
  };
}
