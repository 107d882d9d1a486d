// The derive step that copies into the build each file that an asset names through `x-file`. A copy is named by the
// hash that the recorder already has, so a file that the last build published is not read again.
import { Disk } from "../../files/disk.js";
import { inFolder, projectFolder } from "../../files/file-system.js";
import type { FileLink } from "../../repo/catalog-entries.js";
import { compareUtf8 } from "../../runtime/format/data/utf8.js";
import { hashedPathOfCopy } from "../hashed-path.js";
import type { DeriveContext, DerivedFile, DeriveResult } from "./step.js";

export function deriveLinkedFiles(context: DeriveContext): DeriveResult {
  // The evaluate stage has reported every broken link, so a check has nothing to learn here.
  const links = context.checkOnly ? [] : shippedLinks(context);
  // A type's `severity` may let a missing file pass.
  const present = links.filter((link) => context.project.assets.links.hasFile(link));
  return { files: withOneSpelling(present.map((link) => copyOf(link, context))), diagnostics: [] };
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

function copyOf(link: FileLink, { project: { recorder, root, assets }, fileSizes }: DeriveContext): DerivedFile {
  const source = assets.links.findFile(link).path as string;
  const sha256 = recorder.digest(source) as string;
  return {
    folder: inFolder(projectFolder(root, link[0]), ""),
    name: link[1].normalize("NFC"),
    file: hashedPathOfCopy(source, sha256),
    sha256,
    source,
    size: fileSizes.get(sha256),
    // This reads past the recorder, because the publish stage calls it and must leave the recorder as it is.
    chunks: () => new Disk(root).chunks(source),
  };
}
