// All of a build that follows from the schemas and the lock, and never from an asset.

import type { Diagnostic, Report } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { digestOf } from "../repo/files/digest.js";
import type { Recorder } from "../repo/files/recorder.js";
import { readOrFail } from "../repo/project-file.js";
import type { Setup } from "../repo/setup.js";
import { Encoder } from "../runtime/encoder.js";
import type { StoredFile } from "../runtime/manifest.js";
import { type Model, partOfModel } from "../runtime/model.js";
import { SCRIPT_TYPE } from "../runtime/script/bytecode.js";
import { generateFbs, NAMESPACE } from "../schema/generate/fbs.js";
import { comment, generateTypeScript } from "../schema/generate/typescript.js";
import { layOut } from "../schema/layout/layout.js";
import { emptyLock, formatLock, LOCK_FILE, readLock } from "../schema/layout/lock.js";

import type { DescribedBinding } from "../script/declarations.js";
import { SCRIPT_ROOT, scriptFbs, withScripts } from "../script/storage.js";
import { SCRIPT_IMPORT, scriptTypes } from "../script/typescript.js";
import { storedFile } from "./link.js";

export interface Plan {
  readonly setup: Setup;
  readonly model: Model;
  readonly encoder: Encoder;
  readonly modelFile: StoredFile & { readonly text: string };
  /** The generated files' texts, by path, given what the scripts declare. */
  readonly generate: (bindings: readonly DescribedBinding[] | undefined) => ReadonlyMap<string, string>;
  /** Each type's root table in schema.fbs. */
  readonly roots: ReadonlyMap<string, string>;
  /** A hash of each type's slots. While it and the type's schema stay the same, so do its blobs. */
  readonly layouts: ReadonlyMap<string, string>;
  readonly diagnostics: readonly Diagnostic[];
  /** The hash of the lock that the plan agrees with. */
  lockDigest: string | null;
  /** What the lock must become; undefined if it is up to date. */
  newLock: string | undefined;
}

export function makePlan(setup: Setup, recorder: Recorder): Plan {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (diagnostic) => diagnostics.push(diagnostic);
  const bytes = readOrFail(recorder, LOCK_FILE);
  const lock = bytes ? readLock(bytes, report) : emptyLock();
  if (!lock) throw new Failure(`${LOCK_FILE} cannot be used`, diagnostics);
  const before = bytes && formatLock(lock);

  const sound = [...setup.types.values()].filter((type) => type.schema);
  const layout = layOut(new Map(sound.map(({ name, shape }) => [name, shape])), lock, setup.schemas.defaults, report);
  const model = setup.scripts ? withScripts(layout.model) : layout.model;
  const text = `${JSON.stringify(model)}\n`;
  const after = formatLock(lock);
  const { generate } = setup.file;
  const fbs = generateFbs(layout, setup.scripts && scriptFbs());
  const typeScript = generateTypeScript(layout.model);
  const roots = new Map(sound.map(({ name }) => [name, `${NAMESPACE}.${lock.types.get(name)?.pack}`]));
  return {
    setup,
    model,
    encoder: new Encoder(model),
    modelFile: { ...storedFile("types", "model", ".json", digestOf(text), Buffer.byteLength(text)), text },
    generate(bindings) {
      const declared = bindings ? scriptTypes(bindings, (description) => comment({ description })) : [];
      return new Map([
        [generate.fbs, fbs],
        [generate.ts, typeScript(bindings ? [SCRIPT_IMPORT] : [], declared)],
      ]);
    },
    roots: setup.scripts ? roots.set(SCRIPT_TYPE, SCRIPT_ROOT) : roots,
    layouts: new Map(model.types.map((type) => [type.name, digestOf(JSON.stringify(partOfModel(model, [type])))])),
    diagnostics,
    lockDigest: recorder.digest(LOCK_FILE),
    newLock: after === before ? undefined : after,
  };
}
