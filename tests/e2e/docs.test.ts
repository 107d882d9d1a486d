// Runs the examples in the docs. docs/development.md says how they are written.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CODES } from "../../src/diagnostics/codes.js";
import { USUAL_LIMITS } from "../../src/runtime/vm/meter.js";
import { BUILT_IN_VALUES, BUILT_INS } from "../../src/script/check/built-ins.js";
import { KEYWORDS } from "../../src/script/syntax/tokens.js";
import { BAKE, PACKAGE, TestProject } from "../support/project.js";
import { testWith } from "../support/tools.js";

const BLOCK = /^(?:`([^`\n]+)`:\n\n```\w*|```console)\n([\s\S]*?)^```$/gm;
const PAGES = [
  "README.md",
  ...readdirSync(join(PACKAGE, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(PACKAGE, page), "utf8");

function replay(project, session) {
  const env = {
    ...process.env,
    FORCE_COLOR: "0",
    PATH: project.path("node_modules/.bin") + delimiter + process.env.PATH,
  };
  const replies = Array.from(session.matchAll(/^\$ (.*)$/gm), ([line, command]) => {
    const { stdout } = project.run("bash", ["-c", `exec 2>&1; ${command}`], { env });
    return `${line}\n${stdout.replace(/ \([\d.]+ m?s\)$/gm, "")}`;
  });
  return replies.join("");
}

function installedProject() {
  const project = new TestProject({
    "node_modules/.bin/bake": `#!/bin/sh\nexec "${process.execPath}" "${BAKE}" "$@"\n`,
  });
  chmodSync(project.path("node_modules/.bin/bake"), 0o755);
  project.must("ln", "-s", PACKAGE, "node_modules/gamebake");
  return project;
}

for (const page of PAGES) {
  const [opening, ...sections] = read(page).split(/^(?=## )/m);
  const sharedFiles = [...opening.matchAll(BLOCK)].filter(([, file]) => file);
  for (const section of [opening, ...sections].filter((text) => text.includes("```console"))) {
    testWith(["bash"], `${page}: ${section.split("\n")[0].replace(/^#+ /, "")}`, () => {
      const project = installedProject();
      for (const [, file, text] of [...sharedFiles, ...section.matchAll(BLOCK)]) {
        if (file) project.write({ [file]: text });
        else if (!process.env.UPDATE) expect(replay(project, text)).toBe(text);
        else
          writeFileSync(
            join(PACKAGE, page),
            read(page).replace(text, () => replay(project, text)),
          );
      }
    });
  }
}

test("every diagnostic has a section, whose example gives it", () => {
  const sections = read("docs/diagnostics.md").split(/^## /m).slice(1);
  const shown = sections.map((text) => [text.split("\n")[0], /\[([\w-]+)\]$/m.exec(text)?.[1]]);
  expect(shown).toEqual(CODES.map((code) => [code, code]));
});

test("the script pages have every built-in, keyword and limit, as they are", () => {
  const table = read("docs/scripts.md")
    .split(/^## /m)
    .find((section) => section.startsWith("Built-ins"));
  const cells = Array.from(table.matchAll(/^\| (`.*?`) +\|/gm), ([, cell]) => cell).join();
  const shown = new Map(Array.from(cells.matchAll(/`(\w+)(?:\((.*?)\))?`/g), ([, name, heading]) => [name, heading]));
  expect([...shown.keys()].sort()).toEqual([...BUILT_INS.keys(), ...BUILT_IN_VALUES.keys()].sort());
  for (const [name, { heading }] of BUILT_INS)
    if (heading && shown.get(name)) expect(shown.get(name)).toBe(heading.replace("Any ", ""));
  expect(/are `(State Function.*?)`/s.exec(read("docs/scripts.md"))[1].split(/\s/).sort()).toEqual(KEYWORDS.toSorted());
  const limits = Array.from(read("docs/worlds.md").matchAll(/^\| `(\w+)` +\| ([\d,]+) /gm), ([, name, most]) => [
    name,
    Number(most.replaceAll(",", "")),
  ]);
  expect(Object.fromEntries(limits)).toEqual(USUAL_LIMITS);
});

test("links lead somewhere", () => {
  const links = PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\(([^):#]+)[#)]/g), ([, to]) => join(dirname(page), to)),
  );
  const files = (folder) => readdirSync(join(PACKAGE, folder)).map((name) => join(folder, name));
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(links.filter((link) => !files(dirname(link)).includes(link))).toEqual([]);
});
