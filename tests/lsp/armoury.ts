// A small game in several formats and a script, for the language server's tests.
import { TestProject } from "../support/project.js";
import { integer, object, string } from "../support/schemas.js";

export const ARMOURY = {
  "bake.json": {
    types: {
      Weapon: { schema: "weapon.json", sources: ["weapons/**"] },
      Unit: { schema: "unit.json", sources: ["units/**"] },
    },
    scripts: { sources: ["s/*.zephyr"] },
  },
  "weapon.json": object({ damage: integer }),
  "unit.json": object({
    name: string,
    hp: { ...integer, description: "Hit points." },
    size: { enum: ["small", "large"] },
    weapon: { ...string, "x-ref": "Weapon" },
    icon: { ...string, "x-file": "art" },
  }),
  "weapons/axe.ini": "damage = 7\n",
  "weapons/bow.xml": '<weapon damage="4"/>',
  "units/orc.ini": "hp = 20\nweapon = axe\n",
  "units/chief.ini": "$extends = orc\nhp *= 2\n",
  "units/elf.xml": '<unit weapon="axe"/>',
  "units/imp.json": "{}",
  "s/smith.zephyr": 'Weapon held = Weapon("axe")\n',
};

export const armoury = (more = {}) => new TestProject({ ...ARMOURY, ...more });
