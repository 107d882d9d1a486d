// Sets up five real games as projects, from the folder that GAMEBAKE_CORPORA names.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { BAKE, PACKAGE, remove, run } from "./measure.js";
import { writeFiles } from "./records.js";

const corpus = (path) => join(process.env.GAMEBAKE_CORPORA, path);
const copy = (from, to) => cpSync(from, to, { recursive: true });
const infer = (folder) => run(folder, process.execPath, BAKE, "infer");

function declare(folder, types) {
  const entries = types.map(([name, schema, source]) => [name, { schema, sources: [source] }]);
  writeFiles(folder, [["bake.json", { types: Object.fromEntries(entries) }]]);
}

function zeroAd(folder) {
  copy(join(PACKAGE, "examples/0ad"), folder);
  copy(corpus("0ad-0abc/templates"), join(folder, "templates"));
  // These templates extend some that only the base game has.
  remove(folder, ...readFileSync(corpus("0ad-0abc/UNRESOLVED.txt"), "utf8").match(/^templates.*/gm));
  infer(folder);
}

function manaWorld(folder) {
  copy(corpus("tmw/items"), join(folder, "items"));
  declare(folder, [["Item", "item.schema.json", { files: "items/**/*.xml", records: "/item", key: "id" }]]);
  infer(folder);
}

function warzone(folder) {
  const types = ["base", "mp"].flatMap((mode) => {
    copy(corpus(`warzone-ini/${mode}/stats`), join(folder, mode));
    return readdirSync(join(folder, mode)).map((file) => {
      const name = `${mode}_${file.replace(".ini", "")}`;
      return [name, `schemas/${name}.json`, { files: `${mode}/${file}`, records: "/*" }];
    });
  });
  declare(folder, types);
  infer(folder);
}

function minecraft(folder) {
  copy(corpus("minecraft-data/schemas"), join(folder, "schemas"));
  copy(corpus("minecraft-data/data/pc/1.21.4"), join(folder, "data"));
  const typeOf = (name) => [
    name,
    `schemas/${name}_schema.json#/items`,
    { files: `data/${name}.json`, records: "/*", key: "name" },
  ];
  declare(folder, ["biomes", "blocks", "effects", "enchantments", "entities", "foods", "items"].map(typeOf));
}

function vcmi(folder) {
  copy(corpus("vcmi/config"), folder);
  // The game takes many required fields from the original's data, so those rules are taken out.
  const isRule = (name, value) => name === "dependencies" || (name === "required" && Array.isArray(value));
  for (const name of readdirSync(join(folder, "schemas")).filter((each) => each.endsWith(".json"))) {
    const schema = parse(readFileSync(join(folder, "schemas", name), "utf8"));
    writeFiles(folder, [
      [`schemas/${name}`, JSON.stringify(schema, (key, value) => (isRule(key, value) ? undefined : value), 2)],
    ]);
  }
  const files = { creature: "creatures/*", object: "objects/*", heroClass: "heroClasses" };
  for (const name of ["artifact", "battlefield", "biome", "obstacle", "skill", "terrain"]) files[name] = `${name}s`;
  declare(
    folder,
    Object.entries(files).map(([name, glob]) => [
      name,
      `schemas/${name}.json`,
      { files: `${glob}.json`, records: "/*" },
    ]),
  );
}

/** `edit` names a source, and finds in it a number that may change. */
export const GAMES = [
  { name: "0 A.D.", setUp: zeroAd, goal: 3, edit: ["templates/gaia/fauna_bear.xml", /(?<=<Max>)\d+/] },
  {
    name: "The Mana World",
    setUp: manaWorld,
    goal: 1.6,
    edit: ["items/generic/item0503_CasinoCoins.xml", /(?<=weight=")\d+/],
  },
  { name: "Warzone 2100", setUp: warzone, goal: 3, edit: ["mp/weapons.ini", /(?<=buildPoints = )\d+/] },
  { name: "minecraft-data", setUp: minecraft, goal: 5, edit: ["data/biomes.json", /(?<="color": )\d+/] },
  { name: "VCMI", setUp: vcmi, goal: 2.8, edit: ["creatures/castle.json", /(?<="level": )\d+/] },
];
