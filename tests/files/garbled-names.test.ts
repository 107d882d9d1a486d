// Only Linux lets a file have a name that is not UTF-8.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { object, string } from "../support/schemas.js";

const SCHEMA = object({ icon: { ...string, "x-file": "art" } });
const REASON = "cannot be read: its name is not valid UTF-8; rename it";
const latin1 = (project, file) => Buffer.concat([Buffer.from(`${project.dir}/`), Buffer.from(file, "latin1")]);

describe.skipIf(process.platform !== "linux")("a Latin-1 name", () => {
  test("of a source is reported until it is renamed", async () => {
    const project = oneType(SCHEMA, { "a.ini": "" });
    writeFileSync(latin1(project, "t/café.ini"), "");
    for (let run = 0; run < 2; run += 1) expect(await project.message()).toBe(`this file ${REASON}`);
    renameSync(latin1(project, "t/café.ini"), project.path("t/café.ini"));
    expect(Object.keys(await project.baked())).toEqual(["a", "café"]);
  });

  test("of a folder of sources is reported, so that its assets are not left out in silence", async () => {
    const project = oneType(SCHEMA, { "a.ini": "" });
    mkdirSync(latin1(project, "t/été"));
    writeFileSync(latin1(project, "t/été/b.ini"), "");
    expect(await project.message()).toBe(`this folder ${REASON}`);
  });

  test("of a linked file or its folder is reported, and matters to no other link", async () => {
    const project = oneType(SCHEMA).write({ "art/a.png": "", "art/b\uFFFD.png": "" });
    mkdirSync(latin1(project, "art/été"));
    writeFileSync(latin1(project, "art/café.png"), "");
    const linking = (icon) => project.write({ "t/a.json": { icon } });
    expect(await linking("été/a.png").message()).toBe(`art/\uFFFDt\uFFFD/ ${REASON}`);
    expect(await linking("b\uFFFD.png").faults()).toEqual([]);
    expect(await linking("bé.png").message()).toContain("there is no file");
    expect(await linking("café.png").message()).toBe(`art/caf\uFFFD.png ${REASON}`);
    renameSync(latin1(project, "art/café.png"), project.path("art/café.png"));
    expect(await project.faults()).toEqual([]);
  });
});
