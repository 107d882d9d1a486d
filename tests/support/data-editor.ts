// A game whose files use every kind of source and field, and a project over unsaved text to ask its services.
import { serviceOf } from "../../src/analysis/text/service-of.js";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { Disk } from "../../src/files/disk.js";
import { Overlay } from "../../src/files/overlay.js";
import { Recorder } from "../../src/files/recorder.js";
import { Project } from "../../src/repo/project.js";
import { TestProject } from "./project.js";
import { boolean, integer, list, map, number, object, string, variant } from "./schemas.js";

const weapon = { ...string, "x-ref": "Weapon" };

export const UNIT = object({
  id: string,
  old: { ...string, deprecated: true },
  hp: { ...integer, description: "Hit points.", minimum: 1, default: 10, "x-was": ["health"] },
  speed: { ...number, "x-name": "max-speed" },
  size: { enum: ["small", "large"] },
  flying: boolean,
  weapon,
  spare: list(weapon),
  belt: list(weapon, { "x-split": "|" }),
  modded: { ...weapon, "x-ref-prefix": "core:" },
  icon: { ...string, "x-file": "art", pattern: "\\.png$" },
  tags: list(string),
  skill: map(integer, { propertyNames: weapon }),
  bite: object({ range: integer, damage: integer }, { required: ["damage"] }),
  drops: list(object({ item: weapon, odds: number }), { "x-merge": { by: "item" } }),
  effect: { oneOf: [variant("heal", { amount: integer }), variant("burn", { turns: integer })] },
  script: { ...string, "x-ref": "Script" },
  vars: { type: "object", "x-variables-of": "script" },
});

export function dataGame(more = {}) {
  return new TestProject({
    "bake.json": {
      types: {
        Weapon: { schema: "weapon.json", sources: ["weapons/*"] },
        Unit: {
          schema: "unit.json",
          sources: [
            "units/*",
            { files: "many/*.ini", records: "/*", ignore: ["old"] },
            { files: "many/*.json", records: "/units/*" },
            { files: "many/*.xml", records: "/unit", key: "id", alias: "Name", extends: "Parent" },
            { files: "listed/*", listedIn: "Units" },
            { files: "lenient/*", json: { lenient: true } },
            { files: "mods/*", records: "/*", overlay: true },
          ],
        },
        Gun: { schema: "gun.json", sources: [{ files: "mixed/*", records: "/*", key: "id", where: { type: "gun" } }] },
        Hat: { schema: "hat.json", sources: [{ files: "mixed/*", records: "/*", key: "id", where: { type: "hat" } }] },
      },
      scripts: { sources: ["s/*.zephyr"] },
    },
    "weapon.json": object({ damage: integer }),
    "unit.json": UNIT,
    "gun.json": object({ type: string, id: string, ammo: integer }),
    "hat.json": {
      properties: {
        type: string,
        id: string,
        shape: { enum: ["cap", "cone"] },
        note: { ...string, "x-xml": "attribute" },
        trim: list(
          { oneOf: [variant("bell", { pitch: integer }), variant("plume", {})].map(withTag) },
          { "x-xml": "children" },
        ),
        onWear: { properties: { does: { enum: ["type:Glow", "type:Hum"], "x-name": "$tag" } } },
      },
      if: { properties: { shape: { const: "cone" } }, required: ["shape"] },
      // biome-ignore lint/suspicious/noThenProperty: this is JSON Schema's keyword.
      then: { properties: { height: integer } },
    },
    "weapons/axe.ini": "damage = 7\n",
    "weapons/bow, long.xml": '<weapon damage="4"/>',
    "units/beast.ini":
      "$abstract = yes\nhp = 20\ntags = wild, pack\nscript = guard\neffect.kind = burn\n[drops]\nitem = axe\n",
    "units/orc.ini": "hp = 20\nweapon = axe\n",
    "art/orc.png": "",
    "art/notes.txt": "",
    "art/ui/skull.png": "",
    "s/guard.zephyr": '/// How far it sees.\nNumber sight = 5\nBool isAlert = false\nWeapon held = Weapon("axe")\n',
    ...more,
  });
}

function withTag(choice) {
  return { ...choice, properties: { ...choice.properties, kind: { ...choice.properties.kind, "x-xml": "tag" } } };
}

/** In each text that it is given, ^ marks the cursor. */
export class DataEditor {
  files;
  project;

  constructor(dir) {
    this.files = new Overlay(new Disk(dir));
    this.project = new Project(dir, new Recorder(this.files));
  }

  /** Gives a file unsaved text, and returns its service. A broken bake.json leaves the project unprepared. */
  async type(file, text) {
    this.files.unsaved.set(file, Buffer.from(text));
    this.project.recorder.refresh();
    await this.project.load().catch((cause) => (file === "bake.json" ? undefined : Promise.reject(cause)));
    return serviceOf(this.project, file);
  }

  async ask(method, file, marked) {
    const service = await this.type(file, marked.replace("^", ""));
    return service[method](marked.indexOf("^"));
  }

  async labels(file, marked) {
    return (await this.ask("completionsAt", file, marked)).items.map(({ label }) => label);
  }

  /** Returns the text after a completion, with ^ where the cursor is left. */
  async accept(file, marked, label) {
    const { items } = await this.ask("completionsAt", file, marked);
    const item = items.find((each) => each.label === label);
    if (!item) return `no ${label} among ${items.map((each) => each.label)}`;
    const { edit, caretAt = edit.text.length } = item;
    const text = `${edit.text.slice(0, caretAt)}^${edit.text.slice(caretAt)}`;
    return applyEdits(marked.replace("^", ""), [{ ...edit, text }]);
  }
}
