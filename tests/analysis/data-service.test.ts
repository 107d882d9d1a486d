// What a text editor is told about data files and bake.json. In each text, ^ marks the cursor.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addressOf } from "../../src/analysis/find.js";
import { MAX_COMPLETIONS } from "../../src/analysis/text/key-completions.js";
import { positionOf } from "../../src/diagnostics/diagnostic.js";
import { formatLine } from "../../src/diagnostics/print.js";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { DataEditor, dataGame } from "../support/data-editor.js";
import { seeded } from "../support/random-types.js";

const open = (more?) => new DataEditor(dataGame(more).dir);
const WEAPONS = ["axe", "bow, long"];
const SIZES = ["small", "large"];

/** A case is a text and all that is offered, or a text, a label and the text after that completion. */
const CASES = {
  "units/a.ini": [
    ["hp = 20\nwea^", "weapon", "hp = 20\nweapon = ^"],
    ["hp=20\nsp^", "max-speed", "hp=20\nmax-speed=^"],
    ["si^ze = small", "hp", "hp^ = small"],
    ["bi^", "bite", "bite.^"],
    ["Bite.^", ["damage", "range"]],
    ["bite.range = 1\n[BITE]\n^", ["damage"]],
    ["[^", ["skill", "bite", "drops", "effect", "vars"]],
    ["[dr^\nitem = axe", "drops", "[drops]^\nitem = axe"],
    ["[drops]\nitem = axe\n[drops]\n^", ["item", "odds"]],
    ["[drops]\n0.item = ^", WEAPONS],
    ["size = ^", SIZES],
    ["size =^", "large", "size = large^"],
    ["size = sm^all ; why", "large", "size = large^ ; why"],
    ["size = ^; why", "large", "size = large ^; why"],
    ["flying = ^", ["true", "false"]],
    ['weapon = "b^', "bow, long", 'weapon = "bow, long"^'],
    ["spare = axe, b^", "bow, long", 'spare = axe, "bow, long"^'],
    ["belt = a^|axe", "bow, long", "belt = bow, long^|axe"],
    ["modded = core:^", "axe", "modded = core:axe^"],
    ["icon = ^", ["orc.png", "ui/"]],
    ["icon = ui/s^", "skull.png", "icon = ui/skull.png^"],
    ["icon = ../^", []],
    ["[skill]\naxe = 1\n^", ["bow, long"]],
    ["effect.kind = ^", ["heal", "burn"]],
    ["effect.kind = heal\neffect.^", ["amount"]],
    ["$extends = ^", ["beast", "orc"]],
    ["$extends = beast, ^", ["orc"]],
    ["$abstract = ^", ["true", "false"]],
    ["$extends = beast\nh^", "hp *=", "$extends = beast\nhp *= ^"],
    ["$extends = beast\ntags -= ^", ["wild", "pack"]],
    ["$extends = beast\ndrops -= ^", ["axe"]],
    ["$extends = orc\n$unset = ^", ["hp", "weapon"]],
    ["$extends = beast\n[effect]\n^", ["kind", "turns", "$unset"]],
    ["$extends = beast\nvars.sight = 1\nvars.^", ["isAlert", "held", "$unset"]],
    ["script = guard\nvars.HELD = ^", WEAPONS],
    ["; size = ^", []],
    ["# ^", []],
    ["size = small ; ^", []],
    ["flying = yes;^", []],
    ["flying = yes # ^", []],
  ],
  "many/a.ini": [
    ["[imp]\nhp = 1\n[elf]:[^", ["beast", "orc", "imp"]],
    ["[imp]\n[elf]:orc, ^", "imp", "[imp]\n[elf]:orc, imp^"],
    ["[imp]\nweapon = axe\n[elf]:[imp]\n$unset = ^\nbroken", ["weapon"]],
    ["[^", []],
  ],
  "listed/a.ini": [
    ["[Units]\n0=TANK\n1=^\n[TANK]\n[JEEP]", ["JEEP"]],
    ["[Units]\n0=TANK\n[TANK]\nsize=^", SIZES],
    ["[Units]\n[OTHER]\nsize=^", []],
  ],
  "mods/a.ini": [
    ["[^", ["orc"]],
    ["[orc]\n^", "hp +=", "[orc]\nhp += ^"],
  ],
  "units/a.xml": [
    ['<unit size="^', "small", '<unit size="small"^'],
    ['<unit size="^ hp="3"/>', "small", '<unit size="small"^ hp="3"/>'],
    ["<unit size=^/>", "small", '<unit size="small"^/>'],
    ["<unit hp='1' si^/>", "size", "<unit hp='1' size='^'/>"],
    ['<unit ^hp="1"/>', "size", '<unit size="^" hp="1"/>'],
    ['<unit spare="axe,^"/>', ["axe"]],
    ['<unit spare="^"/>', ["axe"]],
    ['<unit extends="^"/>', ["beast", "orc"]],
    ["<unit><si^\n<hp>1</hp></unit>", "size", "<unit><size>^</size>\n<hp>1</hp></unit>"],
    ["<unit>\n  si^\n</unit>", "size", "<unit>\n  <size>^</size>\n</unit>"],
    ["<unit><h^p>1</hp></unit>", "max-speed", "<unit><max-speed^>1</max-speed></unit>"],
    ["<unit><size>^</size></unit>", SIZES],
    ["<unit><size>^\n<hp>1</hp></unit>", SIZES],
    ['<unit><bite range="1"><^', ["damage"]],
    ["<unit><bite ^", ["damage", "range"]],
    ["<unit><spare><li>axe</li><^</spare></unit>", ["li"]],
    ["<unit><spare><li>axe</li><li>^</li></spare></unit>", WEAPONS],
    ["<unit><drops><li/><li><^</li></drops></unit>", ["item", "odds"]],
    ["<unit><drops><^</drops></unit>", ["item", "odds"]],
    ['<unit extends="orc"><hp ^>2</hp></unit>', ["op"]],
    ['<unit extends="orc"><hp op="^">2</hp></unit>', ["add", "mul", "unset"]],
    ["<unit><!-- <^ --></unit>", []],
    ["<unit><!-- <a> --><size>^</size></unit>", SIZES],
    ["<unit></^", []],
  ],
  "many/a.xml": [
    ["<all><^</all>", ["unit"]],
    ['<all><unit Name="Base"/><unit id="imp" Parent="^', ["beast", "Base", "orc"]],
  ],
  "mixed/a.xml": [
    ['<all><x type="^"/></all>', ["gun", "hat"]],
    ['<all><x type="hat" id="a" shape="cap"><^</x></all>', ["onWear", "bell", "plume"]],
    ['<all><x type="hat" id="a"><bell ^/></x></all>', ["pitch"]],
  ],
  "units/a.json": [
    ['{ "^" }', "hp", '{ "hp": ^ }'],
    ['{ "hp": 1\n si^\n "id": "a" }', "size", '{ "hp": 1\n "size": ^\n "id": "a" }'],
    ['{ "h^p": 1 }', "size", '{ "size"^: 1 }'],
    ['{ "hp": 1, "weapon": "^', "axe", '{ "hp": 1, "weapon": "axe"^'],
    ['{ "weapon": "a^, "hp": 1 }', "axe", '{ "weapon": "axe"^, "hp": 1 }'],
    ['{ "size": ^ }', "small", '{ "size": "small"^ }'],
    ['{ "flying": t^ }', "true", '{ "flying": true^ }'],
    ['{ "icon": ^ }', "ui/", '{ "icon": "ui/^" }'],
    ['{ "spare": ["axe", ^] }', WEAPONS],
    ['{ "drops": [{ "odds": 1, "^\n { "item": "axe" }] }', ["item"]],
    ['{ "skill": { ^ } }', WEAPONS],
    ['{ "effect": { ^ } }', ["kind", "amount", "turns"]],
    ['{ "effect": { ^, "kind": "burn" } }', ["turns"]],
    ['{ "$extends": ["orc", "^"] }', ["beast"]],
    ['{ "$extends": "orc", "hp": { ^ } }', ["$add", "$mul", "$unset"]],
    ['{ "hp": { ^ } }', []],
    ['{ "script": "guard", "vars": { "isAlert": ^ } }', ["true", "false"]],
    ['{ "size": "small"^ }', []],
    ["{ // ^\n}", []],
    ["{ /* ^", []],
  ],
  "many/a.json": [
    ["{ ^ }", ["units"]],
    ['{ "units": { "imp": {}, "elf": { "$extends": "^', ["beast", "orc", "imp"]],
  ],
  "lenient/a.json": [
    ["{ id: 'a', si^ }", "size", "{ id: 'a', size: ^ }"],
    ["{ id: 'a', size: ^ }", "small", "{ id: 'a', size: 'small'^ }"],
    ["{ # ^\n}", []],
  ],
  "units/a.yaml": [
    ["^", "hp", "hp: ^"],
    ["hp: 1\nbi^\nid: a", "bite", "hp: 1\nbite:^\nid: a"],
    ["bite:\n  range: 1\n  ^\nid: a", ["damage"]],
    ["size:^", "small", "size: small^"],
    ["size: s^ # why", "small", "size: small^ # why"],
    ["weapon: 'b^", "bow, long", "weapon: 'bow, long'^"],
    ["spare: [axe, ^", "bow, long", 'spare: [axe, "bow, long"^'],
    ["spare: [\n  axe,\n  ^\n]", WEAPONS],
    ["spare:\n  - ^", WEAPONS],
    ["belt: axe|^", "axe", "belt: axe|axe^"],
    ["modded: core:^", "axe", "modded: core:axe^"],
    ["drops:\n  - ^", ["item", "odds"]],
    ["drops:\n  - item: axe\n    ^", ["odds"]],
    ["$extends: beast\ndrops:\n  - item: ^", WEAPONS],
    ["bite: {range: 1, ^}", "damage", "bite: {range: 1, damage: ^}"],
    ["$extends: orc\nhp: {^}", ["$add", "$mul", "$unset"]],
    ["id: [oops\nsize: ^", SIZES],
    ["id: |\n  ^", []],
    ["size: small # ^", []],
  ],
  "mixed/a.yml": [
    ["- ^", ["type"]],
    ["- type: ^", ["gun", "hat"]],
    ["- type: gun\n  ^", ["id", "ammo", "$extends", "$abstract"]],
    ["- type: hat\n  shape: cone\n  ^", "height", "- type: hat\n  shape: cone\n  height: ^"],
    ["- {type: hat, id: a, shape: cap, note: b, trim: [], ^}", ["onWear", "$extends", "$abstract"]],
    ["- type: hat\n  onWear: !type:^", "type:Hum", "- type: hat\n  onWear: !type:Hum^"],
  ],
  "units/a.csv": [
    ["id,hp,^\nimp,1", "bite.damage", "id,hp,bite.damage^\nimp,1"],
    ["id,bite.range,bite.^\n", ["damage"]],
    ["id,$extends,h^\nimp,orc", "hp *=", "id,$extends,hp *=^\nimp,orc"],
    ["^", "id", "id^"],
    ["id;size\nimp;^", SIZES],
    ["id,weapon,hp\nimp,b^,1", "bow, long", 'id,weapon,hp\nimp,"bow, long"^,1'],
    ['id,spare\nimp,"axe, ^"', "axe", 'id,spare\nimp,"axe, axe^"'],
    ["id,spare\nimp,^", ["axe"]],
    ['id,weapon\nimp,"^', "axe", 'id,weapon\nimp,"axe"^'],
    ["id,drops.item\nimp,axe\n,^", WEAPONS],
    ["id,$extends\nimp,^", ["beast", "orc"]],
  ],
  "units/a.tsv": [["id\tflying\nimp\t^", ["true", "false"]]],
  "bake.json": [
    ['{ "ty^', "types", '{ "types": ^'],
    ['{ "types": { "T": { "schema": "w^" } } }', "weapon.json", '{ "types": { "T": { "schema": "weapon.json^" } } }'],
    ['{ "types": { "T": { "sources": ["!art/^"] } } }', ["notes.txt", "orc.png", "ui/"]],
    ['{ "types": { "T": { "sources": [{ "duplicates": ^ }] } } }', ["error", "last"]],
    [
      '{ "types": { "T": { "schema": "gun.json", "sources": [{ "files": "a", "key": "^" }] } } }',
      ["type", "id", "ammo"],
    ],
    ['{ "types": { "A": {}, "B": {} }, "targets": { "t": { "types": ["^', ["A", "B"]],
    ['{ "types": { "A": {}, "B": {} }, "redirects": { "A": {}, ^ } }', ["B"]],
    ['{ "packages": { "a": {}, "b": { "needs": [^] } } }', ["a"]],
  ],
};

