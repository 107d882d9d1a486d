// All of a build that follows from the schemas and the lock, and never from an asset.

import type { Diagnostic, Report } from "../diagnostics/diagnostic.js";
import { Failure } from "../diagnostics/failure.js";
import { digestOf } from "../files/digest.js";
import type { Recorder } from "../files/recorder.js";
import { readOrFail } from "../repo/project-file.js";
import type { Setup } from "../repo/setup.js";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import { Encoder } from "../runtime/format/encoder.js";
import type { StoredFile } from "../runtime/format/manifest.js";
import { type Model, partOfModel, slotsOf } from "../runtime/format/model.js";
import { generateFbs, NAMESPACE } from "../schema/generate/fbs.js";
import { comment, generateTypeScript } from "../schema/generate/typescript.js";
import { type Layout, layOut } from "../schema/layout/layout.js";
import { emptyLock, formatLock, LOCK_FILE, readLock } from "../schema/layout/lock.js";

import type { DescribedBinding } from "../script/declarations.js";
import { SCRIPT_ROOT, scriptFbs, withScripts } from "../script/storage.js";
import { SCRIPT_IMPORT, scriptTypes } from "../script/typescript.js";
import { storedFile } from "./link.js";

/** The files that describe a build's types. */
export interface Description {
  readonly modelFile: StoredFile & { readonly text: string };
  /** The generated files' texts, by path, given what the scripts declare. */
  readonly generate: (bindings: readonly DescribedBinding[] | undefined) => ReadonlyMap<string, string>;
}

export interface Plan {
  readonly setup: Setup;
  readonly model: Model;
  readonly encoder: Encoder;
  readonly description: Description;
  /** The same for fewer types. */
  describe(isWanted: (type: string) => boolean): Description;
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
  const { target, schemas } = setup;
  const shapesOf = (isWanted: (type: string) => boolean) =>
    new Map(sound.flatMap(({ name, shape }) => (isWanted(name) ? [[name, shape] as const] : [])));
  // Targets share the lock, so it is always made from everything.
  const whole = layOut(
    shapesOf(() => true),
    lock,
    schemas.defaults,
    report,
  );
  const partOf = (isWanted: (type: string) => boolean) =>
    target
      ? layOut(
          shapesOf((type) => target.hasType(type) && isWanted(type)),
          structuredClone(lock),
          schemas.defaults,
          () => {},
          target.stripper,
        )
      : whole;
  const layout = partOf(() => true);
  const model = modelOf(setup, layout);
  const after = formatLock(lock);
  const roots = new Map(sound.map(({ name }) => [name, `${NAMESPACE}.${lock.types.get(name)?.pack}`]));
  return {
    setup,
    model,
    encoder: new Encoder(model),
    description: describe(setup, layout),
    describe: (isWanted) => describe(setup, partOf(isWanted)),
    roots: setup.scripts ? roots.set(SCRIPT_TYPE, SCRIPT_ROOT) : roots,
    layouts: new Map(model.types.map((type) => [type.name, digestOf(JSON.stringify(partOfModel(model, [type])))])),
    diagnostics,
    lockDigest: recorder.digest(LOCK_FILE),
    newLock: after === before ? undefined : after,
  };
}

function modelOf({ scripts }: Setup, { model }: Layout): Model {
  return scripts ? withScripts(model) : model;
}

const FOR_EDITORS = ["title", "description", "deprecated", "readOnly", "x-ui"];

function withoutEditorAnnotations(model: Model): Model {
  const copy = structuredClone(model);
  const all = copy.definitions
    .flatMap(slotsOf)
    .flatMap(({ attributes, itemAttributes }) => [attributes, itemAttributes]);
  for (const attributes of all) for (const keyword of FOR_EDITORS) Reflect.deleteProperty(attributes ?? {}, keyword);
  return copy;
}

function describe(setup: Setup, layout: Layout): Description {
  const model = modelOf(setup, layout);
  const text = `${JSON.stringify(setup.target?.options.release ? withoutEditorAnnotations(model) : model)}\n`;
  const { generate } = setup.file;
  const fbs = generateFbs(layout, setup.scripts && scriptFbs());
  const typeScript = generateTypeScript(layout.model);
  return {
    modelFile: { ...storedFile("types", "model", ".json", digestOf(text), Buffer.byteLength(text)), text },
    generate(bindings) {
      const declared = bindings
        ? scriptTypes(
            bindings,
            (description) => comment({ description }),
            layout.model.types.map(({ name }) => name),
          )
        : [];
      return new Map([
        [generate.fbs, fbs],
        [generate.ts, typeScript(bindings ? [SCRIPT_IMPORT] : [], declared)],
      ]);
    },
  };
}
