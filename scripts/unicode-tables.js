// Writes the tables by which the C# runtime normalises keys, from what this Node knows of Unicode.
import { writeFileSync } from "node:fs";

const isHangul = (point) => point >= 0xac00 && point <= 0xd7a3;
const characters = Array.from({ length: 0x110000 }, (_, point) => point)
  .filter((point) => (point < 0xd800 || point > 0xdfff) && !isHangul(point))
  .map((point) => String.fromCodePoint(point));
const nfd = (text) => text.normalize("NFD");

// JavaScript does not give combining classes, but normalising two marks shows which of them goes first.
const isAfter = (a, b) => nfd(a + b) !== a + b;
const marks = characters
  .filter((each) => nfd(each) === each && (isAfter(each, "\u0334") || isAfter("\u0345", each)))
  .sort((a, b) => Number(isAfter(a, b)) - Number(isAfter(b, a)));
const classes = marks.map((mark, i) => (i > 0 && isAfter(mark, marks[i - 1]) ? ` ${mark}` : mark));

const decomposed = characters.filter((each) => nfd(each) !== each);
const isComposed = (each) => each.normalize("NFC") === each;
const pairs = decomposed.filter(isComposed).map((each) => {
  const parts = [...nfd(each)];
  const splits = parts.map((last, i) => parts.toSpliced(i, 1).join("").normalize("NFC") + last);
  // The last mark is the one that composes last, unless a composite takes another first.
  const split = splits.findLast((pair) => [...pair].length === 2 && pair.normalize("NFC") === each);
  return each + (split ?? parts[0] + parts.slice(1).join("").normalize("NFC"));
});
const replaced = decomposed.filter((each) => !isComposed(each)).map((each) => `${each}${nfd(each)} `);

function constant(name, comment, parts) {
  const units = parts.join("").split("");
  const escaped = units.map((unit) =>
    unit < "\x7f" ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const lines = escaped.join("").match(/.{1,100}(?=\\|$)/g);
  const value = lines.map((line) => `            "${line}"`).join(" +\n");
  return `        /// <summary>${comment}</summary>\n        public const string ${name} =\n${value};\n`;
}

const constants = [
  constant("Marks", "The combining marks, with a space wherever their class goes up.", classes),
  constant("Pairs", "Each composite, followed by the two characters that compose to it.", pairs),
  constant("Replaced", "Each character that NFC never has, its decomposition, and a space.", replaced),
];
writeFileSync(
  new URL("../runtimes/csharp/Runtime/Format/UnicodeTables.cs", import.meta.url),
  `// scripts/unicode-tables.js wrote these facts of Unicode ${process.versions.unicode}. Do not edit them.
namespace Gamebake
{
    internal static class UnicodeTables
    {
${constants.join("\n")}    }
}
`,
);
