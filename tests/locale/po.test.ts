// Reading PO files as people save them, and changing them by splices. gettext-parser gives a second opinion.
import fc from "fast-check";
import { po as oracle } from "gettext-parser";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { applyEdits } from "../../src/diagnostics/text-edit.js";
import { decodeSource, encodeLike } from "../../src/formats/encoding.js";
import { changeEntry, setTranslation } from "../../src/locale/po/edit.js";
import { commentsOf, entryKey } from "../../src/locale/po/entries.js";
import { readPo } from "../../src/locale/po/read.js";

const header = (charset = "UTF-8") =>
  `# A game\nmsgid ""\nmsgstr ""\n"Content-Type: text/plain; "\n"charset=${charset}\\n"\n\n`;
const WOLF = 'msgctxt "Unit:wolf/name"\nmsgid "Wolf"\nmsgstr "Волк"\n';

function read(content) {
  const problems = [];
  const report = ({ severity, code, line, column, message }) =>
    problems.push(`${line}:${column} ${severity} ${code}: ${message}`);
  const text = decodeSource("de.po", Buffer.from(content), report);
  return { file: text && readPo(text, report), problems };
}
const triples = ({ entries }) => entries.map(({ context, source, translation }) => [context, source, translation]);
const edited = (content, edit) => applyEdits(content, edit(read(content).file));

test.each([
  ["a byte-order mark", `\ufeff${header("CP1251")}${WOLF}`],
  ["CRLF", (header() + WOLF).replaceAll("\n", "\r\n")],
  ["CR", (header() + WOLF).replaceAll("\n", "\r")],
  ["UTF-16", Buffer.from(`\ufeff${header()}${WOLF}`, "utf16le")],
  ["the header's code page", iconv.encode(header("KOI8-R") + WOLF, "koi8-r")],
  ["a code page in which a letter ends in a backslash", iconv.encode(`${header("Shift_JIS")}# 表\n${WOLF}`, "sjis")],
  ["the template's CHARSET", header("CHARSET") + WOLF],
  ["no header and no last line end", WOLF.trim()],
  ["one line", WOLF.replaceAll("\n", " ")],
  ["indents and wrapping", WOLF.replace('"Волк"', '""\n\t"Во"  \n\n  "лк"')],
  ["escaped bytes, wrapped inside a letter", WOLF.replace("Во", '\\320"\n"\\222\\xd0\\xbe')],
  ["escaped bytes of a code page", header("CP1251") + WOLF.replace("Волк", "\\302\\356\\353\\352")],
])("reads a file with %s", (_, content) => {
  const { file, problems } = read(content);
  expect([problems, triples(file)]).toEqual([[], [["Unit:wolf/name", "Wolf", "Волк"]]]);
});

test("writes a file back in its header's code page, and refuses a letter that it lacks", () => {
  const bytes = iconv.encode(header("CP1251") + WOLF, "cp1251");
  const text = `${header("CP1251")}${WOLF}# Щ\n`;
  expect(encodeLike(bytes, text)).toEqual(iconv.encode(text, "cp1251"));
  expect(() => encodeLike(bytes, `${text}# 狼`)).toThrow('cannot write "狼"');
});

test.each([
  ['msgid "a"\nmsgstr "b', "2:8 error syntax: this string has no closing quote"],
  ['msgid "a"\nmsgstr "say "hi" now"', "2:14 error syntax: this follows the closing quote"],
  ['msgid "a"\nmsgstr “b”', "2:8 error syntax: expected a string"],
  ['msgid "a"\nmsgstr "C:\\dir"', "2:11 error syntax: \\d is no escape"],
  ['msgid "a"\n\nmsgid "b"\nmsgstr ""', "3:1 error syntax: expected msgstr here"],
  ['msgid "a"\n', "1:10 error syntax: the file ends before"],
  ['msgid "a"\nmsgstr "b"\nc', "3:1 error syntax: expected msgid here"],
  ['msgid "a"\nmsgid_plural "b"\nmsgstr[1] ""', "3:1 error syntax: expected msgstr[0]"],
  ['#~ msgid "a"\nmsgstr "b"', "2:8 error syntax: only some lines"],
  ['msgid "a"\nmsgstr "\\344"', "2:8 error syntax: the escaped bytes in this string are not UTF-8"],
  ['msgid "a"\n<<<<<<< HEAD\nmsgstr "b"\n=======\nmsgstr "c"\n>>>>>>> x\n', "2:1 error merge-conflict"],
  [iconv.encode(header() + WOLF, "cp1251"), "9:9 error encoding: this file says that it is utf-8"],
  [header("KLINGON") + WOLF, '1:1 error encoding: the encoding "KLINGON" is unknown'],
])("refuses %j", (content, problem) => {
  expect(read(content)).toEqual({ file: undefined, problems: [expect.stringContaining(problem)] });
});

