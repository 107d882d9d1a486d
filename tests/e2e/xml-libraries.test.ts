// This test runs the command, since it needs a process in which no XML library has been loaded yet.
import { expect, test } from "vitest";
import { BAKE, oneType } from "../support/project.js";
import { unit } from "../support/schemas.js";

const LOG_MODULES = `const { appendFileSync } = require("node:fs");
const Module = require("node:module");
const load = Module.prototype.require;
Module.prototype.require = function (name) {
  appendFileSync("loaded.txt", name + " ");
  return load.call(this, name);
};`;

test("the XML libraries are loaded only to explain a malformed file", () => {
  const project = oneType(unit, { "a.xml": '<?xml version="1.0"?><u name="a"><!-- b --><hp>1</hp></u>' });
  project.write({ "log.cjs": LOG_MODULES });
  const args = ["--require", "./log.cjs", BAKE, "build"];
  project.must(process.execPath, ...args);
  expect(project.read("loaded.txt")).not.toContain("fast-xml-");
  const { stderr } = project.write({ "t/a.xml": '<u><hp a="1></hp></u>' }).run(process.execPath, args);
  expect(stderr).toContain("not well-formed XML:");
  expect(project.read("loaded.txt")).toMatch(/fast-xml-parser.*fast-xml-validator/);
});
