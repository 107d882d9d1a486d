// Messages print as formatjs prints them. formatjs takes its rules from Node's own CLDR data, and ours are baked.
import fc from "fast-check";
import { IntlMessageFormat } from "intl-messageformat";
import { expect, test } from "vitest";
import { languageRules } from "../../../src/locale/rules.js";
import { checkMessage } from "../../../src/runtime/format/language/check-message.js";
import { fillMessage } from "../../../src/runtime/format/language/fill-message.js";
import { parseMessage } from "../../../src/runtime/format/language/parse-message.js";
import { categoriesOf, ENGLISH_RULES } from "../../../src/runtime/format/language/rules.js";

const BRANCHES = "zero {zero #} one {one #} two {two #} few {few #} many {many #} other {other #}";
const COUNTING = [
  `{n, plural, ${BRANCHES}}`,
  `{n, plural, offset:2 =0 {none} =-1 {minus} =7 {seven #} ${BRANCHES}}`,
  `{n, selectordinal, ${BRANCHES}}`,
  "{n} {n, number} {n, number, integer} {n, number, percent}",
].join(" | ");

const counts = fc.oneof(
  fc.integer({ min: -30, max: 130 }),
  fc.maxSafeInteger(),
  fc.tuple(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 0, max: 9 })).map(([n, zeros]) => n * 10 ** zeros),
  fc.tuple(fc.integer({ min: -300_000, max: 300_000 }), fc.integer({ min: 1, max: 6 })).map(([n, e]) => n / 10 ** e),
  fc.double({ min: -1e15, max: 1e15, noNaN: true }),
  fc.constantFrom(-0, 0.9995, 1.0005, 0.0005, 999.9999, 1e-7, Number.NaN, Number.NEGATIVE_INFINITY),
);

const formatjs = (message, language) => new IntlMessageFormat(message, language, undefined, { ignoreTag: true });

// Node may have an earlier CLDR than ours, so these are languages whose rules have not changed of late.
const LANGUAGES = "en de pl ru fr ar-EG ja cy cs lt lv pt-BR pt-PT iw hi tr fa sl is zh-TW".split(" ");

test.each(LANGUAGES)("random counts in %s", (language) => {
  const [rules, peer] = [languageRules(language), formatjs(COUNTING, language)];
  fc.assert(
    fc.property(counts, (n) => fillMessage(COUNTING, { n }, rules) === peer.format({ n })),
    { numRuns: 200, seed: 22 },
  );
});

test("random text is refused where formatjs refuses it, and else prints the same", () => {
  const word = fc.constantFrom(
    "a",
    " ",
    "'",
    "''",
    "#",
    "{s}",
    "}",
    "{",
    "<b>",
    "</b>",
    "<color=red>",
    "😀",
    "\n",
    "{ n }",
  );
  const { message } = fc.letrec((tie) => ({
    message: fc
      .array(fc.oneof({ maxDepth: 3 }, word, word, word, tie("choice")), { maxLength: 5 })
      .map((all) => all.join("")),
    choice: fc
      .tuple(fc.constantFrom("n, plural, one", "s, select, x", "n,selectordinal,=1"), tie("message"), tie("message"))
      .map(([head, first, other]) => `{${head} {${first}} other{${other}}}`),
  }));
  const outcome = (fill) => {
    try {
      return fill();
    } catch {
      return undefined;
    }
  };
  let printed = 0;
  fc.assert(
    fc.property(message, fc.constantFrom(1, 2), fc.constantFrom("x", "y"), (text, n, s) => {
      const ours = outcome(() => fillMessage(text, { n, s }, ENGLISH_RULES));
      expect(ours).toBe(outcome(() => formatjs(text, "en").format({ n, s })));
      if (ours) printed += 1;
    }),
    { numRuns: 1000, seed: 22 },
  );
  expect(printed).toBeGreaterThan(200);
});

test("the rules of a build with no languages are CLDR's for English, as are those of a language that it lacks", () => {
  for (const tag of ["en", "en-XA", "qqq"]) expect(languageRules(tag)).toEqual(ENGLISH_RULES);
  expect(categoriesOf(languageRules("PL_pl").cardinal)).toEqual(["one", "few", "many", "other"]);
  expect(categoriesOf(languageRules("ja").cardinal)).toEqual(["other"]);
});

test("whole numbers keep all their digits", () => {
  const fill = (n) => fillMessage("{n, plural, other {#}} {n, number, percent}", { n }, ENGLISH_RULES);
  expect(fill(9007199254740993n)).toBe("9,007,199,254,740,993 900,719,925,474,099,300%");
  expect(fill(1e21)).toBe("1,000,000,000,000,000,000,000 100,000,000,000,000,000,000,000%");
});

test.each([
  ["{who}", {}, 'needs a value for "who"'],
  ["{constructor}", {}, 'needs a value for "constructor"'],
  ["{n, plural, other {#}}", { n: "3" }, '"n" must be a number'],
  ["{when, date}", { when: 0 }, 'and not "date"'],
])("%s cannot be filled with %j", (message, values, words) => {
  const error = expect.objectContaining({ code: "bad-message", message: expect.stringContaining(words) });
  expect(() => fillMessage(message, values, ENGLISH_RULES)).toThrow(error);
});

test.each([
  ["a {", "{"],
  ["{a b}", "b"],
  ["{n, time}", "time"],
  ["{n, number, ::percent}", "::percent"],
  ["{n, plural, one {a} one {b} other {c}}", "one"],
  ["{n, plural, =x {a} other {c}}", "="],
  ["{n, plural, onee {a} other {c}}", "onee"],
  ["{g, select, other {{n, selectordinal, 1 {a} other {c}}}}", "1"],
  ["l'{item}", "'"],
  ["l'{item} d'or", "'"],
  ["l'<b>or</b>", "'"],
  ["{n, plural, other {d'# ans} one {l'an}}", "'"],
  ["l''{item}, l’{item}, {name}'s '{'sign'}', a'{'b", undefined],
])("the problem of %s is at %s", (message, marked) => {
  const { problem } = checkMessage(message);
  expect(problem && message.slice(problem.start, problem.end)).toBe(marked);
});

test("a message may be long, but not nested without end", () => {
  expect(parseMessage(`'{${"a''".repeat(200_000)}'`)).toHaveLength(1);
  expect(checkMessage("{a, select, other {".repeat(10_000)).problem.message).toBe("choices nest more than 32 deep");
});
