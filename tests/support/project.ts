// A project in a temporary folder, and the ways to bake it.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { buildOnce } from "../../src/bake/build.js";
import { openWorkspace } from "../../src/cli/open-workspace.js";
import { loadContent } from "../../src/runtime/loader/node.js";

export const PACKAGE = join(import.meta.dirname, "../..");
export const BAKE = join(PACKAGE, "bin/bake.js");

export class TestProject {
  // The space is there to catch careless quoting.
  dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "bake test ")));

  /** A file's content is text, bytes, or a value to write as JSON. */
  constructor(files = {}) {
    onTestFinished(() => fs.rmSync(this.dir, { recursive: true, force: true }));
    this.write(files);
  }

  path(file) {
    return join(this.dir, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      fs.mkdirSync(dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), isRaw ? content : JSON.stringify(content, null, 2));
    }
    return this;
  }

  copy(from, to) {
    return this.write(Object.fromEntries(filesBelow(from).map((f) => [join(to, f), fs.readFileSync(join(from, f))])));
  }

  remove(...files) {
    for (const file of files) fs.rmSync(this.path(file), { recursive: true, force: true });
    return this;
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  has(file) {
    return fs.existsSync(this.path(file));
  }

  build(options = {}) {
    return buildOnce({ folder: this.dir, ...options });
  }

  workspace() {
    return openWorkspace(this.dir);
  }

  /** Each diagnostic of a build, as `file:line:column code`, with `!` after the code of a warning. */
  async faults(options = {}) {
    const { diagnostics } = await this.build(options);
    return diagnostics.map((d) => `${d.file}:${d.line}:${d.column} ${d.code}${d.severity === "warning" ? "!" : ""}`);
  }

  /** The message and notes of a build's only diagnostic. */
  async message() {
    const { diagnostics } = await this.build();
    expect(diagnostics).toHaveLength(1);
    return [diagnostics[0].message, ...diagnostics[0].notes.map((note) => note.message)].join("; ");
  }

  /** Builds, which must succeed, and loads the result. */
  async load() {
    const { diagnostics } = await this.build();
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    return loadContent(this.path("build"), { verify: true });
  }

  async baked(type = "T") {
    const content = await this.load();
    return Object.fromEntries(content.keys(type).map((key) => [key, content.get(type, key)]));
  }

  manifest() {
    return JSON.parse(this.read("build/manifest.json"));
  }

  /** Every file below a folder, with its bytes. */
  snapshot(folder = "build") {
    const files = this.has(folder) ? filesBelow(this.path(folder)) : [];
    return Object.fromEntries(files.map((file) => [file, fs.readFileSync(this.path(join(folder, file)), "latin1")]));
  }

  run(command, words, options = {}) {
    return spawnSync(command, words, { cwd: this.dir, encoding: "utf8", maxBuffer: 2 ** 28, ...options });
  }

  /** Runs a program that must succeed, and gives what it printed. */
  must(command, ...words) {
    const { status, stdout, stderr, error } = this.run(command, words);
    expect(status, `${command} ${words.join(" ")}\n${error ?? stdout + stderr}`).toBe(0);
    return stdout;
  }

  /** The bundled command, as a user runs it. */
  bake(...words) {
    return this.run(process.execPath, [BAKE, ...words], { env: { ...process.env, FORCE_COLOR: "0" } });
  }
}

export function filesBelow(folder) {
  const paths = fs.readdirSync(folder, { recursive: true }).map(String);
  return paths.filter((path) => fs.statSync(join(folder, path)).isFile()).sort();
}

/** A project with one type, T, whose sources are the given files below t/. */
export function oneType(schema, files = {}, source = {}) {
  return new TestProject({
    "bake.json": { types: { T: { schema: "t.schema.json", sources: [{ files: "t/**/*.*", ...source }] } } },
    "t.schema.json": schema,
    ...Object.fromEntries(Object.entries(files).map(([file, content]) => [`t/${file}`, content])),
  });
}

export function sample() {
  const project = new TestProject().copy(join(PACKAGE, "content"), "content");
  for (const file of ["bake.json", "bake.lock"]) project.write({ [file]: fs.readFileSync(join(PACKAGE, file)) });
  return project;
}
