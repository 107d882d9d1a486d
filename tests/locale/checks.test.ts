// Which translations are refused and why, and what the pseudo-language keeps.
import { expect, test } from "vitest";
import { problemOf } from "../../src/locale/checks/check-translation.js";
import { pseudoTranslation } from "../../src/locale/pseudo.js";
import { languageRules } from "../../src/locale/rules.js";
import { fillMessage } from "../../src/runtime/format/language/fill-message.js";

const COINS = "{n, plural, one {# coin} other {# coins}}";
const GERMAN = languageRules("de");

const PLAIN = [
  ["Run, {player}!", "{player}, lauf! {player}!", undefined],
  ["Run, {player}!", "Lauf, {spieler}!", "it has {spieler}, where the source has {player}"],
  ["Run, {player}!", "Lauf, {player!", "it lacks the source's {player}"],
  ["Run!", "Lauf, {0}!", "it has {0}, which the source lacks"],
  ["{0} of {1:N2}", "{1:N1}: {0}", undefined],
  ["{} of {}", "{}", "it lacks the source's {}"],
  ["Hi {{name}}", "Hi {name}", "{name}, where the source has {{name}}"],
  ["%s has %d", "%2$d hat %1$s", undefined],
  ["%s has %d", "%d hat %s", "in another order"],
  ["%s and %s", "%s", "it lacks the source's %s"],
  ["%.1f%% more", "%.2f %% mehr", undefined],
  ["%d left", "%s übrig", "it has %s, where the source has %d"],
  ["Done", "%s fertig", "it has %s, which the source lacks"],
  ["%(who)s won", "%(wer)s gewann", "%(wer)s"],
  ["%1 hits %2", "%2 von %3", "it has %3, where the source has %1"],
  ["%1 of %2", "%1%2", undefined],
  ["Hi $name, %HERO%", "Hallo $Name, %HERO%", "$Name"],
  ["50% damage for $5", "50%iger Schaden, 50 %ig, 50%-es, %50'si, %5 için $US", undefined],
  ["<b>Hot</b> <color=red>fire</color>", "<color=red>Feuer</color> <b>heiß</b>", undefined],
  ["<color=red>fire</color>", "<color=rot>Feuer</color>", "<color=rot>, where the source has <color=red>"],
  ["[b]Hot[/b]", "[b]Heiß", "it lacks the source's [/b]"],
  ["<em>Hot</em>", "</em>Heiß<em>", "does not pair up"],
  ["<Red>Hot</>", "<Rot>Heiß</>", "<Rot>"],
  ['a<br/>b <a href="x" title="Go">c</a>', "a<br>b <a href='x' title='Los'>c</a>", undefined],
  ["[Locked] <Unknown> a < b > c", "[Gesperrt] <Unbekannt>", undefined],
];

test.each(PLAIN)("plain text: %s as %s", (source, translation, cause) => {
  expect(problemOf({ source }, translation, GERMAN)).toEqual(cause && expect.stringContaining(cause));
});

const MESSAGES = [
  ["pl", COINS, "{n, plural, one {# a} few {# b} many {# c} other {# d}}", undefined],
  ["pl", COINS, "{n, plural, one {# a} other {# d}}", 'lacks "many" (as for 0) and "few" (as for 2)'],
  ["ru", COINS, "{n, plural, =1 {a} few {# b} many {# c} other {# d}}", 'lacks "one" (as for 21)'],
  ["de", COINS, "{n, plural, =1 {eine} other {# Münzen}}", undefined],
  ["fr", COINS, "{n, plural, one {# pièce} other {# pièces}}", undefined],
  ["ja", COINS, "{n}枚", undefined],
  ["de", COINS, "{n, plural, onee {#} other {#}}", '"onee" is no plural category'],
  ["de", COINS, "{n, plural, one {Münze} other {Münzen}}", "it lacks the source's {n}"],
  ["de", COINS, "{n, plural, one {#} other {#}", "is not closed"],
  ["fr", "Take the {item}", "Prends l'{item}", "an apostrophe before {"],
  ["fr", "Take the {item}", "Prends l''{item}, c'est <b>tout</b>", "<b> and </b>, which the source lacks"],
  ["de", "{n} left", "{n, plural, one {#} other {#}}", "needs {n} to be a number"],
  ["de", "{g, select, male {he} other {they}}", "{g, select, mann {er} other {sie}}", '"mann", where the source has'],
  ["de", "{g, select, male {he} other {they}}", "{g, select, male {er} female {sie} other {es}}", undefined],
  ["tr", "{g, select, male {he} other {they}}", "o", undefined],
  ["cy", "{n, selectordinal, other {#th}}", "{n, selectordinal, other {#fed}}", "its selectordinal of {n} lacks"],
];

test.each(MESSAGES)("a message in %s: %s as %s", (language, source, translation, cause) => {
  const problem = problemOf({ source, isMessage: true }, translation, languageRules(language));
  expect(problem).toEqual(cause && expect.stringContaining(cause));
});

test("a length is counted in code points", () => {
  expect(problemOf({ source: "a", maxLength: 2 }, "𠮷𠮷", GERMAN)).toBeUndefined();
  expect(problemOf({ source: "a", maxLength: 2 }, "abc", GERMAN)).toContain("3 characters");
});

test("pseudo text is longer, and passes the checks within any length that its source fits", () => {
  const texts = [
    ...PLAIN.map(([source]) => ({ source })),
    ...MESSAGES.filter(([language]) => language !== "cy").map(([, source]) => ({ source, isMessage: true })),
  ];
  for (const text of texts) {
    expect(pseudoTranslation(text).length).toBeGreaterThan(text.source.length);
    for (const room of [0, 1, 3, 99]) {
      const limited = { ...text, maxLength: text.source.length + room };
      expect(problemOf(limited, pseudoTranslation(limited), GERMAN), text.source).toBeUndefined();
    }
  }
  expect(pseudoTranslation({ source: "Run, <b>{player}</b> &amp; %s!" })).toBe("«Ŕûûñ, <b>{player}</b> &amp; %s!»");
  const message = pseudoTranslation({ source: `{k, number, percent} it''s ${COINS}`, isMessage: true });
  expect(fillMessage(message, { n: 1, k: 1 }, languageRules("en"))).toBe("«100% îîţ'š 1 çööîîñ»");
});
