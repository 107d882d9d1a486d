// The files that describe a build's types: the model that the loader reads, and the generated FlatBuffers schema and
// TypeScript types that a game compiles against.
import { digestOf } from "../files/digest.js";
import type { BuiltInType } from "../repo/asset-kind.js";
import type { Project } from "../repo/project.js";
import type { Setup } from "../repo/setup.js";
import type { StoredFile } from "../runtime/format/manifest.js";
import { type Model, slotsOf } from "../runtime/format/model.js";
import { generateFbs } from "../schema/generate/fbs.js";
import { generateTypeScript } from "../schema/generate/typescript.js";
import type { Layout } from "../schema/layout/layout.js";
import { hashedPath } from "./hashed-path.js";

export interface TypeFiles {
  readonly model: StoredFile & { readonly text: string };
  /** The model of the types that schemas describe, with all their annotations. */
  readonly declared: Model;
  /** Returns the text of each generated file, by path. The TypeScript depends on the project's content as well. */
  generate(project: Project): ReadonlyMap<string, string>;
}

const EDITOR_KEYWORDS = ["title", "description", "deprecated", "readOnly", "x-ui"];

function builtInTypesOf({ kinds }: Setup): BuiltInType[] {
  return [...kinds.values()].flatMap(({ builtInType }) => builtInType ?? []);
}

/** Returns the model of the declared types, with the types that have tables of their own added after them. */
export function withBuiltInTypes(setup: Setup, declared: Model): Model {
  return builtInTypesOf(setup).reduce((model, type) => type.addToModel(model), declared);
}

/** What the type files need of a layout: the model of the declared types, and schema.fbs, which the lock decides. */
export interface TypeFileSources {
  readonly model: Model;
  readonly fbs: string;
}

export function typeFileSourcesOf(setup: Setup, layout: Layout): TypeFileSources {
  const builtIn = builtInTypesOf(setup).flatMap((type) => type.fbsDeclarations());
  return { model: layout.model, fbs: generateFbs(layout, builtIn) };
}

export function makeTypeFiles(setup: Setup, { model: declared, fbs }: TypeFileSources): TypeFiles {
  const model = withBuiltInTypes(setup, declared);
  // The text has no line end, so a tool that converts line ends cannot damage it.
  const text = JSON.stringify(setup.target?.options.release ? withoutEditorAnnotations(model) : model);
  const sha256 = digestOf(text);
  const paths = setup.file.generate;
  const typeScriptWith = generateTypeScript(declared);
  return {
    model: { file: hashedPath("types", "model", sha256, ".json"), size: Buffer.byteLength(text), sha256, text },
    declared,
    generate(project) {
      const parts = builtInTypesOf(setup).map((type) => type.typeScript(project.assets, declared));
      const imports = parts.flatMap((part) => part.imports);
      const declarations = parts.flatMap((part) => part.declarations);
      return new Map([
        [paths.fbs, fbs],
        [paths.ts, typeScriptWith(imports, declarations)],
      ]);
    },
  };
}

function withoutEditorAnnotations(model: Model): Model {
  const copy = structuredClone(model);
  const all = copy.definitions
    .flatMap(slotsOf)
    .flatMap(({ attributes, itemAttributes }) => [attributes, itemAttributes]);
  for (const attributes of all)
    for (const keyword of EDITOR_KEYWORDS) Reflect.deleteProperty(attributes ?? {}, keyword);
  return copy;
}
