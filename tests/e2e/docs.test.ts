// Runs the examples in the docs, and checks their lists and links. docs/development.md says how examples are written.
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CODES } from "../../src/diagnostics/codes.js";
import { DEFAULT_LIMITS } from "../../src/runtime/vm/limits.js";
import { BUILT_IN_VALUES, BUILT_INS } from "../../src/script/check/built-ins.js";
import { KEYWORDS } from "../../src/script/syntax/tokens.js";
import { BAKE, PACKAGE, TestProject } from "../support/project.js";
import { testWith } from "../support/tools.js";

const BLOCK = /^(?:`([^`\n]+)`:\n\n```\w*|```console)\n([\s\S]*?)^```$/gm;
const PAGES = [
  "README.md",
  ...readdirSync(join(PACKAGE, "docs"), { recursive: true })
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
  expect(Object.fromEntries(limits)).toEqual(DEFAULT_LIMITS);
});

/** A page without its fenced code, in which a line that starts with `#` is no heading. */
const proseOf = (markdown) => markdown.replace(/^ *(`{3,})[^`\n]*\n[\s\S]*?^ *\1$/gm, "");

/**
 * The anchors that GitHub gives a page's headings. It puts a heading's text in lower case, drops all punctuation but
 * `-` and `_`, turns each space into `-`, and numbers repeats from 1.
 */
function anchorsOf(markdown) {
  const anchors = [];
  for (const [, heading] of proseOf(markdown).matchAll(/^#{1,6} +(.*?)(?: +#+)? *$/gm)) {
    const text = heading.replace(/\[(.*?)\]\(.*?\)/g, "$1");
    const slug = text
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.includes(anchor); repeat += 1) anchor = `${slug}-${repeat}`;
    anchors.push(anchor);
  }
  return anchors;
}

/** The links that stay inside the repository. A link that is only an anchor leads to its own page. */
const LINKS = PAGES.flatMap((page) =>
  Array.from(read(page).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g), ([, path, anchor]) => ({
    page,
    file: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test("links lead to files that exist", () => {
  // A listing is compared, since a file system may ignore letter case and GitHub does not.
  const files = (folder) => readdirSync(join(PACKAGE, folder)).map((name) => join(folder, name));
  expect(LINKS.length).toBeGreaterThan(PAGES.length);
  expect(LINKS.filter(({ file }) => !files(dirname(file)).includes(file))).toEqual([]);
});

test("the README leads to every page and every example", () => {
  const linked = LINKS.filter(({ page }) => page === "README.md").map(({ file }) => file);
  const examples = readdirSync(join(PACKAGE, "examples")).map((name) => `examples/${name}/README.md`);
  expect([...PAGES.slice(1), ...examples].filter((page) => !linked.includes(join(page)))).toEqual([]);
});

test("the map of the code names only files and folders that exist", () => {
  const paths = Array.from(
    read("docs/architecture.md").matchAll(/`((?:[a-z\d-]+\/)+(?:[\w.-]+\.(?:tsx?|md))?)`/g),
    ([, path]) => path,
  );
  expect(paths.length).toBeGreaterThan(80);
  expect(paths.filter((path) => ![".", "src"].some((root) => existsSync(join(PACKAGE, root, path))))).toEqual([]);
});

test("anchors lead to headings that exist", () => {
  const links = LINKS.filter(({ anchor }) => anchor !== undefined);
  expect(links.filter(({ page, file }) => file === page)).not.toEqual([]);
  expect(links.filter(({ page, file }) => file !== page)).not.toEqual([]);
  expect(links.filter(({ file, anchor }) => !anchorsOf(read(file)).includes(decodeURIComponent(anchor)))).toEqual([]);
});

test("headings get the anchors that GitHub gives them", () => {
  const page = "# Real games' files\n## `x-ref`, C++ & é_1\n```sh\n# a comment\n```\n## [Saves](a.md)\n### Saves\n";
  expect(anchorsOf(page)).toEqual(["real-games-files", "x-ref-c--é_1", "saves", "saves-1"]);
});
