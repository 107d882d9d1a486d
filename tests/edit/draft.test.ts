// What a dialog's draft shows, and how little of that it writes.
import { expect, test } from "vitest";
import { SourceProvider } from "../../src/edit/source-provider.js";
import { DRAFT_ID, draftProvider } from "../../src/tree/draft.js";
import { slotTypeOfAsset } from "../../src/tree/types.js";
import { oneType } from "../support/project.js";
import { integer, list, object, string, variant } from "../support/schemas.js";

const withDefault = (value) => ({ ...integer, default: value });
const point = object({ x: integer, y: integer, z: withDefault(3) }, { required: ["x", "y"] });
const schema = object(
  {
    name: string,
    level: withDefault(2),
    speed: withDefault(1),
    at: point,
    home: { ...point, default: { x: 1, y: 2 } },
    stops: list(point),
    effect: { oneOf: [variant("heal", { amount: withDefault(5), turns: integer }), variant("say")] },
  },
  { required: ["name", "level", "at", "effect"] },
);

async function newDraft() {
  const { model } = await new SourceProvider(await oneType(schema, { "a.json": {} }).workspace()).index();
  const draft = draftProvider(model, slotTypeOfAsset(model, "T"), {});
  const edit = (op, path, more = {}) => draft.apply([{ op, id: DRAFT_ID, path, ...more }]);
  return { draft, edit, shown: async () => (await draft.read([DRAFT_ID]))[0].value };
}

test("defaults are shown, and written only where the schema requires the field", async () => {
  const { draft, edit, shown } = await newDraft();
  const required = { name: "", level: 2, at: { x: 0, y: 0 }, effect: { kind: "heal" } };
  expect(draft.written()).toEqual(required);
  expect(await shown()).toMatchObject({ speed: 1, at: { z: 3 }, home: { x: 1, z: 3 }, effect: { amount: 5 } });
  await edit("set", ["home", "x"], { value: 7 });
  await edit("set", ["effect", "turns"], { value: 2 });
  await edit("insert", ["stops"], { index: 0, value: { x: 1, y: 1 } });
  await edit("insert", ["stops"], { index: 1, value: { x: 2, y: 2 } });
  await edit("remove", ["stops"], { index: 0 });
  await edit("set", ["speed"], { value: 1 });
  expect(draft.written()).toEqual({
    ...required,
    ...{ speed: 1, home: { x: 7, y: 2 }, effect: { kind: "heal", turns: 2 }, stops: [{ x: 2, y: 2 }] },
  });
});

test("a parent supplies what is not set, and what is set stays", async () => {
  const { draft, edit, shown } = await newDraft();
  await edit("set", ["at", "x"], { value: 9 });
  draft.inherit({ name: "p", level: 4, at: { x: 1, y: 1 }, effect: { kind: "say" }, stops: [{ x: 1, y: 1, z: 3 }] });
  expect(draft.written()).toEqual({ at: { x: 9 } });
  expect(await shown()).toMatchObject({ name: "p", at: { x: 9, y: 1 } });
  expect(await edit("unset", ["name"])).toMatchObject({ ok: false });
  await edit("set", ["stops", 0, "y"], { value: 5 });
  await edit("unset", ["at", "x"]);
  expect(draft.written()).toEqual({ stops: [{ x: 1, y: 5 }] });
  draft.inherit({ name: "template", level: 1, at: { x: 1 }, effect: { kind: "say" } });
  expect(draft.written()).toEqual({ at: { y: 0 }, stops: [{ x: 1, y: 5 }] });
});
