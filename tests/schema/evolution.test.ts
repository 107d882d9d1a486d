// Changes a schema at random, release after release. Every field and enum member has an identity that bake never sees,
// by which the test knows what each old save and build must read as.
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeSave, encodeSave, loadContent } from "../../src/runtime/loader/node.js";
import { BAKE, oneType } from "../support/project.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { TOOLS, testWith } from "../support/tools.js";

const KINDS = ["integer", "number", "string", "boolean", "enum", "list", "object"];
const NAMES = ["a", "b", "c", "d", "e", "f", "g", "h"];

class History {
  made = 0;

  constructor(choose) {
    this.choose = choose;
    this.pick = (choices) => choices[choose(choices.length)];
  }

  /**
   * Picks a name. One freed by a rename may be used again, but a removed field's may not, as that would bring it back.
   */
  freeName(group) {
    const used = [...group.items, ...group.removed].flatMap(({ name, formerNames }) => [name, ...formerNames]);
    return this.pick([...NAMES.filter((name) => !used.includes(name)), `n${this.made++}`]);
  }

  group(make) {
    const group = { items: [], removed: [] };
    for (const _ of [1, 2]) this.add(group, make);
    return group;
  }

  add(group, make, name = this.freeName(group)) {
    group.items.push({ id: this.made++, name, formerNames: [], ...make() });
  }

  type(depth) {
    const kind = this.pick(depth > 0 ? KINDS : KINDS.slice(0, -1));
    return {
      kind,
      defaultValue: undefined,
      group:
        kind === "enum"
          ? this.group(() => ({}))
          : kind === "object"
            ? this.group(() => this.type(depth - 1))
            : undefined,
    };
  }

  /** Makes one random change. On a git branch it only adds, under a name that the other branch cannot have. */
  change(root, branch) {
    const { pick } = this;
    const groups = [root, ...root.items.filter(({ kind }) => kind === "object").map(({ group }) => group)];
    const fields = pick(groups);
    const field = pick(fields.items);
    const [group, item] =
      field.kind === "enum" && this.choose(2) ? [field.group, pick(field.group.items)] : [fields, field];
    const make = () => (group === fields ? this.type(fields === root ? 1 : 0) : {});
    if (branch) return this.add(group, make, `${branch}${this.made}`);
    pick([
      () => this.add(group, make),
      () => group.items.length > 1 && group.removed.push(...group.items.splice(group.items.indexOf(item), 1)),
      () => Object.assign(item, { name: this.freeName(group), formerNames: [...item.formerNames, item.name] }),
      () => Object.assign(item, { name: this.freeName(group), formerNames: [...item.formerNames, item.name] }),
      () => item.formerNames.splice(0),
      () => group.items.reverse(),
      () =>
        !field.group &&
        Object.assign(field, {
          kind: pick(["integer", "number", "string", "boolean", "list"]),
          defaultValue: undefined,
        }),
      () => !field.group && Object.assign(field, { defaultValue: this.value(field) }),
    ])();
  }

  /** Makes a random value, whose fields and enum members are given by their identities and not their names. */
  value({ kind, group }) {
    const { pick } = this;
    if (kind === "object")
      return {
        fields: new Map(group.items.filter(() => this.choose(4) > 0).map((field) => [field.id, this.value(field)])),
      };
    if (kind === "enum") return { member: pick(group.items).id };
    return pick(
      { integer: [1, 7], number: [2, 0.5], string: ["x", "a"], boolean: [true, false], list: [[], [1, 2]] }[kind],
    );
  }
}

function schemaOf({ kind, group, defaultValue, formerNames = [] }) {
  const more = { default: defaultValue, "x-was": formerNames.length > 0 ? formerNames : undefined };
  if (kind === "list") return { type: "array", items: { type: "integer" }, ...more };
  if (kind === "object")
    return {
      type: "object",
      properties: Object.fromEntries(group.items.map((each) => [each.name, schemaOf(each)])),
      additionalProperties: false,
      ...more,
    };
  if (kind !== "enum") return { type: kind, ...more };
  const renames = group.items.flatMap(({ name, formerNames }) => formerNames.map((old) => [old, name]));
  return { enum: group.items.map(({ name }) => name), "x-was-members": Object.fromEntries(renames), ...more };
}

