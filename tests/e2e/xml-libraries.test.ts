// This test runs the command, since it needs a process in which no XML library has been loaded yet.
import { expect, test } from "vitest";
import { BAKE, oneType } from "../support/project.js";
import { unit } from "../support/schemas.js";

const LIST_MODULES = 'process.on("exit", () => console.log(Object.keys(require.cache).join()));';

test("the XML libraries are loaded only to explain a malformed file", () => {
  const project = oneType(unit, { "a.xml": '<?xml version="1.0"?><u name="a"><!-- b --><hp>1</hp></u>' });
  project.write({ "list.cjs": LIST_MODULES });
  const args = ["--require", "./list.cjs", BAKE, "build"];
  expect(project.must(process.execPath, ...args)).not.toContain("fast-xml-");
  const { stdout, stderr } = project.write({ "t/a.xml": '<u><hp a="1></hp></u>' }).run(process.execPath, args);
  expect(stderr).toContain("not well-formed XML:");
  expect(stdout).toMatch(/fast-xml-parser.*fast-xml-validator/);
});