describe("completion", () => {
  test.each(Object.entries(CASES))("in %s", async (file, cases) => {
    const editor = open();
    for (const [marked, wanted, after] of cases) {
      if (after === undefined) expect.soft(await editor.labels(file, marked), marked).toEqual(wanted);
      else expect.soft(await editor.accept(file, marked, wanted), marked).toBe(after);
    }
  });

  test("fields come with their help, once unless they repeat, and the deprecated last", async () => {
    const editor = open();
    const { items } = await editor.ask("completionsAt", "units/a.ini", "SIZE = small\ntags = a\n^");
    const labels = items.map(({ label }) => label);
    expect(labels).toEqual(expect.arrayContaining(["tags", "$extends", "$abstract"]));
    for (const absent of ["size", "health", "speed", "hp +=", "$unset"]) expect(labels).not.toContain(absent);
    expect(items.at(-1)).toMatchObject({ label: "old", isDeprecated: true });
    expect(items.find(({ label }) => label === "hp")).toMatchObject({
      detail: "integer",
      help: expect.stringContaining("Hit points."),
    });
    expect(await editor.labels("many/a.ini", "[imp]\n^")).not.toContain("old");
    expect(await editor.labels("units/a.json", '{ "tags": [], ^ }')).not.toContain("tags");
  });

  test("a parent is never the record or one of its descendants", async () => {
    const editor = open({ "units/chief.ini": "$extends = orc" });
    expect(await editor.labels("units/orc.ini", "$extends = ^")).toEqual(["beast"]);
  });

  test("a long list of keys is bounded, and follows what is typed", async () => {
    const sections = Array.from({ length: 2 * MAX_COMPLETIONS }, (_, i) => `[u${i}]\n`).join("");
    const editor = open({ "many/all.ini": sections });
    const all = await editor.ask("completionsAt", "units/a.ini", "$extends = ^");
    expect([all.items.length, all.isIncomplete]).toEqual([MAX_COMPLETIONS, true]);
    expect(await editor.labels("units/a.ini", "$extends = U999^")).toEqual(["u999"]);
  });
});

