import { expect, test } from "vitest";
import { oneType } from "../support/project.js";
import { unit } from "../support/schemas.js";

/** `body` has one character for each byte. */
const declared = (encoding, body) => Buffer.from(`<?xml version="1.0" encoding="${encoding}"?>\n${body}`, "latin1");
const setName = async (project, value) =>
  (await project.workspace()).apply([{ op: "set", id: "T:a", path: ["name"], value }]);

test.each([
  ["ISO-8859-2", "\xb3", "ł"],
  ["ISO-8859-1", "\x96\x80", "–€"],
  ["EUC-KR", "\x8c\x63", "똠"],
  ["Shift_JIS", "\x8c\x95\x83\x5c", "剣ソ"],
  ["GB2312", "\xbd\xa3", "剑"],
])("%s is read and written", async (encoding, bytes, name) => {
  const project = oneType(unit, { "a.xml": declared(encoding, `<u name="${bytes}"/>`) });
  expect(await project.baked()).toEqual({ a: { name } });
  await setName(project, name.repeat(2));
  expect(project.snapshot("t")["a.xml"]).toBe(declared(encoding, `<u name="${bytes}${bytes}"/>`).toString("latin1"));
});

test("ISO-2022-JP is read", async () => {
  const project = oneType(unit, { "a.xml": declared("ISO-2022-JP", '<u name="\x1b$B7u\x1b(B"/>') });
  expect(await project.baked()).toEqual({ a: { name: "剣" } });
});

test("a byte that the declared code page lacks is an error at its position", async () => {
  const project = oneType(unit, { "a.xml": declared("Shift_JIS", '<u name="a\x81"/>') });
  expect(await project.faults()).toEqual(["t/a.xml:2:11 encoding"]);
});

test("an edit writes no ? for a letter that the code page lacks", async () => {
  const project = oneType(unit, { "a.xml": declared("Shift_JIS", '<u name="a"/>') });
  await expect(setName(project, "a똠")).rejects.toThrow('cannot write "똠"');
});

test("an edit keeps the bytes of other lines, though the code page has another spelling for them", async () => {
  const text = (name) => declared("Shift_JIS", `<!-- \xee\xe0 \x87\x9a -->\n<u name="${name}"/>`);
  const project = oneType(unit, { "a.xml": text("a") });
  await setName(project, "b");
  expect(project.snapshot("t")["a.xml"]).toBe(text("b").toString("latin1"));
});
