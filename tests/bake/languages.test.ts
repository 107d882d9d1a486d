// Deriving each language's packs: what they hold, what is reported, and how little is redone after a change.
import { expect, test, vi } from "vitest";
import { clean } from "../../src/bake/clean.js";
import { translateRun } from "../../src/bake/derive/languages/translate-run.js";
import { extractTexts } from "../../src/locale/extract.js";
import { readPoFile } from "../../src/locale/po/read.js";
import { reviewLanguage } from "../../src/locale/review.js";
import { MESSAGE, poText, storedTranslations, TEXT, translated } from "../support/languages.js";

// Test files share their modules, and one that an earlier file loaded would not call the spies.
vi.hoisted(() => vi.resetModules());
vi.mock("../../src/locale/po/read.js", { spy: true });
vi.mock("../../src/bake/derive/languages/translate-run.js", { spy: true });

const FIELDS = { name: { ...TEXT, maxLength: 12 }, say: MESSAGE, hp: { type: "integer" } };
const languages = { source: "en", others: ["de", "pt", "pt-BR"] };
const UNITS = {
  "t/wolf.ini": "name = Wolf\nsay = Run, {player}!\n",
  "t/pup.ini": "$extends = wolf\nname = Pup\n",
  "t/cub.ini": "$extends = wolf\nname = Pup\n",
};

test("a context wins, an entry without one serves the rest, and pt-BR falls back to pt", async () => {
  const project = translated(
    FIELDS,
    {
      ...UNITS,
      "locale/pt.po": poText(["Pup", "Cachorro"], ["Pup", "Cria", "T:cub/name"], ["Wolf", "Lobo"]),
      "locale/pt-BR.po": poText(
        ["Pup", "Filhote"],
        ["Pup", "", "T:pup/name"],
        ["Wolf", "{broken}", "T:wolf/name", "fuzzy"],
        ["Run, {player}!", "Corre, {player}!", "T:wolf/say"],
      ),
    },
    { languages },
  );
  expect(await project.faults()).toEqual([]);
  expect(storedTranslations(project, "de")).toEqual({ ":untranslated:Run, {player}!": null });
  expect(storedTranslations(project, "pt")).toMatchObject({ "T:cub /name": "Cria", "T:pup /name": "Cachorro" });
  expect(storedTranslations(project, "pt-BR")).toEqual({
    "T:cub /name": "Filhote",
    "T:pup /name": "Filhote",
    "T:wolf /name": "Lobo",
    ...Object.fromEntries(["cub", "pup", "wolf"].map((key) => [`T:${key} /say`, "Corre, {player}!"])),
  });
  clean(project.dir);
  expect(project.has("build") || project.has(".bake")).toBe(false);
});

test("a refused entry is one warning at its msgstr, in a build, a check and a review", async () => {
  const project = translated(
    FIELDS,
    {
      ...UNITS,
      "t/fox.ini": "name = Fox\n",
      "t/elk.ini": "name = Elk\n",
      "locale/pt.po": poText(
        ["Run, {player}!", "Corre, {jogador}!", "T:wolf/say"],
        ["Pup", "Cachorrinho pequeno"],
        ["Wolf", "Lobo"],
        ["Old fox", "Raposa", "T:fox/name"],
      ),
    },
    { languages },
  );
  const warnings = ["locale/pt.po:3:1 bad-translation!", "locale/pt.po:6:1 bad-translation!"];
  expect(await project.faults({ checkOnly: true })).toEqual(warnings);
  const { diagnostics } = await project.build();
  expect(storedTranslations(project, "pt-BR")).toEqual({
    "T:wolf /name": "Lobo",
    ":untranslated:Run, {player}!": null,
  });
  const loaded = (await project.workspace()).project;
  const review = reviewLanguage(loaded, "pt", extractTexts(loaded));
  expect(review.diagnostics).toEqual(diagnostics);
  expect(Object.fromEntries(review.texts.map(({ text, status }) => [text.context, status]))).toEqual({
    "T:cub/name": "stale",
    "T:elk/name": "missing",
    "T:fox/name": "stale",
    "T:pup/name": "stale",
    "T:wolf/name": "done",
    "T:wolf/say": "stale",
  });
});

test("an unreadable PO file is an error, and one under gettext's name a warning", async () => {
  const files = { ...UNITS, "locale/de.po": 'msgid "Wolf\n', "locale/pt_BR.po": "" };
  const project = translated(FIELDS, files, { languages });
  expect(await project.faults()).toEqual(["locale/de.po:1:7 syntax", "locale/pt_BR.po:1:1 bad-translation!"]);
  expect(await project.remove("locale").faults()).toEqual([]);
});

