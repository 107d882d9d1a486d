// The projects whose generated code the game is compiled with, each in a namespace of its own.
import fc from "fast-check";
import { toJson } from "../../../src/formats/json/write.js";
import { AWKWARD_NAMES, asWritten, randomAssets, seeded } from "../../support/random-types.js";
import { boolean, integer, list, map, number, object, string, variant } from "../../support/schemas.js";

const required = (properties, more = {}) => object(properties, { required: Object.keys(properties), ...more });
const ref = (types) => ({ ...string, "x-ref": types });
const packed = list({ type: "number", format: "float" }, { "x-packed": true });

/** The files of a project. Each type is given as its schema and its assets by key. */
export function projectOf(types, more = {}, options = {}) {
  const all = Object.entries(types).map(([name, [schema, assets, type]], i) => ({ name, schema, assets, type, i }));
  const declared = all.map(({ name, type, i }) => [name, { schema: `${i}.json`, sources: [`${i}/*.json`], ...type }]);
  const files = all.flatMap(({ schema, assets, i }) => [
    [`${i}.json`, schema],
    ...Object.entries(assets).map(([key, value]) => [`${i}/${key}.json`, toJson(asWritten(value))]),
  ]);
  return { "bake.json": { types: Object.fromEntries(declared), ...options }, ...Object.fromEntries(files), ...more };
}

const WEAPON = object(
  {
    damage: { type: "integer", format: "int32", description: "Taken from <health> & armour.\nNever negative." },
    element: { enum: ["fire", "ice", "dark-magic"] },
    note: { type: ["string", "null"] },
    curve: packed,
    offset: { type: "array", prefixItems: [number, number], items: string, minItems: 2 },
    prices: map(integer),
    effects: list({ oneOf: [variant("heal", { amount: integer }), variant("stun", { seconds: number })] }),
    upgrade: ref("Weapon"),
    drop: ref(["Weapon", "Armor"]),
    spare: { anyOf: [{ const: "none" }, ref("Weapon")] },
    icon: { ...string, "x-file": "./art/weapons/" },
    extra: {},
  },
  { required: ["damage", "element", "curve", "prices", "effects"] },
);
const ARMOR = required({ icon: { ...string, "x-file": "art/armor" }, names: list({ ...string, "x-translate": true }) });
const plainWeapon = { damage: 1, element: "ice", curve: [], prices: {}, effects: [] };

const SMITH = `
/// What is left of <them>.
Native Number health
Native Vec2 position
Native Function Sharpen(Weapon weapon, List<List<Number>> strokes, Number heat): List<Weapon>
Native Function Ask(String text): Bool Waits
Native Function Rest() Waits
Native Function Ring()
Event OnOrder(Weapon weapon, Number count = 2, List<String> notes = ["soon"], Entity from = null)
Event OnPush()

Function OnOrder(Weapon weapon, Number count, List<String> notes) {
  parentEntity.health -= count
  Number heat = 1
  List<Weapon> made = Sharpen(weapon, [[1], [2, 3]], heat: heat)
  Print(made[0].damage + " " + heat + " " + notes[0] + " " + parentEntity.position.y)
  if (Ask("More?")) { Rest() Ring() }
}
Function OnPush() { parentEntity.position = Vec2(0, 0) }`;

const CLASHING_NATIVES = `
Native Number level
Native List<Fields> Level
Native Function GetLevel(Number raw, Number Raw, Entity self, Vec3 args, Link value): Fields
Native Function ToString(List<Members> item1): List<List<Fields>> Waits
Native Function toNatives(): Members
Event class(Number class = 1, String receiver, Vec2 item1 = Vec2(1, 2), List<Fields> Class = [], Members all = null)
Event Class(Fields asset1 = null, Bool default = true)`;

export function armoury(damage = 12) {
  const axe = {
    ...{ damage, element: "dark-magic", note: null, curve: [0.5, 2], offset: [1, 2, "left"], prices: { gold: 30 } },
    effects: [{ kind: "stun", seconds: 1.5 }, { kind: "heal" }],
    ...{ upgrade: "none", drop: "helm", spare: "none", icon: "a.png", extra: { any: [1] } },
  };
  const none = { ...plainWeapon, damage: damage * 2, upgrade: "elsewhere", drop: "axe", spare: "axe" };
  return projectOf(
    {
      Weapon: [WEAPON, { axe, none }, { externalKeys: ["elsewhere"] }],
      Armor: [ARMOR, { helm: { icon: "a.png", names: ["Helm"] } }],
    },
    {
      "art/weapons/a.png": "an axe",
      "art/armor/a.png": "a helm",
      "smith.zephyr": SMITH,
      "locale/fr.po": 'msgid "Helm"\nmsgstr "Heaume"\n',
    },
    { scripts: { sources: ["*.zephyr"] }, languages: { source: "en", others: ["fr"] } },
  );
}

