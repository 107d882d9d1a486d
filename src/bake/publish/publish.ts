// The last stage of a build writes its files. The manifest is replaced last, so a reader sees the whole old build or
// the whole new one. This stage changes no state of the earlier ones: what they must remember is in its result.
import { resolve } from "node:path";
import { Failure } from "../../diagnostics/failure.js";
import { digestOf } from "../../files/digest.js";
import { followLinks } from "../../files/links.js";
import type { Recorder } from "../../files/recorder.js";
import { removeQuietly, removeTemporariesOf, Staging } from "../../files/staging.js";
import {
  BUILD_FORMAT,
  MANIFEST_FILE,
  type Manifest,
  type PackListing,
  storedFiles,
} from "../../runtime/format/manifest.js";
import { LOCK_FILE } from "../../schema/layout/lock.js";
import { cacheFileOf } from "../cache.js";
import type { OutFolder } from "../out-folder.js";
import type { ShippedPack } from "../pack/shipped-packs.js";
import type { BuildContents } from "./contents.js";
import { writeDerivedFiles } from "./derived-files.js";
import { ATTRIBUTES_FILE, ATTRIBUTES_TEXT } from "./git-attributes.js";
import { hasText, stageProjectFile } from "./project-files.js";
import type { WriteGuard } from "./write-guard.js";

export type PublishResult =
  | {
      readonly manifest: Manifest;
      /** Whether any file besides the lock had to be written. */
      readonly hasWritten: boolean;
      /** The hash of bake.lock, if the lock was written. */
      readonly newLockDigest: string | undefined;
    }
  | {
      readonly manifest: undefined;
      /** Nothing was published, because these sources changed after the derive stage, or else git began to write. */
      readonly changedSources: readonly string[];
    };

/** Stages a file, unless its path has that content already. */
type Write = (path: string, content: Uint8Array | string, digest?: string) => void;

export class Publisher {
  /** Searching the out folder is slow, so as a rule a build removes only the files that the last manifest listed. */
  private mayHaveLeftovers = true;

  constructor(
    private readonly root: string,
    private readonly outputs: Recorder,
    private readonly target: string | undefined,
  ) {}

  /** Makes the next publish search for files that no manifest lists, as after a crash or a change to bake.json. */
  expectLeftovers(): void {
    this.mayHaveLeftovers = true;
  }

  publish(contents: BuildContents, out: OutFolder, guard?: WriteGuard): PublishResult {
    const { generated, newLock, packages, redirects } = contents;
    const previousFiles = out.currentFiles();
    this.refuseForeignFiles(generated, out);
    const projectFiles = this.outdatedProjectFiles(contents);
    const staleCopies = () => (this.mayHaveLeftovers ? out.editorSchemasIn(contents.editorSchemas, generated) : []);
    const outside = [...projectFiles.keys(), ...staleCopies()].filter((file) => !file.startsWith(out.folder));
    const held = guard?.filesToHold(outside, out.pathOf(MANIFEST_FILE)) ?? new Set();
    for (const file of held) projectFiles.delete(file);

    const staging = new Staging(this.root);
    const written = new Map<string, string>();
    const write: Write = (path, content, digest = digestOf(content)) => {
      if (this.outputs.streamedDigest(path) === digest || written.has(path)) return;
      staging.write(path, content);
      written.set(path, digest);
    };
    const packs = contents.packs.map((pack) => writePack(pack, out, write));
    const languages = contents.languages && {
      ...contents.languages,
      others: contents.languages.others.map((each) => ({
        ...each,
        packs: each.packs.map((pack) => writePack(pack, out, write)),
      })),
    };
    const { files, changedSources } = writeDerivedFiles(contents.files, out, (path, chunks, digest) => {
      staging.writeChunks(path, chunks);
      written.set(path, digest);
    });
    if (changedSources.length > 0) {
      staging.discard();
      return { manifest: undefined, changedSources };
    }
    const { text: modelText, ...model } = contents.model;
    write(out.pathOf(model.file), modelText, model.sha256);
    // Attributes that are there already may be the user's own, so they are never replaced.
    if (this.outputs.digest(out.pathOf(ATTRIBUTES_FILE)) === null) write(out.pathOf(ATTRIBUTES_FILE), ATTRIBUTES_TEXT);
    for (const [path, text] of projectFiles) {
      stageProjectFile(staging, this.root, path, text);
      if (path !== LOCK_FILE) written.set(path, digestOf(text));
    }
    const manifest: Manifest = { format: BUILD_FORMAT, model, packages, packs, files, redirects, languages };
    write(out.pathOf(MANIFEST_FILE), formatManifest(manifest));
    if (guard && !guard.mayCommit()) {
      staging.discard();
      return { manifest: undefined, changedSources };
    }
    staging.commit();
    for (const [path, digest] of written) this.outputs.recordWrite(path, digest);

    const listed = new Set(storedFiles(manifest).map(({ file }) => file));
    out.remove(previousFiles.filter((file) => !listed.has(file)));
    // Stale copies are looked for again, since on some disks a new one has replaced a name in another letter case.
    const stale = staleCopies();
    for (const file of stale) if (!held.has(file)) removeQuietly(resolve(this.root, file));
    if (this.mayHaveLeftovers) this.removeLeftovers(listed, generated, out);
    this.mayHaveLeftovers = stale.some((file) => held.has(file));
    const newLockDigest = newLock !== undefined && projectFiles.has(LOCK_FILE) ? digestOf(newLock) : undefined;
    return { manifest, hasWritten: written.size > 0, newLockDigest };
  }

