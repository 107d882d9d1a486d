// The small working project that `bake init` writes.

export const SCHEMA_PATH = "./node_modules/gamebake/bake.schema.json";

export const STARTER_FILES: Readonly<Record<string, string>> = {
  "bake.json": `{
  "$schema": "${SCHEMA_PATH}",
  "types": {
    "Weapon": {
      "schema": "content/schemas/weapon.json",
      // One asset a file, named after it.
      "sources": ["content/weapons/**/*.{ini,xml,json,yaml,yml}"]
    }
  }
}
`,
  "content/schemas/weapon.json": `{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "type": "object",
  "properties": {
    "name": { "type": "string", "description": "What the player sees." },
    "damage": { "type": "integer", "minimum": 0 },
    "speed": { "type": "number", "default": 1, "description": "Attacks a second." },
    "element": { "enum": ["none", "fire", "ice"], "default": "none" },
    "tags": { "type": "array", "items": { "type": "string" } }
  },
  "required": ["name", "damage"],
  "additionalProperties": false
}
`,
  "content/weapons/axe.ini": `; INI, XML, JSON, YAML and tables all bake to the same thing. Use whichever suits you.
name = Woodcutter's axe
damage = 12
speed = 0.8
tags = melee, heavy
`,
  "content/weapons/bow.xml": `<weapon name="Short bow" damage="7">
  <tags>ranged</tags>
</weapon>
`,
  "content/weapons/wand.json": `{
  "name": "Ember wand",
  "damage": 9,
  "element": "fire",
  "tags": ["ranged", "magic"]
}
`,
};
