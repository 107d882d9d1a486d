// Promise: an edit gives the value that was meant, touches nothing else, and can be undone byte for byte.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { decodeSource } from "../../src/formats/encoding.js";
import { decodeFile } from "../../src/formats/file-text.js";
import { oneType } from "../support/project.js";
import { pick, randomEdit } from "../support/random-edits.js";
import { chooser, SAVES, textType, WRITERS } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { holdable, separatedText, tableRows } from "../support/table-rows.js";
import { workbook } from "../support/workbooks.js";

const textOf = (bytes) => (bytes ? decodeSource("", bytes, () => {}).text : "");
const isObject = (value) => typeof value === "object" && !Array.isArray(value);

function merged(base, own) {
  if (!isObject(base) || !isObject(own)) return own;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(own).map(([name, member]) => [name, merged(base[name], member)])),
  };
}

/** An INI object that only dotted names gave goes with the last of them. */
function withoutEmptyObjects(value) {
  if (!isObject(value)) return Array.isArray(value) ? value.map(withoutEmptyObjects) : value;
  const members = Object.entries(value).map(([name, member]) => [name, withoutEmptyObjects(member)]);
  return Object.fromEntries(members.filter(([, member]) => !isObject(member) || Object.keys(member).length > 0));
}

const EXTENDING = {
  ini: (text) => `$extends = base\n${text}`,
  yaml: (text) => text.replace(/^(---\n)?/, "$1$$extends: base\n"),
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
    format: fc.constantFrom("ini", "xml", "json", "yaml"),
    save: fc.constantFrom(...SAVES),
    choose: chooser,
  }),
);

async function expectUndoAndRedo(project, workspace, history) {
  for (const earlier of history.slice(0, -1).reverse()) {
    await workspace.undo();
    expect(project.snapshot("t")).toEqual(earlier);
  }
  for (const _ of history.slice(1)) await workspace.redo();
  expect(project.snapshot("t")).toEqual(history.at(-1));
}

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
      await expectUndoAndRedo(project, workspace, history);
    }),
    { ...seeded(60), endOnFailure: true },
  );
});

test("random commands on randomly written tables", async () => {
  await fc.assert(
    fc.asyncProperty(scenes, async (scene) => {
      const { save, choose } = scene;
      const [own, other, base] = [scene.own, scene.other, scene.base ?? {}].map((value) => holdable(value) ?? {});
      const schema = { ...scene.schema, properties: { id: { type: "string" }, ...scene.schema.properties } };
      const records = [
        { id: "top", ...other },
        { id: "a", $extends: "base", ...own },
        { id: "end", ...other },
      ];
      const rows = tableRows(records, choose);
      const [format, separator] = pick(choose, [["csv", ","], ["csv", ";"], ["tsv", "\t"], ["xlsx"]]);
      const file = `a.${format}`;
      const content = separator ? save(separatedText(rows, separator, choose)) : workbook({ S: rows });
      const files = { [file]: content, "base.json": { id: "base", $abstract: true, ...base } };
      // These files have decimal points, of which some could be taken for marks between the thousands.
      const project = oneType(schema, files, { key: "id", table: separator === ";" ? { decimal: "." } : undefined });
      const workspace = await project.workspace();
      const history = [project.snapshot("t")];
      const lines = () =>
        decodeFile(file, Buffer.from(history.at(-1)[file], "latin1"), () => {}, {}).text.split(/\r\n?|\n/);
      const log = [lines().join("\n")];
      let [key, asset] = ["a", merged(base, own)];
      const current = () => {
        const { id: _, ...value } = workspace.project.assets.finishedValue(
          "T",
          workspace.project.catalogs.get("T").get(key),
        );
        return value;
      };
      const apply = async (command) => {
        log.push(JSON.stringify(command));
        if ((await workspace.apply([command])).length > 0) history.push(project.snapshot("t"));
        log.push(lines().join("\n"));
      };
      const fail = (cause) => expect.fail(`${cause.stack}\n${log.join("\n")}`);
      expect(current(), log.join("\n")).toEqual(asset);
      for (let step = 0; step < 8; step += 1) {
        if (choose(10) === 0) {
          const [id, op] = [`T:${key}`, pick(choose, ["rename", "duplicate", "create"])];
          key = `k${step}`;
          asset = op === "create" ? (holdable(asset) ?? {}) : asset;
          await apply(
            op === "create" ? { op, id: `T:${key}`, value: asset, file: `t/${file}` } : { op, id, key },
          ).catch(fail);
          if (op !== "rename") await apply({ op: "delete", id }).catch(fail);
          continue;
        }
        const [wanted, before] = [structuredClone(asset), lines()];
        const command = { ...randomEdit(wanted, scene.schema, choose), id: `T:${key}` };
        const valueIn = (value) => command.path.reduce((inner, name) => inner?.[name], value);
        const isHoldable = isDeepStrictEqual(holdable(wanted) ?? {}, wanted);
        const refusal = await apply(command).catch((cause) => (isHoldable ? fail(cause) : cause));
        // The first unset of an overriding value only uncovers the inherited one.
        if (!refusal && command.op === "unset" && valueIn(current()) !== undefined) await apply(command).catch(fail);
        // A list goes with its last item, and an object with its last field.
        if (refusal) expect(current(), log.join("\n")).toEqual(asset);
        else if (["unset", "remove"].includes(command.op))
          expect(holdable(current()), log.join("\n")).toEqual(holdable(wanted));
        else expect(current(), log.join("\n")).toEqual(wanted);
        // Other rows can only gain the empty cells of a new column.
        const bare = (line) => line.replace(/^S!\d+|(?:[,;\t](?:"")?)+$/g, "");
        const isOther = (line) => /^(?:S!\d+ \| )?"?(?:top|end)\b/.test(line);
        expect(lines().filter(isOther).map(bare), log.join("\n")).toEqual(before.filter(isOther).map(bare));
        asset = structuredClone(current());
      }
      const baked = { top: { id: "top", ...other }, [key]: { id: key, ...asset }, end: { id: "end", ...other } };
      expect(await project.baked(), log.join("\n")).toEqual(baked);
      await expectUndoAndRedo(project, workspace, history);
    }),
    { ...seeded(15), endOnFailure: true },
  );
});