const FITS = {
  integer: Number.isInteger,
  number: Number.isFinite,
  list: Array.isArray,
  string: (v) => typeof v === "string",
  boolean: (v) => typeof v === "boolean",
};

/** Returns the value as JSON under a type's names. The names of fields that do not fit are added to `misfits`. */
function asJson(value, type, misfits = []) {
  if (type.kind !== "object") {
    const plain =
      type.kind === "enum"
        ? type.group.items.find(({ id }) => id === value.member)?.name
        : FITS[type.kind](value)
          ? value
          : undefined;
    if (plain === undefined) misfits.push(type.name);
    return plain;
  }
  const entries = type.group.items.map((field) => [
    field.name,
    value.fields.has(field.id) ? asJson(value.fields.get(field.id), field, misfits) : field.defaultValue,
  ]);
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}

function withDefaults(value, type) {
  if (type.kind !== "object") return value;
  const entries = type.group.items.map((field) => [
    field.id,
    value.fields.has(field.id) ? withDefaults(value.fields.get(field.id), field) : field.defaultValue,
  ]);
  return { fields: new Map(entries.filter(([, member]) => member !== undefined)) };
}

/** Returns the names of what a game built for type `old` would miss in `now`. New enum members do not count. */
function lost(old, now) {
  if (old.kind !== now.kind || (old.defaultValue !== undefined && now.defaultValue === undefined)) return [now.name];
  return (old.group?.items ?? []).flatMap((item) => {
    const heir = now.group.items.find(({ id }) => id === item.id);
    return heir ? lost(item, heir) : [item.name];
  });
}

/** Returns what `reader` sees of a value that `writer` baked: its own fields, where the kind is the same. */
function seenBy(value, reader, writer) {
  if (reader.kind === "enum")
    return reader.group.items.find(({ id }) => id === value.member)?.name ?? expect.anything();
  if (reader.kind !== "object") return value;
  const shared = reader.group.items.flatMap((field) => {
    const written = writer.group.items.find(({ id, kind }) => id === field.id && kind === field.kind);
    return written && value.fields.has(field.id)
      ? [[field.name, seenBy(value.fields.get(field.id), field, written)]]
      : [];
  });
  return Object.fromEntries(shared);
}

async function release(project, history, root) {
  const type = structuredClone({ kind: "object", group: root });
  const value = withDefaults(history.value(type), type);
  const content = await project.write({ "t.schema.json": schemaOf(type), "t/a.json": asJson(value, type) }).load();
  expect(content.get("T", "a")).toEqual(asJson(value, type));
  const folder = `release${history.made++}`;
  project.copy(project.path("build"), folder);
  const expected = /EXPECTED: string = `(.*?)`;/s.exec(project.read("build/content.ts"))[1];
  return {
    type,
    value,
    folder,
    content,
    expected,
    save: encodeSave(content, "T", asJson(value, type)),
    pack: `${folder}/${project.manifest().packs[0].file}`,
  };
}

/** Two branches each add fields and release, and git merges their locks. Returns whether there was a conflict. */
async function mergeBranches(project, history, root, releases) {
  project.write({ "base.lock": project.read("bake.lock") });
  const sides = [];
  for (const name of ["ours", "theirs"]) {
    const own = structuredClone(root);
    for (let changes = 1 + history.choose(2); changes > 0; changes -= 1) history.change(own, name);
    releases.push({
      ...(await release(project.write({ "bake.lock": project.read("base.lock") }), history, own)),
      isBranch: true,
    });
    project.write({ [`${name}.lock`]: project.read("bake.lock") });
    sides.push(own);
  }
  const join = (into, from) => {
    for (const item of from.items) {
      const same = into.items.find(({ id }) => id === item.id);
      if (!same) into.items.push(item);
      else if (item.group) join(same.group, item.group);
    }
  };
  for (const side of sides) join(root, side);
  const { stdout, status } = project.run("git", [
    "merge-file",
    "-p",
    ...(history.choose(2) ? ["--diff3"] : []),
    "ours.lock",
    "base.lock",
    "theirs.lock",
  ]);
  project.write({ "bake.lock": stdout, "t.schema.json": schemaOf({ kind: "object", group: root }), "t/a.json": {} });
  if (status === 0) return false;
  await expect(project.build()).rejects.toThrow("bake.lock cannot be used");
  project.must(process.execPath, BAKE, "mend-lock");
  return true;
}