test("gives comments, flags, the former text, plural forms and obsolete entries", () => {
  const { file } = read(
    '# ask\n#. help\n#: a.ini\n#, c-format,fuzzy\n#| msgctxt "c"\n#| msgid ""\n#| "o\\tld"\nmsgid "\\a\\?\\101"\nmsgstr "b"\n' +
      '# not fuzzy\nmsgid "coin"\nmsgid_plural "coins"\nmsgstr[0] "x"\nmsgstr[1] "y"\n' +
      '#, fuzzy\n#~| msgid "older"\n#~ msgid "gone"\n#~ msgstr ""\n#~ "weg"\n',
  );
  expect(file.entries).toMatchObject([
    { source: "\x07?A", isFuzzy: true, isObsolete: false },
    { translation: "", isFuzzy: false, plural: { source: "coins", translations: ["x", "y"] } },
    { translation: "weg", isFuzzy: true, isObsolete: true },
  ]);
  expect(commentsOf(file, file.entries[0])).toEqual({
    remarks: ["ask"],
    help: ["help"],
    places: ["a.ini"],
    flags: ["c-format", "fuzzy"],
    previous: "o\tld",
  });
  expect(commentsOf(file, file.entries[2]).previous).toBe("older");
  expect(file.byKey.has("gone")).toBe(false);
});

test("takes the most finished of repeated entries, and neither of two that disagree", () => {
  const repeated = (...translations) => read(translations.map((each) => `msgid "a"\nmsgstr "${each}"\n`).join(""));
  const agreeing = repeated("", "b", "b", "");
  expect([agreeing.problems, agreeing.file.byKey.get("a")]).toMatchObject([[], { translation: "b", isFuzzy: false }]);
  const { problems, file } = repeated("b", "c");
  expect(problems).toEqual([expect.stringContaining("4:1 warning duplicate-key")]);
  expect(file.byKey.get("a").isFuzzy).toBe(true);
});

test("setting a translation keeps the rest of the entry, and revives an obsolete one", () => {
  const set = (content) => edited(content, (file) => setTranslation(file, { source: "ab" }, "new\n"));
  expect(set('#ask\r\n#, fuzzy, x\r\n#| msgid "a"\r\nmsgid "a"\r\n"b"\r\nmsgstr "old"\r\n')).toBe(
    '#ask\r\n#, x\r\nmsgid "a"\r\n"b"\r\nmsgstr "new"\r\n',
  );
  expect(set('#~ msgid "ab"\n#~ msgstr "old"')).toBe('msgid "ab"\nmsgstr "new"');
  expect(set("")).toBe('msgid "ab"\nmsgstr "new"\n');
});

test("what is written reads back, here and in gettext-parser, and so does what gettext-parser writes", () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab "\\\n\tä#~|', "😀", "msgid", "long words ".repeat(4)) })
    .map((each) => `<${each}>`);
  const property = fc.property(text, text, text, (context, source, translation) => {
    const ours = edited(header(), (file) => setTranslation(file, { context, source }, translation));
    const parsed = oracle.parse(ours);
    expect(parsed.translations[context][source].msgstr).toEqual([translation]);
    for (const content of [ours, oracle.compile(parsed).toString()]) {
      expect(read(content).file.byKey.get(entryKey(context, source)).translation).toBe(translation);
      const toggle = (before, isObsolete) =>
        edited(before, (file) => changeEntry(file, file.entries[0], { isObsolete }));
      expect(toggle(toggle(content, true), false)).toBe(content);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