  /** Returns the new text of the lock and of the generated files, for those that must change. */
  private outdatedProjectFiles({ generated, newLock }: BuildContents): Map<string, string> {
    const isOutdated = ([path, text]: [string, string]) =>
      this.outputs.digest(path) !== digestOf(text) && !hasText(this.root, path, text);
    const files = new Map([...generated].filter(isOutdated));
    return newLock === undefined ? files : files.set(LOCK_FILE, newLock);
  }

  /** Throws if a generated file would replace one that the user wrote, which may be anywhere outside the out folder. */
  private refuseForeignFiles(generated: BuildContents["generated"], out: OutFolder): void {
    for (const [path, text] of generated) {
      if (path.startsWith(out.folder) || this.outputs.digest(path) === digestOf(text)) continue;
      if (!out.ownsGenerated(path)) throw new Failure(`${path} was not generated by bake, and will not be replaced`);
    }
  }

  private removeLeftovers(listed: ReadonlySet<string>, generated: BuildContents["generated"], out: OutFolder): void {
    const files = [MANIFEST_FILE, ATTRIBUTES_FILE, ...listed];
    const kept = new Set([...generated.keys(), ...files.map((file) => out.pathOf(file))]);
    out.remove(out.leftovers((file) => kept.has(out.pathOf(file))));
    for (const file of [LOCK_FILE, cacheFileOf(this.target), ...generated.keys()])
      removeTemporariesOf(this.root, followLinks(resolve(this.root, file)));
    for (const path of this.outputs.seen.keys()) if (!kept.has(path)) this.outputs.forget(path);
  }
}

function writePack(pack: ShippedPack, out: OutFolder, write: Write): PackListing {
  const { type, first, file, root, count, size, sha256 } = pack;
  const bytes = pack.bytes();
  if (bytes) write(out.pathOf(file), bytes, sha256);
  return { type, package: pack.package, first, file, root, count, size, sha256 };
}

/** Returns the manifest as JSON, with one line for each pack and each file. */
function formatManifest(manifest: Manifest): string {
  const format = (value: unknown) => {
    if (Array.isArray(value) && value.length > 0)
      return `[${value.map((item) => `\n    ${JSON.stringify(item)}`).join()}\n  ]`;
    const text = JSON.stringify(value);
    // A quote inside a string is escaped, so this matches only the starts of languages and of their packs.
    return value === manifest.languages ? text.replace(/\{"(?:tag|type)":/g, "\n    $&") : text;
  };
  const members = Object.entries(manifest).filter(([, value]) => value !== undefined);
  return `{${members.map(([name, value]) => `\n  "${name}": ${format(value)}`).join()}\n}\n`;
}