describe("hover and hints", () => {
  const hover = async (editor, file, marked) =>
    (await editor.ask("hoverAt", file, marked))?.parts.map(({ text }) => text);

  test("a field has its schema's facts, its value and who gave it", async () => {
    const editor = open();
    const facts = ["hp: integer", "Hit points.", "It is at least 1.", "The default is 10."];
    expect(await hover(editor, "units/a.ini", "$extends = orc\nh^p *= 2")).toEqual([
      ...facts,
      "= 40",
      "orc gives it, at units/orc.ini:1.",
      "a multiplies it by 2, at units/a.ini:2.",
    ]);
    expect(await hover(editor, "units/a.xml", '<unit extends="orc"><hp>5</h^p></unit>')).toEqual([
      ...facts,
      "= 5",
      "a gives it, at units/a.xml:1.",
      "Otherwise it would inherit 20 from orc.",
    ]);
    expect(await hover(editor, "units/a.ini", "$extends = orc\nh^p *= 2\nbroken")).toEqual([...facts, "= 40"]);
    expect(await hover(editor, "units/a.csv", "id,h^p\nimp,3")).toEqual(facts);
    expect(await hover(editor, "units/a.ini", "; h^p")).toBeUndefined();
  });

  test("a history has only what the designer wrote, and an inherited variable has its type", async () => {
    const editor = open({ "units/elf.ini": "script = guard\nvars.sight = 3" });
    expect(await hover(editor, "units/a.ini", "$extends = elf\nvars.si^ght = 4")).toContain(
      "Otherwise it would inherit 3 from elf.",
    );
    const tokens = '{ "$extends": "beast", "ta^gs": { "$remove": ["wild"], "$add": ["wild"] } }';
    expect((await hover(editor, "units/a.json", tokens)).slice(-2)).toEqual([
      expect.stringMatching(/^beast gives it/),
      'a adds ["wild"], at units/a.json:1.',
    ]);
  });

  test("a directive has its help, under the source's name for it too", async () => {
    const editor = open();
    const help = ["The records whose values this one inherits. Later ones win."];
    expect(await hover(editor, "units/a.ini", "$ext^ends = orc")).toEqual(help);
    expect(await hover(editor, "many/a.xml", '<all><unit id="imp" Par^ent="orc"/></all>')).toEqual(help);
  });

  test("an item of a merged list has the value of its own place", async () => {
    const marked = '$extends: beast\ndrops:\n  - item: "bow, long"\n    od^ds: 2';
    expect(await hover(open(), "units/a.yaml", marked)).toEqual(["drops[].odds: number", "= 2"]);
  });

  test("a name shows its target", async () => {
    const editor = open();
    const axe = ["Weapon:axe", "At weapons/axe.ini:1", "damage: 7"];
    expect(await hover(editor, "units/a.json", '{ "spare": ["a^xe"] }')).toEqual([...axe, "spare: list of Weapon"]);
    expect((await hover(editor, "units/a.ini", "$extends = be^ast")).slice(0, 2)).toEqual([
      "Unit:beast",
      "A template, at units/beast.ini:1",
    ]);
    expect(await hover(editor, "units/a.ini", "script = guard\nvars.si^ght = 2")).toEqual([
      "vars.sight: Number",
      "How far it sees.",
      "= 2",
    ]);
    expect(await hover(editor, "bake.json", '{ "o^ut": "b" }')).toContain(
      "The folder that the build goes in. Default: build.",
    );
  });

  test.each([
    ["units/a.ini", '$extends = beast\nhp *= 1.5«= 30»\nhp += 1«= 31»\ntags -= wild«= ["pack"]»\nmax-speed += 1'],
    ["units/a.xml", '<unit extends="orc"><hp op="add">2«= 22»</hp></unit>'],
    ["units/a.json", '{ "$extends": "orc", "hp": { "$mul": 2«= 40» } }'],
    ["units/a.yaml", "$extends: orc\nhp: {$add: -5«= 15»}"],
    ["units/a.csv", "id,$extends,hp *=\nimp,orc,2«= 40»\nelf,imp,2«= 80»"],
    ["mods/a.ini", "[orc]\nhp += 1«= 21»"],
    ["many/a.ini", "[imp]\nhp = 2\n[elf]:[imp]\nhp *= 3«= 6»\nbroken"],
  ])("each operator in %s has its result", async (file, shown) => {
    const text = shown.replace(/«.*?»/g, "");
    const service = await open().type(file, text);
    const hints = service.inlayHintsIn({ start: 0, end: text.length });
    const edits = hints.map(({ offset, text: hint }) => ({ start: offset, end: offset, text: `«${hint}»` }));
    expect(applyEdits(text, edits)).toBe(shown);
    expect(service.inlayHintsIn({ start: 0, end: hints[0].offset - 1 })).toEqual([]);
  });
});

