// A build's manifest.json lists the other files that make up the build. This file has its types and its parser.

import { isMembers } from "./data/members.js";
import { ContentError, damagedError } from "./errors.js";
import type { LanguageRules } from "./language/rules.js";

export const MANIFEST_FILE = "manifest.json";
export const BUILD_FORMAT = 1;
export const LANGUAGES_FORMAT = 1;
export const MAIN_PACKAGE = "main";

export interface StoredFile {
  /** The path from the manifest's folder. The name has a hash of the content, so the file never changes. */
  readonly file: string;
  readonly size: number;
  readonly sha256: string;
}

export interface PackListing extends StoredFile {
  readonly type: string;
  readonly package: string;
  /** The first key in the pack. */
  readonly first: string;
  /** The name of the pack's root table in the generated FlatBuffers schema. */
  readonly root: string;
  /** The number of assets in the pack. */
  readonly count: number;
}

/** A file that an asset names through `x-file`, or an output of a processor. Several may share one stored file. */
export interface FileListing extends StoredFile {
  /** The folder that `x-file` names, as a prefix: it ends with `/`, or is empty. */
  readonly folder: string;
  /** The path below `folder`, as assets write it, or the name that a processor's `emit` gave. */
  readonly name: string;
  /** The JSON value that a processor gave for the file, if any. */
  readonly data?: unknown;
}

export interface LanguageListing {
  /** The BCP 47 tag, such as `pt-BR`. */
  readonly tag: string;
  readonly rules: LanguageRules;
  /**
   * The packs of translations (see language/texts.ts), with a type's packs in one package in key order. They include
   * what the language takes from a more general one, as `pt-BR` does from `pt`, so a game reads one language's alone.
   */
  readonly packs: readonly PackListing[];
}

export interface BuildLanguages {
  /** This part has a version of its own, since a loader that does not know it can still give the source text. */
  readonly format: number;
  /** The language of the text in the assets' own packs. */
  readonly source: Omit<LanguageListing, "packs">;
  readonly others: readonly LanguageListing[];
}

export interface Manifest {
  readonly format: number;
  readonly model: StoredFile;
  /** The packages other than the main one, which all of them need. `needs` includes indirect needs. */
  readonly packages?: Readonly<Record<string, { readonly needs: readonly string[] }>> | undefined;
  /** A type's packs in one package are in key order. */
  readonly packs: readonly PackListing[];
  readonly files: readonly FileListing[];
  /** For each type, a map from an asset's former key to its current key. */
  readonly redirects?: Readonly<Record<string, Readonly<Record<string, string>>>> | undefined;
  /** This is absent if the project has no languages. */
  readonly languages?: BuildLanguages | undefined;
}

export function parseJsonFile(file: string, bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw damagedError(file, "this is not whole JSON", cause);
  }
}

export function parseManifest(bytes: Uint8Array): Manifest {
  const manifest = parseJsonFile(MANIFEST_FILE, bytes);
  const {
    format,
    model,
    packages = {},
    packs,
    files,
    languages,
  } = isMembers(manifest) ? manifest : ({} as Record<string, unknown>);
  if (typeof format === "number" && format > BUILD_FORMAT) {
    const message = `the build has format ${format}, and this gamebake reads up to ${BUILD_FORMAT}; upgrade gamebake`;
    throw new ContentError("newer-format", message, { file: MANIFEST_FILE });
  }
  const hasFiles = isStoredFile(model) && isListOf(packs, PACK_STRING_MEMBERS) && isListOf(files, FILE_STRING_MEMBERS);
  const isValid =
    format === BUILD_FORMAT &&
    hasFiles &&
    (languages === undefined || areValidLanguages(languages)) &&
    areValidPackages(packages, [...(packs as PackListing[]), ...languagePacks(manifest as Manifest)]);
  if (!isValid) {
    throw damagedError(MANIFEST_FILE, "this is not the manifest of a gamebake build");
  }
  return manifest as unknown as Manifest;
}

/** Returns every file that the manifest names. */
export function storedFiles(manifest: Manifest): StoredFile[] {
  return [manifest.model, ...manifest.packs, ...manifest.files, ...languagePacks(manifest)];
}

/** Returns the packs of every language, or none if the languages have a later format. */
export function languagePacks({ languages }: Pick<Manifest, "languages">): PackListing[] {
  return languages?.format === LANGUAGES_FORMAT ? languages.others.flatMap(({ packs }) => packs) : [];
}

/** Adds up the sizes, and counts a file that several listings share only once. */
export function totalSize(stored: readonly StoredFile[]): number {
  return [...new Map(stored.map(({ file, size }) => [file, size])).values()].reduce((a, b) => a + b, 0);
}

/** A stored file's path is one folder and one name, so that a manifest cannot point outside its build. */
const STORED_NAME = /^\w+\/\w[\w.-]*$/;

function isStoredFile(value: unknown): boolean {
  if (!isMembers(value)) return false;
  const { file, size, sha256 } = value;
  return typeof file === "string" && STORED_NAME.test(file) && Number.isInteger(size) && typeof sha256 === "string";
}

const PACK_STRING_MEMBERS = ["type", "package", "first"];
const FILE_STRING_MEMBERS = ["folder", "name"];

function isListOf(list: unknown, stringMembers: readonly string[]): boolean {
  return (
    Array.isArray(list) &&
    list.every((item) => isStoredFile(item) && stringMembers.every((name) => typeof item[name] === "string"))
  );
}

function areValidLanguages(languages: unknown): boolean {
  if (!isMembers(languages)) return false;
  const { format, source, others } = languages;
  if (format !== LANGUAGES_FORMAT) return typeof format === "number" && format > LANGUAGES_FORMAT;
  return (
    isLanguage(source) &&
    Array.isArray(others) &&
    others.every((other) => isLanguage(other) && isListOf(other.packs, PACK_STRING_MEMBERS))
  );
}

function isLanguage(language: unknown): boolean {
  if (!isMembers(language) || typeof language.tag !== "string" || !isMembers(language.rules)) return false;
  const { cardinal, ordinal, numbers } = language.rules;
  return [cardinal, ordinal, numbers].every(isMembers);
}

function areValidPackages(packages: unknown, packs: readonly PackListing[]): boolean {
  if (!isMembers(packages)) return false;
  const isKnown = (name: string) => name === MAIN_PACKAGE || Object.hasOwn(packages, name);
  return (
    Object.values(packages).every(
      (each) => isMembers(each) && Array.isArray(each.needs) && each.needs.every(isKnown),
    ) && packs.every((pack) => isKnown(pack.package))
  );
}

const BUILD_FILE_NAME = /^(manifest\.json|(packs|types|files)\/[\w.-]*-[\da-f]{16}(\.\w+)?)$/;

/** Whether a path below a build's folder has the form of those that a build writes. */
export function isBuildFile(file: string): boolean {
  return BUILD_FILE_NAME.test(file);
}
