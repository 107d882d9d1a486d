// The package as a newcomer gets it from a tarball.
import { expect, test } from "vitest";
import { copyOfPackage, PRINTED, startFrom } from "../support/installed.js";

test("from a packed tarball", () => {
  const copy = copyOfPackage("bin", "dist");
  // git-install.test.ts covers building, so this one packs what is built.
  copy.write({ "package.json": { ...JSON.parse(copy.read("package.json")), scripts: {} } });
  const tarball = copy.must("npm", "pack", "--silent").trim();
  expect(startFrom(copy.path(tarball))).toBe(PRINTED);
});
