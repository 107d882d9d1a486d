// The C# runtime's numbers, JSON, keys and messages are those of JavaScript, on every platform.
import fc from "fast-check";
import { expect } from "vitest";
import { languageRules } from "../../src/locale/rules.js";
import { checksumOf } from "../../src/runtime/format/checksum.js";
import { suggest } from "../../src/runtime/format/data/nearest.js";
import { fillMessage } from "../../src/runtime/format/language/fill-message.js";
import { ENGLISH_RULES } from "../../src/runtime/format/language/rules.js";
import { shortestFloat } from "../../src/runtime/format/numbers.js";
import { sendable } from "../support/both-loaders.js";
import { askAll, testOnAll } from "../support/csharp.ts";
import { seeded } from "../support/random-types.js";

const sample = (arbitrary, count) => fc.sample(arbitrary, { ...seeded(count), unbiased: true });
const hex = (value) => Buffer.from(Float64Array.of(value).buffer).reverse().toString("hex");
const double = (bits) => new Float64Array(BigUint64Array.of(bits).buffer)[0];
const single = (bits) => new Float32Array(Uint32Array.of(bits).buffer)[0];
const range = (count) => [...Array(count).keys()];

/** Checks cases of the form `[expected, ...call]`, and shows the first few that differ. */
async function check(platforms, cases) {
  const calls = cases.map(([, ...call]) => call);
  const results = (await askAll(platforms, "Plain", calls)).flatMap((answers, at) =>
    cases.map(([expected], i) => ({ platform: platforms[at], call: calls[i], expected, actual: answers[i] })),
  );
  const wrong = results.filter(({ expected, actual }) => JSON.stringify(expected) !== JSON.stringify(actual));
  expect(wrong.slice(0, 5)).toEqual([]);
}

testOnAll("numbers print, parse and widen as in JavaScript", async (platforms) => {
  const powers = range(2047).filter((exponent) => exponent % 13 === 0 || exponent < 3 || exponent > 2044);
  const decimal = fc.tuple(fc.bigInt(0n, 10n ** 25n), fc.nat(24), fc.integer({ min: -40, max: 25 }));
  const decimals = sample(decimal, 600).map(([digits, cut, scale]) => `${digits / 10n ** BigInt(cut)}e${scale}`);
  const doubles = [
    ...[0, -0, 0.1 + 0.2, 1e21, 1e-6, 1e-7, 1e23, 2 ** 53, 2 ** 63, Number.MAX_VALUE, Infinity, -Infinity],
    ...sample(fc.bigInt(0n, 2n ** 64n - 1n), 1000).map(double),
    ...powers.flatMap((exponent) => [0n, 1n, 2n ** 52n - 1n].map((low) => double((BigInt(exponent) << 52n) + low))),
    ...decimals.map(Number),
  ];
  const halfOfLeast = `0.${(5n ** 1075n).toString().padStart(1075, "0")}`;
  const texts = [
    ...["9007199254740993", "9007199254740995", "1.7976931348623159e308", "1e99999999999999999999", "-1e-999", "+.5"],
    ...[halfOfLeast, `${halfOfLeast}${"0".repeat(900)}1`, `${"9".repeat(2500)}e-2400`, "2.2250738585072011e-308"],
    ...decimals,
    ...doubles.filter(Number.isFinite).map(String),
  ];
  const floats = [
    ...sample(fc.nat(2 ** 32 - 1), 1000),
    ...new Uint32Array(Float32Array.from([...decimals, 0.1, 2.5, 1e-45, 16777216, 3.4028235e38], Number).buffer),
  ].filter((bits) => !Number.isNaN(single(bits)));
  await check(platforms, [
    ...doubles.map((value) => [String(value), "print", hex(value)]),
    ...texts.map((text) => [hex(Number(text)), "parse", text]),
    ...floats.map((bits) => [hex(shortestFloat(single(bits))), "widen", bits.toString(16)]),
  ]);
});