function readByFlatc(project, schemaFrom, pack) {
  project.must(
    "flatc",
    "--json",
    "--strict-json",
    "--raw-binary",
    "--root-type",
    "content.TPack",
    "-o",
    "json",
    `${schemaFrom}/schema.fbs`,
    "--",
    pack,
  );
  return JSON.parse(project.read(`json/${pack.replace(/.*\/|bin$/g, "")}json`)).entries[0].value;
}

/**
 * Checks what flatc read, whose names may have a number added. A merge retires slots, so with `mayLack` a branch's
 * release may see fewer fields, but never a wrong value.
 */
function agrees(read, expected, mayLack) {
  if (typeof expected !== "object" || Array.isArray(expected) || expected.asymmetricMatch) {
    const plain = typeof read === "string" ? read.replace(/_\d+$/, "") : read;
    return mayLack && typeof read === "number" && typeof expected === "string"
      ? undefined
      : expect(plain).toEqual(expected);
  }
  const fields = new Map(Object.entries(read).map(([name, value]) => [name.replace(/_\d+$/, ""), value]));
  // flatc prints a deprecated slot too, for which generated code has no accessor.
  fields.delete("");
  expect(Object.keys(expected)).toEqual(expect.arrayContaining([...fields.keys()]));
  for (const [name, value] of Object.entries(expected))
    if (fields.has(name) || !mayLack) agrees(fields.get(name), value, mayLack);
}

/** Checks every earlier release against each later one. With git, histories also have merges. */
async function checkRandomHistories({ git, flatc }) {
  const seen = { opened: 0, refused: 0, loaded: 0, unfit: 0, conflicts: 0 };
  await fc.assert(
    fc.asyncProperty(chooser, async (choose) => {
      const history = new History(choose);
      const root = history.group(() => history.type(1));
      const project = oneType({});
      const releases = [await release(project, history, root)];
      for (let step = 0; step < 8; step += 1) {
        if (git && choose(8) === 0) seen.conflicts += await mergeBranches(project, history, root, releases);
        else history.change(root);
        const now = await release(project, history, root);
        for (const old of releases) {
          const misfits = [];
          const value = asJson(old.value, now.type, misfits);
          if (misfits.length === 0) expect(decodeSave(now.content, "T", old.save)).toEqual(value);
          else
            expect(() => decodeSave(now.content, "T", old.save)).toThrow(
              new RegExp(`[ .](${misfits.join("|")}): expected`),
            );
          seen[misfits.length === 0 ? "opened" : "refused"] += 1;

          const loading = loadContent(project.path(now.folder), { expected: old.expected, allowUnknownMembers: true });
          const missed = lost(old.type, now.type);
          const outcome = await loading.then(
            (content) => content.get("T", "a"),
            (error) => error,
          );
          // A new member under a name that the game knows another by cannot be allowed.
          if (outcome instanceof Error)
            for (const name of missed.length > 0 ? missed : ["new member"]) expect(outcome.message).toContain(name);
          else expect([missed, outcome]).toMatchObject([[], seenBy(now.value, old.type, now.type)]);
          seen[outcome instanceof Error ? "unfit" : "loaded"] += 1;
        }
        const old = history.pick(releases);
        for (const [reader, writer] of flatc
          ? [
              [old, now],
              [now, old],
            ]
          : [])
          agrees(
            readByFlatc(project, reader.folder, writer.pack),
            seenBy(writer.value, reader.type, writer.type),
            old.isBranch,
          );
        releases.push(now);
      }
    }),
    { ...seeded(25), endOnFailure: true },
  );
  expect(Math.min(seen.opened, seen.refused, seen.loaded, seen.unfit)).toBeGreaterThan(30);
  if (git) expect(seen.conflicts).toBeGreaterThan(5);
}

testWith(
  ["git", "flatc"],
  "old saves and builds read as the right values, or are refused by name, and flatc agrees",
  () => checkRandomHistories(TOOLS),
);

// A machine that lacks either tool still checks all that it can.
if (!TOOLS.git || !TOOLS.flatc)
  test("old saves and builds read as the right values, or are refused by name", () => checkRandomHistories(TOOLS));
