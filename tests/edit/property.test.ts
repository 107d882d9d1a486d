// Promise: an edit gives the value that was meant, touches nothing else, and can be undone byte for byte.
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { decodeSource } from "../../src/formats/encoding.js";
import { oneType } from "../support/project.js";
import { chooser, SAVES, textType, WRITERS } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";

const PIECES = [..." ,;#=[]<>&'\"\\/é名%", "a", "B", "007", "true", " ; ", "]]>", "<!--", "//"];
const pick = (choose, choices) => choices[choose(choices.length)];
const textOf = (bytes) => (bytes ? decodeSource("", bytes, () => {}).text : "");
const isObject = (value) => typeof value === "object" && !Array.isArray(value);

function randomValue(schema, choose) {
  const times = (make) => Array.from({ length: choose(4) }, make);
  if (schema.enum) return pick(choose, schema.enum);
  if (schema.type === "array") return times(() => randomValue(schema.items, choose));
  if (schema.type === "string") return times(() => pick(choose, PIECES)).join("");
  if (schema.type !== "object")
    return { integer: choose(200) - 50, number: choose(999) / 8, boolean: choose(2) === 0 }[schema.type];
  const fields = Object.entries(schema.properties).filter(() => choose(3) > 0);
  return Object.fromEntries(fields.map(([name, inner]) => [name, randomValue(inner, choose)]));
}

function merged(base, own) {
  if (!isObject(base) || !isObject(own)) return own;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(own).map(([name, member]) => [name, merged(base[name], member)])),
  };
}

/** Makes the change in `asset`, and gives the commands that should do the same. */
function randomEdit(asset, schema, choose, path = []) {
  const step = Array.isArray(asset) ? choose(asset.length) : pick(choose, Object.keys(schema.properties));
  const inner = schema.items ?? schema.properties[step];
  const [here, old] = [[...path, step], asset[step]];
  if (inner.properties && old && choose(4) > 0) return randomEdit(old, inner, choose, here);
  if (inner.items && old && choose(5) > 0) {
    const op = old.length === 0 ? "insert" : pick(choose, ["insert", "remove", "move", "inside"]);
    if (op === "inside") return randomEdit(old, inner, choose, here);
    const [index, to, value] = [
      choose(old.length + Number(op === "insert")),
      choose(old.length || 1),
      randomValue(inner.items, choose),
    ];
    if (op === "insert") old.splice(index, 0, value);
    else old.splice(to, 0, ...old.splice(index, 1).slice(op === "move" ? 0 : 1));
    return { op, path: here, index, to, value: structuredClone(value) };
  }
  if (old !== undefined && !Array.isArray(asset) && choose(3) === 0) {
    delete asset[step];
    return { op: "unset", path: here };
  }
  asset[step] = randomValue(inner, choose);
  return { op: "set", path: here, value: structuredClone(asset[step]) };
}

/** An INI object that only dotted names gave goes with the last of them. */
function withoutEmptyObjects(value) {
  if (!isObject(value)) return Array.isArray(value) ? value.map(withoutEmptyObjects) : value;
  const members = Object.entries(value).map(([name, member]) => [name, withoutEmptyObjects(member)]);
  return Object.fromEntries(members.filter(([, member]) => !isObject(member) || Object.keys(member).length > 0));
}

const EXTENDING = {
  ini: (text) => `$extends = base\n${text}`,
  xml: (text) => text.replace("<asset", '<asset extends="base"'),
  json: (text) =>
    text.replace(
      /\{/,
      (brace) => `${brace}"$extends": "base"${/\{\}\s*$/.test(text) && !text.includes(":") ? "" : ","}`,
    ),
};

const scenes = textType.chain(({ schema, value }) =>
  fc.record({
    schema: fc.constant(schema),
    own: value,
    other: value,
    base: fc.option(value, { freq: 2 }),
    format: fc.constantFrom("ini", "xml", "json"),
    save: fc.constantFrom(...SAVES),
    choose: chooser,
  }),
);

test("random commands on randomly written files", async () => {
  await fc.assert(
    fc.asyncProperty(scenes, async ({ schema, own, other, base, format, save, choose }) => {
      const text = WRITERS[format](own, choose);
      const project = oneType(schema, {
        [`a.${format}`]: save(base ? EXTENDING[format](text) : text),
        // Edits follow the style of this file too, which may be one that cannot hold their values.
        [`other.${format}`]: WRITERS[format](other, choose),
        "base.json": { $abstract: true, ...base },
      });
      const workspace = await project.workspace();
      const asset = structuredClone(merged(base ?? {}, own));
      const history = [project.snapshot("t")];
      const log = [text];
      let key = "a";
      const current = () => workspace.project.assets.finishedValue("T", workspace.project.catalogs.get("T").get(key));
      const apply = async (...commands) => {
        log.push(JSON.stringify(commands));
        const changes = await workspace
          .apply(commands)
          .catch((cause) => expect.fail(`${cause.stack}\n${log.join("\n")}`));
        log.push(...changes.map(({ after }) => Buffer.from(after ?? "").toString()));
        for (const { file, movedFrom = file, edits, after } of changes.filter(({ after }) => after)) {
          const before = changes.find((change) => change.file === movedFrom).before;
          expect(applyEdits(textOf(before), edits), log.join("\n")).toBe(textOf(after));
        }
        if (changes.length > 0) history.push(project.snapshot("t"));
      };
      for (let step = 0; step < 8; step += 1) {
        if (choose(10) === 0) {
          const [id, op] = [`T:${key}`, pick(choose, ["rename", "duplicate", "create"])];
          key = `k${step}`;
          await apply(
            op === "create" ? { op, id: `T:${key}`, value: asset, file: `t/${key}.${format}` } : { op, id, key },
          );
          if (op !== "rename") await apply({ op: "delete", id });
          continue;
        }
        const command = { ...randomEdit(asset, schema, choose), id: `T:${key}` };
        await apply(command);
        // The first unset of an overriding value only uncovers the inherited one.
        const isUncovered =
          command.op === "unset" && command.path.reduce((value, name) => value?.[name], current()) !== undefined;
        if (isUncovered) await apply(command);
        if (format === "ini" && command.op === "unset") {
          expect(withoutEmptyObjects(current()), log.join("\n")).toEqual(withoutEmptyObjects(asset));
          for (const name of Object.keys(asset)) delete asset[name];
          Object.assign(asset, structuredClone(current()));
        }
        expect(current(), log.join("\n")).toEqual(asset);
      }
      expect(await project.baked()).toEqual({ [key]: asset, other });
      for (const earlier of history.slice(0, -1).reverse()) {
        await workspace.undo();
        expect(project.snapshot("t")).toEqual(earlier);
      }
      for (const _ of history.slice(1)) await workspace.redo();
      expect(project.snapshot("t")).toEqual(history.at(-1));
    }),
    { ...seeded(150), endOnFailure: true },
  );
});
