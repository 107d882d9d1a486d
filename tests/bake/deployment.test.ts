// A build must load where it is deployed: from a web host, or from a clone.
import { expect, test } from "vitest";
import { clean } from "../../src/bake/clean.js";
import { loadContent } from "../../src/runtime/loader/node.js";
import { mustGit } from "../support/git.js";
import { oneType, TestProject } from "../support/project.js";
import { list, object, string } from "../support/schemas.js";
import { testWith } from "../support/tools.js";

const linking = (files) =>
  oneType(object({ files: list({ ...string, "x-file": "art" }) }), { "a.json": { files: Object.keys(files) } }).write(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`art/${name}`, text])),
  );
const withoutHash = (file) => file.replace(/-[\da-f]{16}/, "");
const textOf = async (content, name) => Buffer.from(await content.readFile(name)).toString();

test("linked files get names that hosts serve as they are, and are found by their own", async () => {
  const copies = {
    "wolf.png": "wolf.png",
    "ship.ktx2": "ship.ktx2",
    "剣.png": "x_.png",
    "_a.png": "x_a.png",
    "-a.png": "x-a.png",
    ".hidden": "x_hidden.bin",
    LICENSE: "LICENSE.bin",
    "map.json.gz": "map_json_gz.bin",
    "a.wasm.BR": "a_wasm_BR.bin",
    "a.svgz": "a_svgz.bin",
    "a.php": "a_php.bin",
    "a.php.png": "a_php.png",
    "notes.md": "notes_md.bin",
    "web.config": "web_config.bin",
    "a.txt~": "a_txt_.bin",
  };
  const project = linking(Object.fromEntries(Object.keys(copies).map((name) => [name, name])));
  const content = await project.load();
  const listed = project.manifest().files.map(({ name, file }) => [name, withoutHash(file).slice("files/".length)]);
  expect(Object.fromEntries(listed)).toEqual(copies);
  for (const name of Object.keys(copies)) expect(await textOf(content, name)).toBe(name);
});

test("equal copies never differ only in letter case", async () => {
  const project = linking({ "a/Wolf.png": "same", "b/wolf.PNG": "same" });
  const content = await project.load();
  expect(content.fileUrl("a/Wolf.png")).toBe(content.fileUrl("b/wolf.PNG"));
  expect(Object.values(project.snapshot("build/files"))).toEqual(["same"]);
});

test("no type gives its packs a name that starts with an underscore", async () => {
  const type = { schema: "s.json", sources: ["t/*"] };
  const project = new TestProject({ "bake.json": { types: { 剣: type, _Base: type } }, "s.json": {}, "t/a.json": {} });
  await project.load();
  expect(Object.keys(project.snapshot("build/packs")).map(withoutHash)).toEqual(["x_.bin", "x_Base.bin"]);
});

testWith(["git"], "a committed build keeps its bytes in a clone that converts line ends", async () => {
  const texts = { "unix.txt": "a\nb\n", "dos.txt": "a\r\nb\r\n", "id.txt": "$Id$\n" };
  const project = linking(texts).write({ ".gitattributes": "*.txt text eol=crlf ident\n" });
  await project.load();
  mustGit(project, "init", "-q");
  mustGit(project, "-c", "core.autocrlf=true", "add", "build", ".gitattributes");
  mustGit(project, "commit", "-qm", "A build");
  mustGit(project, "clone", "-q", "-c", "core.autocrlf=true", ".", "clone");
  const content = await loadContent(project.path("clone/build"), { verify: true });
  for (const [name, text] of Object.entries(texts)) expect(await textOf(content, name)).toBe(text);
});

test("bake's .gitattributes comes back and is cleaned, and the user's is left alone", async () => {
  const project = linking({});
  await project.load();
  await project.remove("build/.gitattributes").load();
  expect(project.read("build/.gitattributes")).toContain("-text");
  clean(project.dir);
  expect(project.has("build")).toBe(false);
  await project.write({ "build/.gitattributes": "mine" }).load();
  clean(project.dir);
  expect(project.snapshot()).toEqual({ ".gitattributes": "mine" });
});
