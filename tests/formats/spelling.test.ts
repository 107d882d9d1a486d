import fc from "fast-check";
import { expect, test } from "vitest";
import { spellerLike } from "../../src/formats/spelling.js";
import { readNumber } from "../../src/schema/bind/text.js";
import { seeded } from "../support/random-types.js";

const example = (text) => ({ text, value: readNumber(text, true) });

const CASES = [
  ["15%", 0.2, "20%"],
  ["15%", 0.07, "7%"],
  ["15%", 0.575, "57.5%"],
  ["15%", 0.0001, "0.01%"],
  ["15%", 0, "0%"],
  ["15 %", -3, "-300 %"],
  ["12.5%", 0.2, "20%"],
  ["15.0%", 0.2, "20.0%"],
  ["1.0", 2, "2.0"],
  ["1.0", 0, "0.0"],
  ["1.0", 100, "100.0"],
  ["1.0", 1e-7, "0.0000001"],
  ["1.0", 1e300, "1e+300"],
  ["1.0", -0, "-0"],
  ["1.25", 2, "2.0"],
  ["1.25", 1.5, "1.5"],
  ["1.50", 2, "2.00"],
  ["1.50", 1.125, "1.125"],
  ["5.", 7, "7."],
  [".5", 0.25, ".25"],
  [".5", 2, "2.0"],
  [".5", 0, "0.0"],
  ["12", 0.5, "0.5"],
  ["0x1F", 171, "0xAB"],
  ["0X1f", 171, "0Xab"],
  ["0x001F", 5, "0x0005"],
  ["0x1F", 256, "0x100"],
  ["0x1F", -5, "-0x05"],
  ["0x1F", 1.5, "1.5"],
  ["0x1F", 2n ** 64n - 1n, "0xFFFFFFFFFFFFFFFF"],
  ["+5", 7, "+7"],
  ["+5", -7, "-7"],
  ["-5", 7, "7"],
  ["007", 12, "012"],
  ["007", 1234, "1234"],
  ["1e3", 2500, "2.5e3"],
  ["1e3", 5, "5"],
  ["1e-3", 2000, "2e3"],
  ["1E+3", 0.02, "2E-2"],
  ["1.50e-03", 5, "5.00e+00"],
];

test.each(CASES)("in place of %s, %s is %s", (old, value, expected) => {
  expect(spellerLike([], example(old))(value)).toBe(expected);
});

test.each([
  [["1.25", "1.50"], 2, "2.00"],
  [["0.5", "1", "1.5"], 2, "2"],
  [["0x10", "0xab"], 255, "0xff"],
  [["100", "101", "007"], 8, "008"],
  [["-5", "+3"], 1, "+1"],
  [["0", "15%", "20%"], 0.5, "50%"],
])("beside %j, %s is %s", (others, value, expected) => {
  expect(spellerLike(others.map(example))(value)).toBe(expected);
});

test("other numbers settle only what the replaced one leaves open", () => {
  expect(spellerLike(["1", "3"].map(example), example("1.5"))(2)).toBe("2");
  expect(spellerLike(["1", "3"].map(example), example("1.0"))(2)).toBe("2.0");
  expect(spellerLike(["0x10", "0x20"].map(example), example("5"))(6)).toBe("6");
});

test("every spelling reads back as its number", () => {
  const numbers = fc.oneof(
    fc.double({ min: -1e13, max: 1e13, noNaN: true }),
    fc.integer().map((thousandths) => thousandths / 1000),
  );
  fc.assert(
    fc.property(fc.constantFrom(...CASES), numbers, ([old], value) => {
      expect(readNumber(spellerLike([], example(old))(value), true)).toBe(value);
    }),
    seeded(3000),
  );
});
