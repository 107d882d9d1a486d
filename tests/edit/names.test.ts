// Edits and queries where names are aliases, have prefixes, are in another letter case or are external keys.
import { describe, expect, test } from "vitest";
import { addressOf } from "../../src/analysis/find.js";
import { unusedOf } from "../../src/analysis/unused.js";
import { queriesOf } from "../../src/server/studio/queries.js";
import { ALIASED, namedProject } from "../support/names.js";

const apply = async (project, command) => (await project.workspace()).apply([command]);

describe("with aliases", () => {
  const XML = `<Defs>
  <Def Name="Wall"><hp>1</hp></Def>
  <Def Parent="Wall"><id>Wall</id></Def>
  <Def Name="Crate"><id>crate</id><foe>Wall</foe></Def>
  <Def Parent="Crate"><id>big</id></Def>
  <Def Parent="crate"><id>small</id></Def>
</Defs>
`;
  const defs = () => namedProject({ "t/a.xml": XML }, { sources: [ALIASED] });
  const after = (line, added) => XML.replace(line, `${line}\n  ${added}`);

  test.each([
    [{ op: "rename", id: "T:crate", key: "box" }, XML.replaceAll("crate", "box")],
    [{ op: "rename", id: "T:Wall", key: "Fence" }, XML.replaceAll(">Wall<", ">Fence<")],
    [{ op: "rename", id: "T:@Wall", key: "big" }, XML.replaceAll('"Wall"', '"big"')],
    [{ op: "rename", id: "T:@Wall", key: "@Base" }, XML.replaceAll('"Wall"', '"Base"')],
    [{ op: "set", id: "T:@Wall", path: ["hp"], value: 2 }, XML.replace(">1<", ">2<")],
    [{ op: "set", id: "T:Crate", path: ["foe"], value: "big" }, XML.replace("<foe>Wall", "<foe>big")],
    [{ op: "duplicate", id: "T:crate", key: "box" }, after("</foe></Def>", "<Def><id>box</id><foe>Wall</foe></Def>")],
    [{ op: "duplicate", id: "T:@Wall", key: "B" }, after("</hp></Def>", '<Def Name="B"><hp>1</hp></Def>')],
    [{ op: "setParents", id: "T:big", parents: ["@Wall"] }, XML.replace('Parent="Crate"', 'Parent="Wall"')],
  ])("%j is written", async (command, text) => {
    const project = defs();
    await apply(project, command);
    expect(project.read("t/a.xml")).toBe(text);
  });

  test("a new child names its parent by the alias", async () => {
    const project = defs();
    await apply(project, { op: "create", id: "T:kid", value: {}, parents: ["crate"] });
    expect(project.read("t/a.xml")).toMatch(/Parent="Crate">\s*<id>kid/);
  });

  test.each([
    [{ op: "rename", id: "T:@Wall", key: "Crate" }, 'another T has the alias "Crate" already'],
    [{ op: "rename", id: "T:@Wall", key: "crate" }, 'the parent "crate" of T:small would come to mean this T'],
    [{ op: "rename", id: "T:@Wall", key: "@" }, "a key cannot be blank"],
    [{ op: "delete", id: "T:@Wall" }, "T:@Wall is used by T:Wall"],
    [{ op: "delete", id: "T:crate" }, "T:crate is used by T:big and T:small"],
    [{ op: "setParents", id: "T:crate", parents: ["big"] }, "inheritance would go in a cycle"],
    [{ op: "setParents", id: "T:big", parents: ["Crate", "crate"] }, "is named twice"],
  ])("%j is refused", async (command, message) => {
    await expect(apply(defs(), command)).rejects.toThrow(message);
  });

  test("a key that children use cannot become another record's alias", async () => {
    const records = [{ Name: "Base" }, { id: "a" }, { id: "b", Parent: "a" }];
    const project = namedProject({ "t/a.json": records }, { sources: [ALIASED] });
    await expect(apply(project, { op: "rename", id: "T:a", key: "Base" })).rejects.toThrow("is the alias of T:@Base");
  });

  test("the studio offers the names that resolve, and leads to the records that they mean", async () => {
    const { project } = await defs().workspace();
    const queries = queriesOf(project, undefined);
    expect(queries.keys({ types: ["T"], search: "", templates: true }).sort()).toEqual([
      "Crate",
      "Wall",
      "big",
      "small",
    ]);
    expect(queries.about("T:Wall")).toMatchObject({ parents: ["Wall"], parentKeys: ["@Wall"] });
    expect(queries.resolve({ types: ["T"], key: "Wall", isParent: true })).toBe("T:@Wall");
    expect(queries.resolve({ types: ["T"], key: "core:Wall", prefixes: ["core:"] })).toBe("T:Wall");
    expect(queries.links("T:@Wall").usedBy).toEqual([{ id: "T:Wall", isParent: true }]);
    expect(unusedOf(project, "T").map(addressOf)).toEqual(["T:big", "T:small"]);
  });
});

describe("with letter case, prefixes and external keys", () => {
  const FILES = {
    "t/Orc.ini": "hp = 1\n",
    "t/a.ini": "$extends = ORC\nfoes = core:orc, Orc, dlc_a\n[odds]\ncore:ORC = orc\n",
    "t/base.json": '{"$abstract": true, "foe": "core:oRC"}',
    "t/mod.ini": "$extends = dlc_a\n",
  };
  const loose = () => namedProject(FILES, { ignoreCase: true, externalKeys: ["dlc_*"] });

  test.each(["troll", "orc"])("a rename to %s finds every spelling, and keeps prefixes", async (key) => {
    const project = loose();
    await apply(project, { op: "rename", id: "T:Orc", key });
    for (const file of ["t/a.ini", "t/base.json"]) expect(project.read(file)).toBe(FILES[file].replace(/orc/gi, key));
  });

  test("a value is written as it is given", async () => {
    const project = loose();
    await apply(project, { op: "set", id: "T:mod", path: ["foes"], value: ["core:ORC", "dlc_b"] });
    expect(project.read("t/mod.ini")).toContain("core:ORC");
    expect((await project.baked()).mod).toEqual({ foes: ["Orc", "dlc_b"] });
  });

  test.each([
    [{ op: "delete", id: "T:Orc" }, "T:Orc is used by T:a and T:base"],
    [{ op: "duplicate", id: "T:Orc", key: "ORC" }, 'another T is called "Orc" already, and T ignores case'],
  ])("%j is refused", async (command, message) => {
    await expect(apply(loose(), command)).rejects.toThrow(message);
  });
});