testOnAll("JSON, checksums, hints, patterns and NFC are as in JavaScript", async (platforms) => {
  const values = JSON.parse(JSON.stringify(sample(fc.jsonValue({ stringUnit: "binary", maxDepth: 3 }), 150)));
  const texts = [...values.map((value) => JSON.stringify(value, null, 1)), '{"b":1,"10":"\\ud800\\/","2":[],"b":3}'];
  texts.push("[0,7,999999999,4294967296,-1,1e2,1.5]");
  const words = fc.string({ unit: fc.constantFrom(..."abAé_"), maxLength: 8 });
  const patterns = ["^a$", "^\\d+$", "^\\w.$", "^[\\s$.]+$", "^\\S\\s", "^[^]$", "^[a[]$", "^[\\]-]$", "^\\p{Lu}"];
  const keys = ["a", "a\n", "a\r", "٣", "12", "éa", "$\u3000", "é\u00a0", "[", "]", "É"];
  const changing = range(0x30000)
    .map((point) => String.fromCodePoint(point))
    .filter((each) => each.normalize("NFD") !== each && !/[\uac40-\ud7a3]/.test(each));
  const letters = "aeoAuαω가ᄀ까ᅡᆨか";
  const parts = fc.constantFrom(...letters, ..."\u3099\u0301\u0308\u0323\u0327\u031b\u0345\u0313\u0344ếệ\ud800");
  const unnormal = [changing.join(""), changing.join("").normalize("NFD"), ...sample(fc.string({ unit: parts }), 300)];
  await check(platforms, [
    ...texts.map((text) => [JSON.stringify(JSON.parse(text)), "json", text]),
    ...values.map((value) => [checksumOf(value), "checksum", value]),
    ...sample(fc.tuple(words, fc.array(words)), 100).map((call) => [suggest(...call), "suggest", ...call]),
    ...patterns.flatMap((pattern) => keys.map((key) => [new RegExp(pattern, "u").test(key), "match", pattern, key])),
    [null, "match", "^\\p{Script=Greek}$", "α"],
    ...unnormal.map((text) => [text.normalize("NFC"), "nfc", text]),
    [{ error: "it holds itself, or is nested too deeply" }, "json", "[".repeat(1e5)],
    ...Object.entries({ "": 0, "01": 1, "[1,]": 3, "1.": 2, '"\\u12"': 5, '"\n"': 1, "{1:2}": 1, nul: 0 }).map(
      ([text, offset]) => [{ error: `this is not JSON at offset ${offset}` }, "json", text],
    ),
  ]);
});

testOnAll("messages are filled, and refused, as in JavaScript", async (platforms) => {
  const categories = ["=1", "zero", "one", "two", "few", "many", "other"].map((each) => `${each} {${each} #}`).join("");
  const counting = `{n, plural, offset:1 ${categories}} {n, selectordinal, ${categories}} {n} {n, number, percent}`;
  const count = fc.oneof(
    fc.nat(120),
    fc.integer().map((n) => n / 10000),
    fc.double({ noNaN: true, noDefaultInfinity: true }).filter((n) => n !== 0),
    fc.bigInt(-(2n ** 63n), 2n ** 64n - 1n),
  );
  const rules = [null, ...["pl", "ar-EG", "hi", "fr", "cy", "es", "lv", "ff-Adlm"].map(languageRules)];
  const tokens = "{ } ' '' # , n s é <b> {n} {s} {n,number} {n,number,integer } other one =1 offset: -2".split(" ");
  const open = ["{n,plural,", "{s, select, ", "{n,plural,other{", "{s,select,true{", "}other{", "}}", " ", "\u2003"];
  const message = fc.string({ unit: fc.constantFrom(...tokens, ...open), maxLength: 9 });
  const calls = [
    ...rules.flatMap((each) => sample(count, 40).map((n) => [counting, { n }, each])),
    ...sample(message, 1000).map((text) => [text, { n: 1999.9996, s: true }, null]),
    ["{n,select,other{".repeat(5000), { n: 1 }, null],
  ];
  const filled = ([text, values, given]) => {
    try {
      return fillMessage(text, values, given ?? ENGLISH_RULES);
    } catch (error) {
      return { error: error.message };
    }
  };
  const cases = calls.map((call) => [filled(call), "fill", ...sendable(call)]);
  await check(platforms, cases);
});
