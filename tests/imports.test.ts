// The directions in which folders may import: see docs/architecture.md.
import { readFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { filesBelow, PACKAGE } from "./support/project.js";

const MAY_IMPORT = {
  runtime: [],
  tree: ["runtime"],
  live: ["runtime", "tree"],
  diagnostics: [],
  formats: ["diagnostics"],
  schema: ["formats", "runtime", "diagnostics"],
  script: ["runtime", "diagnostics"],
  repo: ["script", "schema", "formats", "runtime", "diagnostics", "tree"],
  bake: ["script", "repo", "schema", "formats", "runtime", "diagnostics", "tree"],
  server: ["live", "script", "bake", "repo", "schema", "formats", "runtime", "diagnostics", "tree"],
  studio: ["runtime", "tree"],
  cli: ["server", "live", "script", "bake", "repo", "schema", "formats", "runtime", "diagnostics", "tree"],
};

const source = join(PACKAGE, "src");
const imports = filesBelow(source)
  .filter((file) => /(?<!\.d)\.tsx?$/.test(file))
  .flatMap((file) =>
    Array.from(
      readFileSync(join(source, file), "utf8").matchAll(/(?:^(?:import|export) [^;=]*? from |\bimport\()"([^"]+)"/gm),
      ([text, name]) => ({
        isOfTypes: text.startsWith("import type"),
        file,
        name,
        from: file.split(sep)[0],
        to: name.startsWith(".") ? relative(source, join(source, dirname(file), name)).split(sep)[0] : undefined,
      }),
    ),
  );

test("each folder imports only those below it", () => {
  expect(imports.length).toBeGreaterThan(100);
  const forStudio = ({ from, to, isOfTypes }) => from === "studio" && to === "server" && isOfTypes;
  expect(
    imports
      .filter((each) => !forStudio(each))
      .filter(({ from, to }) => to && to !== ".." && to !== from && !MAY_IMPORT[from].includes(to)),
  ).toEqual([]);
});

test("what runs in a browser imports no package, and Node's modules and ws only in the Node entries", () => {
  const outside = imports.filter(({ from, to }) => ["runtime", "tree", "live"].includes(from) && !to);
  const isAllowed = ({ file, name }) => basename(file).startsWith("node") && /^(node:|ws$)/.test(name);
  expect(outside.filter((each) => !isAllowed(each))).toEqual([]);
});
