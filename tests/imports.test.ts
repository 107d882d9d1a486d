// The directions in which folders may import: see docs/architecture.md.
import { readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";
import { filesBelow, PACKAGE } from "./support/project.js";

const RUNTIME = ["runtime/format", "runtime/loader", "runtime/vm"];
const REPO = ["repo", "script", "schema", "formats", "files", "diagnostics", ...RUNTIME];
const TOOLS = ["bake", "adopt", "edit", "analysis", "locale", "live", "rpc", "tree", ...REPO];

const MAY_IMPORT = {
  "runtime/format": [],
  "runtime/loader": ["runtime/format"],
  "runtime/vm": ["runtime/format", "runtime/loader"],
  tree: RUNTIME,
  rpc: ["tree", ...RUNTIME],
  live: ["rpc", "tree", ...RUNTIME],
  diagnostics: [],
  files: ["diagnostics"],
  formats: ["diagnostics"],
  schema: ["formats", "diagnostics", ...RUNTIME],
  script: ["diagnostics", ...RUNTIME],
  repo: REPO,
  locale: REPO,
  analysis: ["locale", ...REPO],
  edit: ["analysis", "locale", "tree", ...REPO],
  adopt: ["locale", ...REPO],
  bake: ["locale", ...REPO],
  server: TOOLS,
  lsp: ["bake", "edit", "analysis", "locale", "tree", ...REPO],
  studio: ["rpc", "tree", ...RUNTIME],
  cli: ["server", "lsp", ...TOOLS],
};

const source = join(PACKAGE, "src");
const texts = new Map(
  filesBelow(source)
    .filter((file) => /(?<!\.d)\.tsx?$/.test(file))
    .map((file) => [file.replaceAll(sep, "/").replace(/\.tsx?$/, ""), readFileSync(join(source, file), "utf8")]),
);
const folderOf = (file) => /^(runtime\/)?[^/]+/.exec(file)[0];

/** `target` is the imported file; undefined for a package, and for a file outside src/. */
const imports = [...texts].flatMap(([file, text]) =>
  Array.from(text.matchAll(/(?:^(?:import|export) [^;=]*? from |\bimport\()"([^"]+)"/gm), ([statement, name]) => {
    const path = posix.join(posix.dirname(file), name).replace(/\.js$/, "");
    const target = name.startsWith(".") && texts.has(path) ? path : undefined;
    return { file, name, target, isOfTypes: /^(import|export) type/.test(statement) };
  }),
);
const inner = imports.filter(({ target }) => target);
const described = (list) => list.map(({ file, name }) => `${file} imports ${name}`);

test("each folder imports only those below it", () => {
  expect(inner.length).toBeGreaterThan(1000);
  expect([...new Set([...texts.keys()].map(folderOf))].sort()).toEqual(Object.keys(MAY_IMPORT).sort());
  const isAllowed = ({ file, target, isOfTypes }) => {
    const [from, to] = [folderOf(file), folderOf(target)];
    return from === to || MAY_IMPORT[from].includes(to) || (from === "studio" && to === "server" && isOfTypes);
  };
  expect(described(inner.filter((each) => !isAllowed(each)))).toEqual([]);
});

test("what runs in a browser imports no package, and Node's modules and ws only in the Node entries", () => {
  const outside = imports.filter(({ file, target }) => /^(runtime|tree|rpc|live)\//.test(file) && !target);
  const isAllowed = ({ file, name }) => posix.basename(file).startsWith("node") && /^(node:|ws$)/.test(name);
  expect(described(outside.filter((each) => !isAllowed(each)))).toEqual([]);
});

/** Returns the files that import themselves through others. It drops files that import none of the rest, until none do. */
function filesInCircles(edges) {
  const importers = new Set(edges.map(({ file }) => file));
  const targets = new Set(edges.map(({ target }) => target));
  const rest = edges.filter(({ file, target }) => importers.has(target) && targets.has(file));
  return rest.length === edges.length ? edges : filesInCircles(rest);
}

test("no files import each other in a circle, except for their types", () => {
  const edges = inner.filter(({ isOfTypes }) => !isOfTypes);
  expect(described(filesInCircles(edges))).toEqual([]);
  const [{ file, target }] = edges;
  expect(filesInCircles([...edges, { file: target, target: file }])).not.toEqual([]);
});

test("each exported type or class has a name of its own", () => {
  const filesByName = new Map();
  // The generator's exports are text for a game's content.ts.
  for (const [file, text] of [...texts].filter(([file]) => file !== "schema/generate/typescript"))
    for (const [, name] of text.matchAll(/^export (?:abstract |const )?(?:type|interface|class|enum) (\w+)/gm))
      filesByName.set(name, [...(filesByName.get(name) ?? []), file]);
  expect(filesByName.size).toBeGreaterThan(300);
  expect([...filesByName].filter(([, files]) => files.length > 1).map((entry) => entry.flat().join(" "))).toEqual([]);
});
