// A small game in several languages, for the tests of the loader and the live link.
import { TestProject } from "./project.js";
import { integer, list, object, string } from "./schemas.js";

export const translated = { ...string, "x-translate": true };
export const COINS = "{n, plural, one {# coin} other {# coins}}";
export const COINS_IN_RUSSIAN = "{n, plural, one {# монета} few {# монеты} many {# монет} other {# монеты}}";

/** Each entry is a source text, its translation, and perhaps a context. */
export function poText(...entries) {
  const lines = entries.map(([source, translation, context]) =>
    [context && `msgctxt "${context}"`, `msgid ${JSON.stringify(source)}`, `msgstr ${JSON.stringify(translation)}\n`]
      .filter((line) => line)
      .join("\n"),
  );
  return ['msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n', ...lines].join("\n");
}

export const GERMAN = [
  ["Bat", "Fledermaus"],
  ["Fox", "Fuchs"],
  ["Yip", "Wau"],
  ["Den", "Bau"],
  ["Hello, {who}!", "Hallo, {who}!"],
];

export const UNIT = object({
  name: translated,
  hp: integer,
  price: { ...string, "x-translate": "icu" },
  cries: list(object({ text: translated })),
});

/** `caves/bat` is in the package `caves`, and nothing of `rock` is translated. */
export function translatedGame(files = {}, options = {}) {
  return new TestProject({
    "bake.json": {
      types: {
        Unit: { schema: "unit.json", sources: ["units/**/*.json"] },
        Place: { schema: "place.json", sources: ["places/*.json"] },
      },
      scripts: { sources: ["s/*.zephyr"] },
      packages: { caves: { files: "units/caves/**" } },
      redirects: { Unit: { vixen: "fox" } },
      targets: { release: { release: true, out: "release" } },
      languages: { source: "en", others: ["de", "ru", "pt", "pt-BR"], folder: "locale" },
      ...options,
    },
    "unit.json": UNIT,
    "place.json": object({ name: translated }),
    "units/fox.json": { name: "Fox", hp: 3, cries: [{ text: "Yip" }] },
    "units/rock.json": { name: "Rock", price: COINS },
    "units/caves/bat.json": { name: "Bat" },
    "places/den.json": { name: "Den" },
    "s/main.zephyr": 'State S { OnUpdate() { Print(Text("Hello, {who}!", who: Unit("fox").name)) } }',
    "locale/de.po": poText(...GERMAN),
    "locale/ru.po": poText(["Fox", "Лиса"]),
    "locale/pt.po": poText(["Fox", "Raposa"], ["Den", "Toca"]),
    "locale/pt-BR.po": poText(["Den", "Covil"]),
    ...files,
  });
}
