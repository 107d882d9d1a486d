// Plays random gestures in two tabs of the studio, with a text editor's saves between them. After every step, the files
// must hold what the designers have confirmed and nothing else.
import fc from "fast-check";
import { expect } from "vitest";
import { DesignerModel } from "../../support/designer-model.js";
import { oneType } from "../../support/project.js";
import { designerIn } from "../../support/random-gestures.js";
import { integer, list, object, string } from "../../support/schemas.js";
import { openStudio } from "../../support/studio.js";
import { testWith } from "../../support/tools.js";

const SEED = Number(process.env.GESTURE_SEED ?? 1);
const STEPS = Number(process.env.GESTURE_STEPS ?? 100);
const ASSETS = 50;
const schema = object({
  hp: { ...integer, minimum: 0, maximum: 100 },
  note: string,
  saves: integer,
  at: object({ x: integer, y: integer }),
  tags: list(string),
});

function randomOf(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: STEPS * 20 });
  const below = (limit) => numbers.pop() % limit;
  return { below, pick: (choices) => choices[below(choices.length)] };
}

testWith(["browser"], "after any gestures in two tabs, the files hold what was confirmed", async () => {
  const random = randomOf(SEED);
  const newRecord = (i) => ({ hp: (i * 37) % 100, note: `first${i}`, at: { x: i, y: 3 }, tags: [..."abc"] });
  const model = new DesignerModel(
    Object.fromEntries(Array.from({ length: ASSETS }, (_, i) => [`u${i}`, newRecord(i)])),
  );
  const project = oneType(
    schema,
    Object.fromEntries(Object.entries(model.records).map(([key, own]) => [`${key}.json`, own])),
  );
  const played = [];
  const world = {
    model,
    random,
    saveOutside(key, fields) {
      // The count shows when a page has heard of the save, even if typed text covers the value that has changed.
      model.saveOutside(key, { ...fields, saves: (model.records[key]?.saves ?? 0) + 1 });
      project.write({ [`t/${key}.json`]: model.records[key] });
    },
    expectFiles() {
      const files = Object.entries(project.snapshot("t")).map(([file, text]) => [file.slice(0, -5), JSON.parse(text)]);
      expect(Object.fromEntries(files)).toEqual(model.records);
    },
  };
  const first = await openStudio(project, "#/table/T");
  const tabs = [first, await openStudio(project, "#/table/T", first.server)].map((each) => designerIn(each, world));

  /** Saves an asset that a designer is looking at or typing in, or adds one. */
  const saveOutside = ({ typing, key, rows }, step) => {
    const note = `outside${step}`;
    if (random.below(5) === 0) world.saveOutside(`u${ASSETS + step}`, { ...newRecord(step), note });
    else
      world.saveOutside(typing?.key ?? key ?? random.pick(rows), {
        note,
        ...(random.below(2) && { hp: random.below(101) }),
      });
  };
  const play = async (step) => {
    const index = random.below(2);
    const tab = tabs[index];
    await tab.page.bringToFront();
    await tab.look();
    const gestures = { ...tab.choices(), "save outside": () => saveOutside(tab, step) };
    // Typing is where most can go wrong, so it is begun more often.
    const names = Object.keys(gestures).flatMap((name) => (name.startsWith("type") ? [name, name, name] : name));
    const name = random.pick([...names, ...("open" in gestures ? ["open"] : [])]);
    played.push(`${index}: ${name}`);
    await gestures[name]();
    await tab.settled();
    world.expectFiles();
  };
  for (let step = 0; step < STEPS; step += 1)
    await play(step).catch((cause) => {
      throw new Error(`seed ${SEED}, step ${step}, after ${played.slice(-12).join(", ")}`, { cause });
    });
  expect(tabs.flatMap(({ page }) => page.errors)).toEqual([]);
  expect(new Set(played.map((each) => each.slice(3))).size).toBeGreaterThan(15);
});