test("PO files are checked while the sources have errors, and a broken message is not blamed on them", async () => {
  const german = poText(["Wolf", "{wer}"], ["Run, {player", "Lauf, {player}"]);
  const files = { "t/wolf.ini": "name = Wolf\nsay = Run, {player\n", "locale/de.po": german, "locale/pt.po": "msgid" };
  const project = translated(FIELDS, files, { languages });
  const found = (await project.build()).diagnostics.map(({ file, code }) => `${file} ${code}`);
  expect(found.sort()).toEqual(["locale/de.po bad-translation", "locale/pt.po syntax", "t/wolf.ini bad-message"]);
});

test("a target gets its languages, for the packages, fields and assets that it ships", async () => {
  const project = translated(
    { name: TEXT, secret: { ...TEXT, "x-targets": ["server"] } },
    {
      "t/a.ini": "name = A\nsecret = S\n",
      "t/b.ini": "name = B\n",
      "t/dlc.ini": "name = C\n",
      "locale/de.po": "broken",
      "locale/pt.po": poText(...["A", "B", "C", "S"].map((source) => [source, source.toLowerCase()])),
    },
    {
      languages: { ...languages, pseudo: true },
      packages: { dlc: { files: "t/dlc.ini" } },
      targets: { server: {}, client: { languages: ["pt-BR", "en-XA"], release: { roots: ["T:a", "T:dlc"] } } },
    },
  );
  expect(await project.faults({ target: "client", depfile: project.path("deps.d") })).toEqual([]);
  const { others } = JSON.parse(project.read("build-client/manifest.json")).languages;
  expect(others.map(({ tag, packs }) => `${tag} ${packs.map((pack) => pack.package)}`)).toEqual([
    "pt-BR dlc,main",
    "en-XA dlc,main",
  ]);
  expect(storedTranslations(project, "pt-BR", "build-client")).toEqual({ "T:a /name": "a", "T:dlc /name": "c" });
  expect(storedTranslations(project, "en-XA", "build-client")).toMatchObject({ "T:a /name": "«ÅÅ»" });
  expect(project.read("deps.d")).toContain("locale/pt.po");
});

test("without languages, marks are not checked and change no pack", async () => {
  const [marked, plain] = [MESSAGE, { type: "string" }].map((name) =>
    translated({ name }, { "t/a.ini": "name = {\n" }, { languages: undefined }),
  );
  await Promise.all([marked.build(), plain.build()]);
  expect({ ...marked.manifest(), model: null }).toEqual({ ...plain.manifest(), model: null });
});

test("a later build parses only a saved PO file, and redoes only the runs and languages that a change affects", async () => {
  const rows = Array.from({ length: 6000 }, (_, i) => `u${i},Unit ${i}`).join("\n");
  const po = (wolf) => poText(["Wolf", wolf], ["Warg", "Wargo"], ["Unit 7", "Sete"]);
  const project = translated(
    { ...FIELDS, id: { type: "string" } },
    {
      "t/wolf.ini": "name = Wolf\n",
      "t/rows.csv": `id,name\n${rows}`,
      "locale/de.po": po("A"),
      "locale/pt.po": po("B"),
    },
    { languages, types: { T: { schema: "t.json", sources: ["t/*.ini", { files: "t/*.csv", key: "id" }] } } },
  );
  const workAfter = async (files) => {
    vi.clearAllMocks();
    expect(await project.write(files).faults()).toEqual([]);
    return { parsed: readPoFile.mock.calls.map(([file]) => file), runs: translateRun.mock.calls.length };
  };
  const runs = (await workAfter({})).runs / 3;
  expect(runs).toBeGreaterThan(1);
  expect(await workAfter({ "t/wolf.ini": "name = Wolf\nhp = 3\n" })).toEqual({ parsed: [], runs: 0 });
  expect(await workAfter({ "t/wolf.ini": "name = Warg\n" })).toEqual({ parsed: [], runs: 3 });
  expect(storedTranslations(project, "pt-BR")).toEqual({ "T:u7 /name": "Sete", "T:wolf /name": "Wargo" });
  expect(await workAfter({ "locale/de.po": po("C") })).toEqual({ parsed: ["locale/de.po"], runs });
  expect(await workAfter({ "locale/pt.po": po("D") })).toEqual({ parsed: ["locale/pt.po"], runs: 2 * runs });

  const damaged = Buffer.from(project.snapshot(".bake")["translations/de"].replace("WolfC", "WolfX"), "latin1");
  const work = await workAfter({ ".bake/translations/de": damaged, "t/wolf.ini": "name = Wolf\n" });
  expect(work.parsed).toEqual(["locale/de.po"]);
  project.remove(`build/${project.manifest().languages.others[0].packs[0].file}`);
  expect(await workAfter({})).toEqual({ parsed: [], runs: 1 });
  expect(storedTranslations(project, "de")).toEqual({ "T:u7 /name": "Sete", "T:wolf /name": "C" });
});
