// Works out the runs that a build needs from its processors. This runs no processor, and reads no file again.
import { digestOf } from "../../../files/digest.js";
import type { FileLink } from "../../../repo/catalog-entries.js";
import { type DeclaredProcessor, targetOptionsFor } from "../../../repo/plugins/processors.js";
import type { Project } from "../../../repo/project.js";
import type { Members } from "../../../runtime/format/data/members.js";
import { compareUtf8 } from "../../../runtime/format/data/utf8.js";
import { type Processing, processingText } from "../../../schema/finish/processing.js";
import type { PathDigest } from "./messages.js";

/** One run of a processor. */
export interface Job {
  readonly processor: DeclaredProcessor;
  readonly options: Members;
  readonly inputs: readonly PathDigest[];
  /** A hash of all that the result depends on, apart from the target and from what the run goes on to read. */
  readonly key: string;
}

/** A link to a file that exists. */
export interface LinkUse {
  readonly link: FileLink;
  readonly path: string;
  /** The link's `processingText` with the target's options, or undefined if the link wants a copy. */
  readonly processing: string | undefined;
}

export function usesOf(links: readonly FileLink[], { setup, target, assets }: Project): LinkUse[] {
  const forTarget = (text: string) => {
    const written = JSON.parse(text) as Processing;
    return processingText({ ...written, ...targetOptionsFor(setup.file, target, written.use), use: written.use });
  };
  const texts = new Set(links.flatMap(([, , text]) => text ?? []));
  const processings = new Map<string | undefined, string>(Array.from(texts, (text) => [text, forTarget(text)]));
  return links.map((link) => ({
    link,
    path: assets.links.findFile(link).path as string,
    processing: processings.get(link[2]),
  }));
}

/** Returns the jobs, with those of one processor in a row. No two uses may disagree about one file. */
export function jobsFor(uses: readonly LinkUse[], { setup, recorder }: Project): Job[] {
  const pathsByProcessing = new Map<string, Set<string>>();
  for (const { path, processing } of uses) {
    if (processing)
      pathsByProcessing.set(processing, (pathsByProcessing.get(processing) ?? new Set<string>()).add(path));
  }
  const jobs = [...pathsByProcessing].flatMap(([processing, paths]) => {
    const { use, ...options } = JSON.parse(processing) as Processing;
    const processor = setup.processors.get(use) as DeclaredProcessor;
    const groups = new Map<string, PathDigest[]>();
    for (const path of [...paths].sort(compareUtf8)) {
      const group = processor.together ? setup.packages.of(path) : path;
      const input: PathDigest = [path, recorder.digest(path)];
      if (!groups.get(group)?.push(input)) groups.set(group, [input]);
    }
    return Array.from(groups.values(), (inputs): Job => {
      const key = digestOf(JSON.stringify([processor.code.version, options, inputs]));
      return { processor, options, inputs, key };
    });
  });
  return jobs.sort((a, b) => compareUtf8(a.processor.name, b.processor.name));
}
