// The `TextService` of bake.json. Its schema gives the options, and `NAMED` says which of its texts name something
// else. It reads the types from the text itself, since the project is not prepared while that text is unfinished.
import type { SourceText } from "../../../diagnostics/source-text.js";
import { PROJECT_FILE, projectPath } from "../../../files/file-system.js";
import type { Node } from "../../../formats/document.js";
import { JSON_FORMAT } from "../../../formats/json/format.js";
import { readPartialDocument } from "../../../formats/read.js";
import { CARET } from "../../../formats/typing.js";
import type { Project } from "../../../repo/project.js";
import { projectFileSchema } from "../../../repo/project-file.js";
import { readText } from "../../../repo/sources/read-source.js";
import { SCRIPT_TYPE } from "../../../runtime/format/bytecode/bytecode.js";
import { splitAddress } from "../../../runtime/format/data/address.js";
import type { Path } from "../../../runtime/format/data/paths.js";
import type { Completions, NameTarget, TextService } from "../text-service.js";
import { textOf } from "./bindings.js";
import { completeBound } from "./bound-completions.js";
import { BoundText } from "./bound-text.js";
import { typedName, typedScalar } from "./caret.js";
import { schemaParts } from "./hover.js";
import { CompletionList, type DataOffer } from "./offers.js";
import { symbolsIn } from "./symbols.js";
import { fileOffers, keyOffers, listedOffers, type OfferContext } from "./value-offers.js";
import { type BoundWord, boundWordAt, withoutQuotes } from "./words.js";

type Named =
  "schema" | "module" | "glob" | "folder" | "types" | "packages" | "root" | "key" | "field" | "field's value";

/** The paths leave out the indexes of lists. `*` stands for any name, and a path that ends with `/` is of names. */
const NAMED: Readonly<Record<string, Named>> = {
  "types/*/schema": "schema",
  "types/*/sources": "glob",
  "types/*/sources/files": "glob",
  "types/*/sources/transform": "module",
  "types/*/sources/key": "field",
  "types/*/sources/where/": "field",
  "types/*/sources/where/*": "field's value",
  "scripts/sources": "glob",
  "packages/*/files": "glob",
  "packages/*/needs": "packages",
  "targets/*/out": "folder",
  "targets/*/packages": "packages",
  "targets/*/types": "types",
  "targets/*/release/roots": "root",
  "redirects/": "types",
  "redirects/*/*": "key",
  "importers/*": "module",
  checks: "module",
  "studio/*/*": "module",
  "generate/ts": "folder",
  "generate/fbs": "folder",
  "generate/cs": "folder",
  "generate/schemas": "folder",
  out: "folder",
};

const FILE_NAMES = { schema: /\.json[c5]?$/i, module: /\.[cm]?[jt]s$/i, glob: /./, folder: /^$/ };

function namedAt(path: Path, isName: boolean): Named | undefined {
  const steps = [...path.filter((step) => typeof step === "string"), ...(isName ? [""] : [])];
  const fits = (pattern: readonly string[]) =>
    pattern.length === steps.length &&
    pattern.every((step, i) => step === steps[i] || (step === "*" && steps[i] !== ""));
  return Object.entries(NAMED).find(([pattern]) => fits(pattern.split("/")))?.[1];
}

export function projectFileServiceOf(project: Project, file: string): TextService | undefined {
  const source = file === PROJECT_FILE ? readText(file, project.recorder, () => {}) : undefined;
  if (!source) return undefined;
  const read = () => bind(project, readPartialDocument(source, JSON_FORMAT).root);
  const wordAt = (offset: number) => {
    const bound = read();
    return bound && boundWordAt(bound, offset);
  };
  return {
    source,
    completionsAt: (offset) => complete(project, source, offset),
    hoverAt(offset) {
      const word = wordAt(offset);
      return word && { range: word.range, parts: schemaParts(project, word) };
    },
    nameAt(offset) {
      const word = wordAt(offset);
      const target = word && targetOf(project, word);
      return target && { range: word.range, target };
    },
    symbols() {
      const bound = read();
      return bound ? symbolsIn(bound.resolved.value, bound.sourceMap) : [];
    },
    inlayHintsIn: () => [],
  };
}

function bind({ root }: Project, document: Node | undefined): BoundText | undefined {
  return document && new BoundText(document, projectFileSchema(root));
}