const CLASHING_NAMES = [
  ...AWKWARD_NAMES,
  ..."Raw raw Equals GetType ToString Entries Kind Count Item1 Key Other has_note HasNote note value__ get_Hp".split(
    " ",
  ),
  ..."GameContent EnumNames ToName Runtime Gamebake System Load Obsolete ListView Content expected targets".split(" "),
  ...["-1", "ß", "ŉ", "😀", "\u{10400}", "a\u2028b", "\\", '"', "<&>", "\0", "x".repeat(2000), "x".repeat(2001)],
];
const DESCRIPTION = "a\u2028b\u0085c\r\n</summary> & <!-- \0 \uffff ]]> \ud800";

function awkward() {
  const names = [...new Set(CLASHING_NAMES)];
  const everyName = (value) => Object.fromEntries(names.map((name, i) => [name, value(name, i)]));
  const table = (name) => object({ [name]: { enum: [name, "other one"] }, note: { type: ["boolean", "null"] } });
  const typeNames = names.filter((name) => /^[A-Za-z]\w{0,20}$/.test(name));
  const distinct = [...new Map(typeNames.map((name) => [name.toLowerCase(), name])).values()];
  return projectOf(
    {
      ...Object.fromEntries(
        distinct.map((name) => [name, [object({ [name]: ref(name), next: ref(distinct) }), { a: {} }]]),
      ),
      Fields: [
        object(everyName(() => ({ type: ["integer", "null"], description: DESCRIPTION, deprecated: true }))),
        { a: everyName((_, i) => i) },
      ],
      Tables: [object(everyName(table), { additionalProperties: boolean }), { a: everyName(() => ({})) }],
      Members: [list({ enum: names }), { a: names }],
      Choices: [list({ oneOf: names.map((name) => variant(name)) }), { a: names.map((kind) => ({ kind })) }],
      Link: [string, {}],
    },
    { "a.zephyr": CLASHING_NATIVES },
    { scripts: { sources: ["*.zephyr"] } },
  );
}

const recursive = () =>
  projectOf({
    Tree: [object({ children: list({ $ref: "#" }), next: { $ref: "#" } }), { a: { children: [{ next: {} }] } }],
    Lists: [list({ $ref: "#" }), {}],
    Maps: [map(list({ $ref: "#" })), {}],
    Links: [list(ref("Links")), { a: ["a"] }],
    Link: [
      { ...ref("Link"), type: ["string", "null"] },
      { a: "b", b: null },
    ],
  });

function random() {
  const { seed, numRuns } = seeded(24);
  const samples = fc.sample(randomAssets, { seed, numRuns });
  const types = samples.map(({ schema, values }, i) => [`T${i % 12}`, [schema, { ...values }]]);
  const groups = Array.from({ length: Math.ceil(numRuns / 12) }, (_, i) => types.slice(i * 12, i * 12 + 12));
  return Object.fromEntries(groups.map((group, i) => [`Random${i}`, projectOf(Object.fromEntries(group))]));
}

/** Those whose every value is compared with the JavaScript loader's. */
export const MIRRORED = { Armoury: armoury(), "Game.Runtime": awkward(), Recursive: recursive(), ...random() };

const stats = required({ low: integer, high: integer });
const act = (...variants) => list({ oneOf: variants });
const HERO = {
  hp: integer,
  title: string,
  element: { enum: ["fire", "ice"] },
  acts: act(variant("hit", { force: integer }), variant("run")),
  skills: map(stats),
  anything: {},
};
const HERO_VALUE = { hp: 5, title: "Sir", element: "ice", acts: [{ kind: "run" }], skills: {}, anything: 1 };

/** A later version of the project that the namespace `Evolving` was generated from. Undefined removes a field. */
export function hero(fields = {}, value = {}, first = {}) {
  const kept = (all) => Object.fromEntries(Object.entries(all).filter(([, each]) => each !== undefined));
  return projectOf({
    Hero: [required(kept({ ...first, ...HERO, ...fields })), { a: kept({ ...HERO_VALUE, ...value }) }],
  });
}

const reversed = required({ high: integer, extra: string, low: integer });
export const LATER_HEROES = {
  fitting: hero(
    {
      hp: undefined,
      health: { ...integer, "x-was": ["hp"] },
      element: { enum: ["frost", "fire"], "x-was-members": { ice: "frost" } },
      acts: act(variant("run"), variant("hit", { first: string, force: integer })),
      skills: object({ bow: reversed, label: string }, { additionalProperties: stats }),
      anything: list(string),
    },
    {
      ...{ hp: undefined, health: 6, level: 2, element: "frost", anything: ["x"] },
      acts: [{ kind: "hit", first: "x", force: 3 }, { kind: "run" }],
      skills: { bow: { high: 2, extra: "", low: 1 }, label: "archer", axe: { low: 3, high: 4 } },
    },
    { level: integer },
  ),
  nullable: hero({ hp: { type: ["integer", "null"] } }, { hp: null }),
  unknown: hero(
    { element: { enum: ["air", "fire", "ice"] }, acts: act(variant("fly"), ...HERO.acts.items.oneOf) },
    { element: "air", acts: [{ kind: "fly" }] },
  ),
  broken: hero({ hp: string, title: undefined }, { hp: "5", title: undefined }),
};
