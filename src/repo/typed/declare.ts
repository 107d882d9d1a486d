// Makes a `DeclaredType` from one of bake.json's `types`: its sources, and the fingerprint that says when the type's
// cached assets are out of date.

import { error, type Report } from "../../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import { digestOf } from "../../files/digest.js";
import { Glob } from "../../files/glob.js";
import type { Recorder } from "../../files/recorder.js";
import { nameMatcher } from "../../formats/name-matcher.js";
import { SCRIPT_TYPE } from "../../runtime/format/bytecode/bytecode.js";
import { nearestNames } from "../../runtime/format/data/nearest.js";
import { fromPointer } from "../../runtime/format/data/paths.js";
import type { Schema } from "../../schema/schemas.js";
import type { ConfiguredPlugins } from "../plugins/configured.js";
import { checkProcessing } from "../plugins/processors.js";
import type { SourceOptions, TypeOptions } from "../project-file.js";
import type { KeyRules } from "../record-names.js";
import type { DeclaredType, Setup, Source } from "../setup.js";
import { checkTargets } from "../target.js";

/** The parts of the setup that are loaded before the types. */
interface TypeContext
  extends Pick<Setup, "root" | "file" | "reads" | "target" | "schemas">,
    Pick<ConfiguredPlugins, "importers" | "transforms"> {
  readonly recorder: Recorder;
  /** Every type that an `x-ref` may name. */
  readonly typeNames: readonly string[];
  readonly report: Report;
}

export function declareType(name: string, schema: Schema | undefined, context: TypeContext): DeclaredType {
  const { file, recorder, reads, target, schemas, importers, transforms, typeNames, report } = context;
  const options = file.types[name] as TypeOptions;
  const schemaFiles = [...new Set(schema?.nodes.map((node) => node.file))].filter((path) => reads.has(path));
  const referredTypes = schema ? checkReferredTypes(schema, typeNames, report) : [];
  if (schema) checkTargets(schema, file, report);
  if (schema) checkProcessing(schema.nodes, file, report);
  const sourceOptions = (options.sources ?? []).map((each) => (typeof each === "string" ? { files: each } : each));
  const fingerprint = digestOf(
    JSON.stringify([
      options,
      file.packages,
      target?.fingerprint,
      !!file.languages,
      referredTypes,
      // A script's variable may refer to any type.
      (schema?.setsVariables ? typeNames : referredTypes).map((each) => keyRulesOf(file.types[each])),
      schemaFiles.map((path) => [path, recorder.digest(path)]),
      importers.map(([extension, { version }]) => [extension, version]),
      sourceOptions.map(({ transform }) => transforms.get(transform)?.version),
    ]),
  );
  const sources: Source[] = [];
  const shape = schema?.shape ?? schemas.shapes.any;
  const type: DeclaredType = {
    name,
    schema,
    shape,
    severity: options.severity,
    sources,
    keyRules: keyRulesOf(options),
    fingerprint,
  };
  for (const [index, each] of sourceOptions.entries()) sources.push(makeSource(type, index, each, context));
  return type;
}

function makeSource(type: DeclaredType, index: number, options: SourceOptions, context: TypeContext): Source {
  const { root, file, importers, transforms } = context;
  return {
    type,
    index,
    options,
    steps: fromPointer(`/${options.records ?? (options.listedIn ? "*" : "")}`).filter((step) => step !== ""),
    hasKeyField: options.key !== undefined,
    glob: new Glob(root, [options.files].flat()),
    binding: {
      ignores: nameMatcher(options.ignore),
      lastWins: options.duplicates === "last",
      renames: type.schema?.hasRenames,
    },
    root,
    importers,
    transform: transforms.get(options.transform),
    range: () => file.rangeOf("types", type.name, "sources", index),
  };
}

/** Reports each `x-ref` that names an unknown type, and returns the known types that the schema refers to. */
function checkReferredTypes({ nodes }: Schema, types: readonly string[], report: Report): string[] {
  return nodes.flatMap((node) =>
    ([node.keywords["x-ref"] ?? []].flat() as string[]).filter((target) => {
      if (types.includes(target)) return true;
      const hint = target === SCRIPT_TYPE ? 'give it "scripts"' : didYouMean(target, nearestNames(target, types)[0]);
      report(error("bad-schema", node.rangeOf("x-ref"), `bake.json has no type called ${quote(target)}`, hint));
      return false;
    }),
  );
}

function keyRulesOf({ ignoreCase, externalKeys }: Partial<TypeOptions> = {}): KeyRules | undefined {
  return ignoreCase || externalKeys?.length ? { ignoreCase, externalKeys } : undefined;
}
