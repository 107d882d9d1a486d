// Makes the same calls on a build in the JavaScript loader and in the C# one (tests/csharp/driver/Loader.cs). A session
// is `{ build, isAsync, calls }`. Each call gives its result, or the code and the message of its error.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { toJson } from "../../src/formats/json/write.js";
import { ContentError, decodeSave, encodeSave, loadContent } from "../../src/runtime/loader/node.js";
import { askAll } from "./csharp.ts";

const base64 = (bytes) => Buffer.from(bytes).toString("base64");

function describe(type, depth) {
  if (!type || depth === 0) return null;
  const { kind, name = null, width = null, tag = null, annotations, least = 0, fields = [], items = [] } = type;
  const [members, choices] = kind === "enum" ? [type.members, []] : [[], type.members ?? []];
  const flags = [type.isNullable, type.isPacked, type.isMap, type.isOpen].map(Boolean);
  const names = [...fields, ...members].map((each) => each.name);
  const inner = [...[...fields, ...choices].map((each) => each.type), ...items, type.item ?? type.rest];
  return [kind, name, width, tag, annotations, least, flags, names, inner.map((each) => describe(each, depth - 1))];
}

async function inJavaScript({ build, isAsync, calls }) {
  let content = null;
  let folder = build;
  const reads = [];
  const read = (file) => reads.push(file) && readFile(join(folder, file));
  const changes = {
    open: async (options) => (content = await loadContent(isAsync ? { read } : build, options)),
    replaceBy: (other) => (folder = other),
    loadTogether: (names) => Promise.all(names.map((name) => content.loadPackage(name))),
    ...Object.fromEntries(
      ["loadPackage", "unloadPackage", "loadTypes", "setLanguage"].map((name) => [name, (arg) => content[name](arg)]),
    ),
  };
  const questions = {
    reads: () => reads.splice(0).sort(),
    unloadDuring: async (loading, name) => {
      const load = content.loadPackage(loading);
      try {
        return content.unloadPackage(name) ?? null;
      } finally {
        await load;
      }
    },
    keys: (type) => content.keys(type),
    allByName: (type) => toJson(content.all(type)),
    readFile: async (path) => base64(await content.readFile(path)),
    languages: () => [content.language, ...content.languages],
    format: (message, values) => content.format(message, values),
    progressOf: async (name) => {
      const reports = [];
      await content.loadPackage(name, { onProgress: (...report) => reports.push(report) });
      return [reports.length, reports.at(-1)];
    },
    describe: (type) => describe(content.types[type], 3),
    checksum: (type) => content.types[type].checksum,
    create: (type) => toJson(content.types[type].create()),
    encodeSave: (type, value) => base64(encodeSave(content, type, value)),
    decodeSave: (type, save) => toJson(decodeSave(content, type, Buffer.from(save, "base64"))),
    view: (type, value) => toJson(decodeSave(content, type, encodeSave(content, type, value))),
  };
  const results = [];
  for (const [name, ...args] of calls) {
    try {
      const result = await (changes[name] ?? questions[name] ?? (() => toJson(content[name](...args))))(...args);
      results.push(changes[name] ? null : result);
    } catch (error) {
      if (!(error instanceof ContentError)) throw error;
      results.push({ code: error.code, message: error.message });
    }
  }
  return results;
}

/** Makes a value fit for JSON: a bigint becomes `{ $big }`, and a typed array a plain one. */
export function sendable(value) {
  if (typeof value === "bigint") return { $big: String(value) };
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, sendable);
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, sendable(member)]));
}

/** These messages quote the platform's own error, or advise a call that each language spells in its own way. */
const OWN_WORDS = /(cannot be read|call `|To mend it).*/s;

const comparable = (results) =>
  results.map((each) => (each?.code ? { ...each, message: each.message.replace(OWN_WORDS, "") } : each));

/** Checks that the platforms give the same results, and returns those of the first. */
export async function inCSharp(platforms, sessions) {
  const [first, ...others] = await askAll(platforms, "Loader", sendable(sessions));
  for (const other of others) expect(other.map(comparable), "on Mono").toEqual(first.map(comparable));
  return first;
}

/** Checks that both loaders give the same results, and returns those of C#. */
export async function loadsAlike(platforms, sessions) {
  const [actual, expected] = await Promise.all([
    inCSharp(platforms, sessions),
    Promise.all(sessions.map(inJavaScript)),
  ]);
  expect(actual.map(comparable)).toEqual(expected.map(comparable));
  return actual;
}

/** The type model that a build's generated code expects. */
export async function expectedBy(build) {
  return /EXPECTED: string = `(.*?)`;$/ms
    .exec(await readFile(join(build, "content.ts"), "utf8"))[1]
    .replace(/\\(.)/g, "$1");
}