function complete(project: Project, source: SourceText, offset: number): Completions {
  const list = new CompletionList(source.text, offset);
  const context = { project, list };
  for (const typing of JSON_FORMAT.typingsAt?.(source, offset, {}) ?? []) {
    const bound = bind(project, typing.document);
    if (!bound) continue;
    completeBound(context, bound, typing);
    const [name, value] = [typedName(bound), typedScalar(bound)];
    if (value) list.add(typing, value.word, namedOffers(context, bound, value.scalar.path, false, value.word.before));
    if (!name) continue;
    const offers = namedOffers(context, bound, name.object.path, true, name.word.before);
    list.add(
      typing,
      name.word,
      offers.filter((offer) => !name.object.fields.some((field) => field.name === offer.value)),
    );
  }
  return list.completions;
}

function namedOffers(context: OfferContext, bound: BoundText, path: Path, isName: boolean, typed: string): DataOffer[] {
  const { project } = context;
  const named = namedAt(path, isName);
  const declared = (group: string, ...builtIn: string[]) =>
    [...Object.keys(bound.valueAt([group]) ?? {}), ...builtIn].flatMap((value): DataOffer[] =>
      value.includes(CARET) ? [] : [{ value, kind: "member" }],
    );
  const types = () => declared("types", ...(bound.valueAt(["scripts"]) ? [SCRIPT_TYPE] : []));
  const fields = project.isPrepared ? project.setup.types.get(String(path[1]))?.shape.object : undefined;
  switch (named) {
    case undefined:
      return [];
    case "types":
      return types();
    case "packages":
      return declared("packages").filter(({ value }) => path[0] !== "packages" || value !== path[1]);
    case "root": {
      const colon = typed.indexOf(":");
      context.list.markIncomplete();
      return colon < 0 ? types() : keyOffers(context, [typed.slice(0, colon)], typed, colon + 1);
    }
    case "key":
      return keyOffers(context, [String(path[1])], typed);
    case "field":
      return Array.from(fields?.fields.keys() ?? [], (value) => ({ value, kind: "member" }));
    case "field's value":
      return fields ? listedOffers(fields.member(String(path[5]))) : [];
    default: {
      // A path may lead out of the project's folder, and a glob may start with `!`.
      const lead = /^!?(?:\.\.\/)*/.exec(typed)?.[0] ?? "";
      const offers = fileOffers(
        context,
        `./${lead.replace("!", "")}`,
        typed.slice(lead.length),
        (file) => FILE_NAMES[named].test(file) && file !== PROJECT_FILE,
      );
      return offers.map((offer) => ({ ...offer, kept: lead.length + (offer.kept ?? 0) }));
    }
  }
}

function targetOf(project: Project, word: BoundWord): NameTarget | undefined {
  const [path, text] =
    word.kind === "name" ? [word.field.owner.path, word.field.name] : [word.scalar.path, textOf(word.scalar.node)];
  const named = namedAt(path, word.kind === "name");
  if (named === "schema" || named === "module" || named === "glob") {
    const file = projectPath(project.root, named === "schema" ? text.replace(/#.*/s, "") : text);
    return project.recorder.seen.get(file)?.digest ? { kind: "file", file } : undefined;
  }
  const { type, key } = named === "key" ? { type: String(path[1]), key: text } : splitAddress(text);
  const entry = key !== undefined && project.isPrepared ? project.catalogs.get(type)?.get(key) : undefined;
  if (entry && (named === "key" || named === "root")) return { kind: "asset", asset: { type, entry } };
  const group = named === "root" ? "types" : named;
  if (group !== "types" && group !== "packages") return undefined;
  const { fields, scalars } = word.bound.bindings;
  const declaration = fields.find(({ owner, name }) => String(owner.path) === group && name === text)?.members[0];
  const isUse = (at: Path, isName: boolean) => namedAt(at, isName)?.replace("root", "types") === group;
  return (
    declaration && {
      kind: "declared",
      declarations: [withoutQuotes(declaration)],
      uses: () =>
        [
          ...fields.flatMap(({ owner, name, members }) => (name === text && isUse(owner.path, true) ? members : [])),
          ...scalars.flatMap(({ node, path: at }) => (textOf(node) === text && isUse(at, false) ? node : [])),
        ].map(withoutQuotes),
      rename: () => "a game's code uses this name too, so it is changed by hand",
    }
  );
}
