// `openBuild` reads a build's manifest, its type model and, unless it is lazy, the packs of the wanted packages. It
// decodes no asset: each is decoded when the game first asks for it.

import { ContentError, damagedError } from "../format/errors.js";
import { MANIFEST_FILE, type Manifest, parseJsonFile } from "../format/manifest.js";
import type { Model } from "../format/model.js";
import { LoadedContent } from "./content.js";
import { adapt } from "./evolution/adapt.js";
import { LinkedFiles } from "./linked-files.js";
import { LoadedBuild } from "./loaded-build.js";
import type { ContentReader, LoadOptions } from "./options.js";
import { isSameBuild, type LazyAccess, PackCache } from "./pack-cache.js";
import { LoadedPackages } from "./packages.js";
import { readAll, readManifest, readStored } from "./read-files.js";

/** A newly opened build, and a `Content` that shows it. `manifest` and `model` are those of `build`. */
export interface OpenBuild {
  readonly manifest: Manifest;
  readonly model: Model;
  readonly build: LoadedBuild;
  readonly content: LoadedContent;
}

const MAX_ATTEMPTS = 20;

/** Opens a build. If a publish replaces the build while it is being read, this starts again with the new one. */
export async function openBuild(
  reader: ContentReader,
  options: LoadOptions = {},
  access: LazyAccess = {},
): Promise<OpenBuild> {
  let manifest = await readManifest(reader);
  for (let attempt = 1; ; attempt += 1) {
    try {
      const packages = new LoadedPackages(manifest, new PackCache(reader, manifest, options, access), options);
      const wanted = packages.withNeeds(options.packages);
      const bytes = await readAll(reader, [manifest.model, ...packages.packsToRead(wanted)], options);
      const bakedModel = parseJsonFile(manifest.model.file, bytes.get(manifest.model.file) as Uint8Array) as Model;
      const build = createBuild(reader, manifest, bakedModel, packages, options);
      packages.add(wanted, bytes);
      return { manifest, model: build.model, build, content: new LoadedContent(build, options) };
    } catch (error) {
      const latest = await newerManifest(reader, manifest);
      if (attempt === MAX_ATTEMPTS || !latest) throw error;
      manifest = latest;
    }
  }
}

/** Reads the manifest again, and returns it if a publish has changed it. */
async function newerManifest(reader: ContentReader, manifest: Manifest): Promise<Manifest | undefined> {
  const latest = await readManifest(reader);
  return isSameBuild(latest, manifest) ? undefined : latest;
}

/**
 * Creates a build with no packs in it yet. This is a function apart from `openBuild` because a closure made there could
 * keep the bytes of every pack in memory after their package was unloaded.
 */
function createBuild(
  reader: ContentReader,
  manifest: Manifest,
  bakedModel: Model,
  packages: LoadedPackages,
  options: LoadOptions,
): LoadedBuild {
  const files = new LinkedFiles(
    manifest.files,
    (stored) => readStored(reader, stored, options),
    reader.url?.bind(reader),
  );
  const parts = { manifest, packages, files, reader };
  try {
    const stray = manifest.packs.find((listing) => !bakedModel.types.some(({ name }) => name === listing.type));
    if (stray) throw damagedError(MANIFEST_FILE, `the type of ${stray.file} is not in the build`);
    const { model, hasRenames } = modelForGame(bakedModel, options);
    return new LoadedBuild(parts, model, hasRenames ? new LoadedBuild(parts, bakedModel) : undefined);
  } catch (cause) {
    throw cause instanceof ContentError ? cause : damagedError(manifest.model.file, "the type model is damaged", cause);
  }
}

/** Returns the build's model under the names that the game was compiled with. Throws if the build would break it. */
function modelForGame(
  bakedModel: Model,
  { expected, allowUnknownMembers }: LoadOptions,
): { model: Model; hasRenames: boolean } {
  if (expected === undefined) return { model: bakedModel, hasRenames: false };
  const adapted = adapt(bakedModel, JSON.parse(expected) as Model);
  const blocking = adapted.mismatches.filter(
    ({ kind }) => kind === "broken" || (kind === "unknown" && !allowUnknownMembers),
  );
  if (blocking.length === 0) return adapted;
  const advice = `compile the game against this build's content.ts${blocking.every(({ kind }) => kind === "unknown") ? ", or load with allowUnknownMembers" : ""}`;
  throw new ContentError(
    "mismatch",
    `the content does not fit this game: ${blocking.map(({ message }) => message).join("; ")}. To mend it, ${advice}`,
  );
}
