// A saved PO file reaches a running game, which keeps its language.
import { expect, test } from "vitest";
import { linked, soon, watching } from "../support/live.js";
import { recording } from "../support/scripts.js";
import { GERMAN, poText, translatedGame } from "../support/translated.js";

const germanWith = (changes) => poText(...Object.entries({ ...Object.fromEntries(GERMAN), ...changes }));
const changed = (...ids) => ({ added: [], changed: ids, removed: [] });

test("a translation changes the assets and scripts that have it, in the game's language alone", async () => {
  const project = translatedGame();
  const { content, next } = await linked(project, (await watching(project)).addresses.live, {
    language: "de",
    lazy: true,
  });
  const { world, tick } = recording(content);
  world.spawn("main");
  const bat = content.get("Unit", "caves/bat");
  expect(tick()).toEqual(["Hallo, Fuchs!"]);

  project.write({ "locale/de.po": germanWith({ Fox: "Reineke", "Hello, {who}!": "Servus, {who}!" }) });
  expect(await next()).toEqual(changed("Script:main", "Unit:fox"));
  expect([content.language, tick()]).toEqual(["de", ["Servus, Reineke!"]]);
  expect(content.get("Unit", "caves/bat")).toBe(bat);

  const fox = content.get("Unit", "fox");
  project.write({ "locale/ru.po": poText(["Fox", "Лис"]) });
  expect(await next()).toEqual(changed());
  expect(content.get("Unit", "fox")).toBe(fox);
  await content.setLanguage("ru");
  project.write({ "units/fox.json": { name: "Fox", hp: 4 } });
  expect(await next()).toEqual(changed("Unit:fox"));
  expect(content.get("Unit", "fox")).toEqual({ name: "Лис", hp: 4 });
});

test("a switch while a build waits is kept, and a language that leaves the build gives way to the source", async () => {
  const project = translatedGame();
  const { content, link, next } = await linked(project, (await watching(project)).addresses.live);
  project.write({ "places/den.json": { name: "Fox" } });
  await soon(() => link.isWaiting).toBe(true);
  await content.setLanguage("ru");
  expect(link.apply()).toBeUndefined();
  expect(await next()).toEqual(changed("Place:den"));
  expect(content.get("Place", "den").name).toBe("Лиса");

  const { languages: _, ...options } = JSON.parse(project.read("bake.json"));
  project.write({ "bake.json": options });
  expect(await next()).toEqual(changed("Place:den", "Unit:fox"));
  expect([content.language, content.get("Place", "den").name]).toEqual(["en", "Fox"]);
});
