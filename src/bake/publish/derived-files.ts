// Copies the derived files into a build. Each is streamed and checked on the way, so memory does not grow with its
// size.
import { ChunkHasher } from "../../files/digest.js";
import type { FileListing } from "../../runtime/format/manifest.js";
import type { DerivedFile } from "../derive/step.js";
import type { OutFolder } from "../out-folder.js";

/** Stages a file, and takes all its chunks before it returns. */
type WriteChunks = (path: string, chunks: Iterable<Uint8Array>, digest: string) => void;

/** Goes on after a source is found changed, so that one restart of the build takes in all such changes. */
export function writeDerivedFiles(derivedFiles: readonly DerivedFile[], out: OutFolder, write: WriteChunks) {
  const files: FileListing[] = [];
  const changedSources: string[] = [];
  const copiedSizes = new Map<string, number>();
  for (const derived of derivedFiles) {
    const { folder, name, file, sha256, data } = derived;
    let size = copiedSizes.get(file) ?? (out.has(derived) ? derived.size : undefined);
    if (size === undefined) {
      const chunks = checkedChunks(derived, (intactSize) => copiedSizes.set(file, intactSize));
      if (changedSources.length === 0 && !out.has(derived)) write(out.pathOf(file), chunks, sha256);
      else while (!chunks.next().done);
      size = copiedSizes.get(file);
    }
    if (size === undefined) changedSources.push(derived.source);
    else files.push({ folder, name, file, size, sha256, data });
  }
  return { files, changedSources };
}

/** Yields a file's chunks, and then calls `onIntact` if they were the promised content. */
function* checkedChunks(derived: DerivedFile, onIntact: (size: number) => void): Generator<Uint8Array> {
  const hasher = new ChunkHasher();
  try {
    for (const chunk of derived.chunks()) {
      hasher.add(chunk);
      yield chunk;
    }
  } catch {
    // An unreadable file counts as changed. The baker looks at it again, and reports why that fails.
    return;
  }
  if (hasher.finish() === derived.sha256) onIntact(hasher.size);
}