describe("names and symbols", () => {
  const place = (range) => formatLine(positionOf(range));
  const written = ({ source, start, end }) => source.text.slice(start, end);

  test("each kind of name has its target", async () => {
    const editor = open();
    for (const [file, marked, name, wanted] of [
      ["units/a.ini", "belt = x|a^xe", "axe", "Weapon:axe"],
      ["units/a.json", '{ "modded": "core:^axe" }', "core:axe", "Weapon:axe"],
      ["units/a.yaml", "skill: {a^xe: 1}", "axe", "Weapon:axe"],
      ["units/a.ini", "script = guard\nvars.held = ax^e", "axe", "Weapon:axe"],
      ["units/a.xml", '<unit extends="beast, o^rc"/>', "orc", "Unit:orc"],
      ["units/a.xml", '<unit icon="ui/^skull.png"/>', "ui/skull.png", "art/ui/skull.png"],
      ["many/a.ini", "[i^mp]", "imp", "Unit:imp"],
      ["mods/a.ini", "[o^rc]", "orc", "Unit:orc"],
      ["listed/a.ini", "[Units]\n0=TA^NK\n[TANK]", "TANK", "Unit:TANK"],
      ["mixed/a.yml", "- {type: gun, id: a}\n- {type: hat, id: ^a}", "a", "Hat:a"],
      ["units/b.csv", "id,hp\ne^lf,1", "elf", "Unit:elf"],
      ["units/c.xml", '<un^it hp="1"/>', "unit", "Unit:c"],
      ["units/d.ini", "hp = 1\n^", "", "Unit:d"],
      ["units/d.ini", "hp = ^1", undefined, undefined],
      ["units/a.csv", "id,bite.da^mage\nimp,1", "damage", '"damage" in unit.json'],
      ["units/a.ini", "size = LAR^GE", "LARGE", '"large" in unit.json'],
      ["units/a.ini", "script = guard\nvars.si^ght = 1", "sight", "sight in s/guard.zephyr"],
      ["bake.json", '{ "types": { "T": { "schema": "gun.^json#" } } }', "gun.json#", "gun.json"],
      ["bake.json", '{ "types": { "T": {} }, "redirects": { "^T": {} } }', "T", "T in bake.json"],
    ]) {
      const { range, target } = (await editor.ask("nameAt", file, marked)) ?? {};
      const [declaration] = target?.declarations ?? [];
      const found = declaration
        ? `${written(declaration)} in ${declaration.source.file}`
        : target?.asset
          ? addressOf(target.asset)
          : target?.file;
      expect
        .soft([range && marked.replace("^", "").slice(range.start, range.end), found], marked)
        .toEqual([name, wanted]);
    }
  });

  test("a field and a member have their uses, and are renamed in the schema", async () => {
    const editor = open({ "units/elf.json": { health: 3, size: "small" }, "units/imp.xml": '<unit size="large"/>' });
    const { target: field } = await editor.ask("nameAt", "units/orc.ini", "H^P = 1");
    expect(field.uses().map(place).sort()).toEqual(["units/beast.ini:2", "units/elf.json:2", "units/orc.ini:1"]);
    expect(field.rename("life")).toMatch(/"x-was".*`bake migrate`/);
    const { target: member } = await editor.ask("nameAt", "units/orc.ini", "size = sm^all");
    expect(member.uses().map(place).sort()).toEqual(["units/elf.json:3", "units/orc.ini:1"]);
    expect(member.rename("tiny")).toMatch(/"x-was-members".*`bake migrate`/);
  });

  test("a file's symbols are its records with their fields, even while it is broken", async () => {
    const outline = (symbols) =>
      symbols.map(({ name, children }) => (children.length ? [name, outline(children)] : name));
    const service = await open().type("many/a.ini", "[imp]\n$abstract = yes\nhp = 1\nbite.damage = 2\nbroken\n[elf]");
    expect(outline(service.symbols())).toEqual([["imp", ["hp", ["bite", ["damage"]]]], "elf"]);
    expect(service.symbols().map(({ kind, detail }) => `${kind} ${detail}`)).toEqual(["template Unit", "asset Unit"]);
  });
});

