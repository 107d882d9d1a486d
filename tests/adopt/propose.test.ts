import { expect, test } from "vitest";
import { proposeTypes } from "../../src/adopt/propose.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { TestProject } from "../support/project.js";

const UNITS = "[a]\nhp = 1\n[b]\nhp = 2\n";

test.each([
  [
    "a folder of assets",
    { "units/a.ini": "hp = 1", "units/big/b.json": { hp: 2 }, "package.json": {} },
    { Unit: "units/**/*.{ini,json}" },
  ],
  ["sections", { "foes.ini": UNITS }, { Foe: { files: "foes.ini", records: "/*" } }],
  ["sections with a slip", { "foes.ini": `${UNITS}[a]\nhp = 3` }, { Foe: { files: "foes.ini", records: "/*" } }],
  ["settings", { "game.ini": "[audio]\nvolume = 1\n[video]\nwidth = 2" }, { Game: "game.ini" }],
  [
    "a list in a wrapper",
    { "d.xml": '<d><items><item ID="1"/><item ID="2"/></items></d>' },
    { Item: { files: "d.xml", records: "/items/item", key: "ID" } },
  ],
  ["a list beside other data", { "d.xml": '<d v="2"><item id="1"/><item id="2"/></d>' }, { D: "d.xml" }],
  [
    "a folder for each level",
    { "m/a/map.ini": "w = 1", "m/b/map.ini": "w = 2", "m/a/units.ini": UNITS, "m/b/units.ini": UNITS },
    { Map: "m/**/map.ini", Units: "m/**/units.ini" },
  ],
])("%s", (_, files, expected) => {
  const { dir } = new TestProject(files);
  const { types } = proposeTypes(dir, new Recorder(new Disk(dir)));
  expect(Object.fromEntries(Object.entries(types).map(([name, { sources }]) => [name, sources[0]]))).toEqual(expected);
});
