// Tests the studio's queries about texts and its edits of translations, as a page sends them to a watcher.
import { expect, onTestFinished, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { extractTexts } from "../../src/locale/extract.js";
import { reviewLanguage } from "../../src/locale/review.js";
import { remoteProvider } from "../../src/rpc/remote.js";
import { connectToWatcher } from "../../src/server/connect-to-watcher.js";
import { PoIndex } from "../../src/server/studio/texts/po-index.js";
import { StudioTexts } from "../../src/server/studio/texts/queries.js";
import { poText, TEXT, translated } from "../support/languages.js";
import { linked, soon, watching } from "../support/live.js";
import { oneType } from "../support/project.js";
import { list, object, string } from "../support/schemas.js";
import { translatedGame } from "../support/translated.js";

const FIELDS = { name: TEXT, code: string, cries: list(object({ text: { ...TEXT, maxLength: 12 } })) };
const ALL = { search: "", view: "", offset: 0, count: 1000 };

async function studioOf(project) {
  const watch = await watching(project);
  const { peer, close } = await connectToWatcher(project.dir, undefined);
  onTestFinished(close);
  const ask = (name, query) => peer.request("ask", { name, query });
  let views = 0;
  return {
    watch,
    ask,
    sources: remoteProvider(peer, "sources"),
    summary: () => peer.request("summary"),
    listed: async (filter) =>
      (await ask("texts", { ...ALL, view: String(views++), ...filter })).items.map(({ source }) => source),
    translate: (context, source, translation, more = {}) =>
      peer.request("translate", { context, source, translation, language: "de", expected: "", ...more }),
  };
}

test("a field has the translations of the record that typed its text", async () => {
  const { ask } = await studioOf(
    translated(FIELDS, {
      "t/base.json": { $abstract: true, name: "Beast" },
      "t/young.json": { $abstract: true, $extends: "base" },
      "t/wolf.json": { $extends: "young", code: "Beast", cries: [{ text: "Howl" }, { text: "Grr" }] },
      "locale/de.po": poText(["Beast", "Tier", "T:base/name"], ["Grr", "Knurr", "T:wolf/cries/text", "fuzzy"]),
    }),
  );
  const field = (id, path, source) => ask("fieldText", { id, path, source });
  for (const id of ["T:wolf", "T:young", "T:base"])
    expect(await field(id, ["name"], "Beast")).toEqual({
      ...{ context: "T:base/name", source: "Beast", id: "T:base", pointer: "/name" },
      translations: [{ language: "de", status: "done", translation: "Tier" }],
    });
  expect(await field("T:wolf", ["cries", 1, "text"], "Grr")).toMatchObject({
    pointer: "/cries/1/text",
    translations: [{ status: "stale", translation: "Knurr" }],
  });
  expect(await field("T:wolf", ["code"], "Beast")).toBeUndefined();
});

test("an edit splices one entry or makes the file, reaches a game, and is undone byte for byte", async () => {
  const german = '\ufeff# Mine\r\nmsgid ""\r\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\r\n\r\n';
  const fox = 'msgctxt "Unit:fox/name"\r\nmsgid "Fox"\r\n';
  const project = translatedGame({
    "locale/de.po": `${german}# Hm\r\n#, fuzzy\r\n#| msgid "Cub"\r\n${fox}msgstr ""\r\n"Welpe"\r\n`,
  }).remove("locale/ru.po");
  const before = project.snapshot("locale");
  const { watch, ask, translate, sources } = await studioOf(project);
  const { content, next } = await linked(project, watch.addresses.live, { language: "de" });
  const { translations } = await ask("fieldText", { id: "Unit:fox", path: ["name"], source: "Fox" });
  expect(translations[0]).toEqual({ language: "de", status: "stale", translation: "Welpe", former: "Cub" });
  expect(await translate("Unit:fox/name", "Fox", 'Der "Fuchs"', { expected: "Welpe" })).toMatchObject({ ok: true });
  expect(project.read("locale/de.po")).toBe(`${german}# Hm\r\n${fox}msgstr "Der \\"Fuchs\\""\r\n`);
  await next();
  expect(content.get("Unit", "fox").name).toBe('Der "Fuchs"');
  await translate("Script:main", "Hello, {who}!", "Привет, {who}!", { language: "ru" });
  expect(project.read("locale/ru.po")).toMatch(/Language: ru.*#: s\/main.zephyr:1\nmsgctxt "Script:main".*Привет/s);
  await sources.undo();
  await sources.undo();
  expect(project.snapshot("locale")).toEqual(before);
});

test("a failed check, a changed translation and a changed text are refused, and other changes are kept", async () => {
  const project = translated(FIELDS, { "t/a.json": { name: "Hi {who}", cries: [{ text: "Yip" }] } });
  const { ask, translate } = await studioOf(project);
  const draft = { context: "T:a/cries/text", source: "Yip", language: "de", translation: "Ein langes Jaulen" };
  expect(await ask("translationProblem", draft)).toBe("it has 17 characters, and the field's maxLength is 12");
  expect((await translate("T:a/name", "Hi {who}", "Hallo {wer}")).reason).toContain("{wer}");
  expect((await translate("T:a/name", "Hello", "Hallo")).reason).toBe('T:a/name no longer has the text "Hello"');
  expect(project.has("locale")).toBe(false);
  const theirs = poText(["Yip", "Wau", "T:a/cries/text"]);
  project.write({ "locale/de.po": theirs });
  expect((await translate("T:a/cries/text", "Yip", "Wuff")).reason).toContain("has just been changed");
  expect(project.read("locale/de.po")).toBe(theirs);
  await translate("T:a/name", "Hi {who}", "Hallo {who}");
  expect(project.read("locale/de.po")).toMatch(/"Wau".*"Hallo {who}"/s);
});

test("an entry without a context is changed only for its one text, or if that is asked for", async () => {
  const project = translated(FIELDS, {
    "t/a.json": { name: "Open" },
    "t/b.json": { name: "Shut", cries: [{ text: "Open" }] },
    "locale/de.po": poText(["Open", "Offen"], ["Shut", "Zu"]),
  });
  const { ask, translate } = await studioOf(project);
  const german = async () => (await ask("texts", ALL)).items.map(({ translations: [cell] }) => cell.translation);
  const forAll = { expected: "Offen", isForAll: true };
  await translate("T:b/name", "Shut", "Dicht", { expected: "Zu" });
  expect((await translate("T:a/name", "Open", "", { expected: "Offen" })).reason).toContain("other texts share");
  expect((await translate("T:a/name", "Open", "Sehr weit offen", forAll)).reason).toContain("in T:b/cries/text");
  await translate("T:a/name", "Open", "Auf", forAll);
  expect(project.read("locale/de.po")).not.toContain("msgctxt");
  expect(await german()).toEqual(["Auf", "Dicht", "Auf"]);
  await translate("T:a/name", "Open", "Öffnen", { expected: "Auf" });
  expect(await german()).toEqual(["Öffnen", "Dicht", "Auf"]);
});

test("a translation of an earlier wording goes to the most alike text, and is confirmed or edited in its entry", async () => {
  const project = translated(FIELDS, {
    "t/a.json": { name: "Grey wolf", cries: [{ text: "New" }, { text: "Growl!" }, { text: "Yip yip!" }] },
    "locale/de.po": poText(
      ["Wolf", "Der Wolf", "T:a/name"],
      ["Yip yip", "Wau wau", "T:a/cries/text"],
      ["Growl", "Knurr", "T:a/cries/text"],
    ),
  });
  const { ask, translate } = await studioOf(project);
  const german = async () =>
    (await ask("texts", ALL)).items.map(({ translations: [cell] }) => `${cell.status} ${cell.translation}`);
  expect(await german()).toEqual(["stale Der Wolf", "missing ", "stale Knurr", "stale Wau wau"]);
  await translate("T:a/name", "Grey wolf", "Der Wolf", { expected: "Der Wolf" });
  await translate("T:a/cries/text", "Growl!", "Knurr!", { expected: "Knurr" });
  expect(project.read("locale/de.po")).not.toMatch(/"Wolf"|"Growl"/);
  expect(await german()).toEqual(["done Der Wolf", "missing ", "done Knurr!", "stale Wau wau"]);
  await translate("T:a/cries/text", "New", "Neu");
  expect(await german()).toEqual(["done Der Wolf", "done Neu", "done Knurr!", "stale Wau wau"]);
});

test("the table is filtered, an edited row keeps its place, and PO files' faults are problems", async () => {
  const project = translatedGame({ "locale/ru.po": poText(["Fox", "Лиса {x}"], ["Den", "Нора", undefined, "fuzzy"]) });
  const { ask, listed, translate, summary } = await studioOf(project);
  expect(await listed({ status: "stale" })).toEqual(["Den", "Fox"]);
  expect(await listed({ status: "warning" })).toEqual(["Fox"]);
  expect(await listed({ status: "done", language: "pt-BR" })).toEqual(["Den"]);
  expect(await listed({ search: "unit: ЛИСА" })).toEqual(["Fox"]);
  expect(await listed({ offset: 1, count: 1 })).toEqual(["Hello, {who}!"]);
  const [warning] = (await summary()).diagnostics;
  expect(warning).toMatchObject({ file: "locale/ru.po", line: 2, code: "bad-translation" });
  expect((await ask("excerpt", { file: warning.file, line: 2, column: 1 })).marked).toBe('msgstr "Лиса {x}"');
  const page = () => ask("texts", { ...ALL, status: "stale", language: "ru" });
  expect((await page()).counts).toEqual({ done: 0, stale: 2, missing: 5, warning: 1 });
  await translate("Unit:fox/name", "Fox", "Лиса", { language: "ru", expected: "Лиса {x}" });
  expect(await page()).toMatchObject({ total: 2, counts: { done: 1, stale: 1, warning: 0 } });
  expect(await listed({ status: "stale" })).toEqual(["Den"]);
  project.write({ "locale/ru.po": "msgid" });
  await soon(async () => (await summary()).diagnostics.map(({ code }) => code)).toEqual(["syntax"]);
  expect((await page()).items[0].translations[1].problem).toBe("locale/ru.po cannot be read");
});

test("a project without languages has none in its summary", async () => {
  const { summary } = await studioOf(oneType(object({ name: TEXT })));
  expect(await summary()).toMatchObject({ types: [{ name: "T" }] });
  expect((await summary()).languages).toBeUndefined();
});

test("after any edits of sources and PO files, the table agrees with a fresh review", async () => {
  let seed = 7;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const [keys, words] = [[..."abcd"], ["Ant", "Bee {n}", "Cat", "Dog"]];
  const contexts = [undefined, ...keys.flatMap((key) => [`T:${key}/name`, `T:${key}/cries/text`])];
  const project = translated(FIELDS, { "t/base.json": { name: "Ant" }, "t/a.json": {} });
  const workspace = await project.workspace();
  const { queries } = new StudioTexts(workspace.project);
  const entries = [];
  for (let step = 0; step < 160; step += 1) {
    const cries = [{ text: pick(words) }, { text: pick(words) }];
    const record = pick([{ $extends: "base" }, { name: pick(words), cries }, undefined]);
    const entry = [
      pick(words),
      pick(["Eins", "Zwei {n}", "Sehr viel zu lang", ""]),
      pick(contexts),
      pick(["", "", "fuzzy"]),
    ];
    const file = `t/${pick(keys)}.json`;
    if (step % 8 === 3 && entries.length > 0) pick(entries)[3] = pick(["", "fuzzy"]);
    else if (step % 2) entries.splice(pick([0, 1, 5, 99]), pick([0, 0, 1]), entry);
    else if (step % 10 === 0) project.write({ "t/base.json": { name: pick(words) } });
    else if (record) project.write({ [file]: record });
    else project.remove(file);
    const header = step < 60 ? [] : [["", `PO-Revision-Date: ${pick(["a", "a", "later"])}\n`]];
    project.write({ "locale/de.po": poText(...header, ...entries) });
    await workspace.reload();
    const { texts } = reviewLanguage(workspace.project, "de", extractTexts(workspace.project));
    for (const status of ["done", "stale", "missing"]) {
      const { items, counts } = queries.texts({ ...ALL, status, view: String(step) });
      expect(counts[status]).toBe(items.length);
      expect(items.map((row) => `${row.context} ${row.source} ${row.translations[0].translation}`).sort()).toEqual(
        texts
          .filter((review) => review.status === status)
          .map(({ text, entry: own }) => `${text.context} ${text.source} ${own?.translation ?? ""}`)
          .sort(),
      );
    }
  }
});

test("only the changed part of a PO file is parsed again, even if its header has a new date", () => {
  const textOf = (date, fifth) => {
    const entries = Array.from({ length: 9 }, (_, i) => [`Text ${i}`, i === 5 ? fifth : "Alt"]);
    return new SourceText("de.po", poText(["", `PO-Revision-Date: ${date}\n`], ...entries));
  };
  const { index, names } = PoIndex.of(textOf("now", "Alt")).withText(textOf("later", "Ganz neu"));
  expect([...new Set(names)]).toEqual(["Text 5", "Text 6"]);
  const { entries } = index.partFor([0, 5, 8].map((i) => ({ context: "T:a/name", source: `Text ${i}` })));
  expect(entries.map(({ translation }) => translation)).toEqual(["Alt", "Ganz neu", "Alt"]);
});