describe("at random places", () => {
  const TEXTS = Object.entries({
    "units/a.ini":
      '$extends = beast\r\nhp *= 2 ; why\r\nspare = axe, "bow, long"\r\n\r\nvars.sight = 1\r\n' +
      "[bite]\r\ndamage = 1\r\n\r\n[drops]\r\nitem = axe\r\n",
    "many/a.xml":
      '<all>\n <unit id="a" Parent="orc" >\n  <hp op="add" >1</hp> <!-- b -->\n' +
      '  <drops> <li item="axe" /> </drops>\n  <effect kind="heal" > </effect>\n </unit>\n</all>',
    "units/a.json":
      '{ "$extends": "orc", // a\n "hp": { "$add": 1 }, "drops": [{ "item": "axe", }],\n' +
      ' "effect": { "kind": "burn", }, "icon": "ui/skull.png", }',
    "units/a.yaml":
      "$extends: beast\n\nbite: &b {damage: 1, }\ndrops:\n  - item: 'axe' # a\n    \n  - \n" +
      "effect:\n  kind: heal\n  \nspare: [\n axe ]\n",
    "units/a.csv": 'id,hp,spare,bite.damage,drops[0].item,\nimp,1,"axe, axe",2,axe,\n,,axe,,,\n',
    "bake.json":
      '{ "types": { "T": { "schema": "gun.json", "sources": ["a/*", { "files": "b", "where": { "id": 1 } }] } } }',
  });
  const places = fc.tuple(fc.constantFrom(...TEXTS), fc.nat(), fc.nat(), fc.nat());

  test("of a cut file, no method throws, and each edit is on the cursor's line", async () => {
    const editor = open();
    const property = fc.asyncProperty(places, async ([[file, whole], from, length]) => {
      const cut = from % whole.length;
      const text = whole.slice(0, cut) + whole.slice(cut + (length % 3 ? length % 12 : whole.length));
      const service = await editor.type(file, text);
      for (const offset of [0, Math.max(0, cut - 3), cut, text.length]) {
        service.hoverAt(offset);
        service.nameAt(offset);
        for (const { edit } of service.completionsAt(offset).items) {
          expect(edit.start <= offset && offset <= edit.end && edit.end <= text.length).toBe(true);
          expect(text.slice(edit.start, edit.end)).not.toMatch(/[\r\n]/);
        }
      }
      service.symbols();
      service.inlayHintsIn({ start: 0, end: text.length });
      if (file === "bake.json") editor.files.unsaved.delete(file);
    });
    await fc.assert(property, seeded(150));
  });

  test("accepting a field never gives an unknown field", async () => {
    const editor = open();
    let accepted = 0;
    const property = fc.asyncProperty(places, async ([[file, text], from, choice]) => {
      if (file === "bake.json") return;
      const service = await editor.type(file, text);
      const offsets = Array.from(text, (_, i) => (from + i) % text.length);
      const fieldsAt = (offset) => service.completionsAt(offset).items.filter(({ kind }) => kind === "field");
      const fields = fieldsAt(offsets.find((offset) => fieldsAt(offset).length > 0));
      const { edit, label } = fields[choice % fields.length];
      // A name that ends with a dot is not finished, and JSON needs a value before its names are read.
      if (edit.text.endsWith(".")) return;
      const value = file.endsWith(".json") && edit.text.endsWith(": ") ? "null," : "";
      const after = applyEdits(text, [{ ...edit, text: edit.text + value }]);
      const { source } = await editor.type(file, after);
      const found = editor.project.diagnostics().filter((each) => each.file === file);
      const unknown = found.filter(({ code, line, column }) => {
        const at = source.startOfLine(line) + column - 1 - edit.start;
        return code === "unknown-field" && at >= -1 && at <= label.length;
      });
      expect(unknown, after).toEqual([]);
      if (!found.some(({ code }) => code === "syntax")) accepted += 1;
      editor.files.unsaved.delete(file);
    });
    await fc.assert(property, seeded(80));
    expect(accepted).toBeGreaterThan(20);
  });
});
