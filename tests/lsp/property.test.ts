// Whatever is typed, no request fails, and the diagnostics are those of `bake check` on the same text.
import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LSPErrorCodes } from "vscode-languageserver";
import { Failure } from "../../src/diagnostics/failure.js";
import { editing } from "../support/editor.js";
import { inferred } from "../support/infer.js";
import { filesBelow, PACKAGE, sample, TestProject } from "../support/project.js";
import { chooser } from "../support/random-text.js";
import { seeded } from "../support/random-types.js";
import { TOOLS, testWith } from "../support/tools.js";

const METHODS = ["completion", "hover", "signatureHelp", "definition", "references", "prepareRename", "rename"]
  .concat("documentSymbol", "inlayHint", "codeAction")
  .map((name) => `textDocument/${name}`)
  .concat("gamebake/assetAt", "workspace/symbol");
const KEYS = [..."\"'<>/=[]{}(),.:;#$*&!- \t\nx7é😀", "\r\n", "$extends", "<!--", "<<<<<<< HEAD\n"];

/** Makes every request at the end of a text's first part. A rename may be refused, and nothing else may fail. */
async function askAll(editor, file, offset) {
  const document = editor.documents.get(file);
  const position = document.positionAt(offset);
  const params = {
    textDocument: { uri: document.uri },
    position,
    range: { start: document.positionAt(offset - 200), end: position },
    context: { includeDeclaration: true, diagnostics: [] },
    newName: "renamed",
    query: document.getText().slice(offset - 3, offset),
  };
  const unlessRefused = (method) => (cause) =>
    method.endsWith("/rename") && cause.code === LSPErrorCodes.RequestFailed ? null : Promise.reject(cause);
  const asked = METHODS.map((method) => editor.connection.sendRequest(method, params).catch(unlessRefused(method)));
  const answers = await Promise.all(asked);
  expect(editor.errors, `${file} at ${offset}`).toEqual([]);
  return answers.filter((answer) => answer && (answer.items ?? answer).length !== 0).length;
}

/** `copy` has the editor's texts on disk. */
async function expectSameDiagnostics(editor, copy) {
  const { diagnostics } = await copy.build({ checkOnly: true }).catch((cause) => {
    if (cause instanceof Failure) return cause;
    throw cause;
  });
  const checked = diagnostics.map(({ file, line, column, endLine, endColumn, severity, code, message, notes }) => {
    const lines = [message, ...notes.filter((note) => !note.file).map((note) => note.message)];
    const related = notes.flatMap((note) =>
      note.file ? `${note.file}:${note.line}:${note.column} ${note.message}` : [],
    );
    return `${file}:${line}:${column}-${endLine}:${endColumn} ${severity} ${code} ${lines.join("\n")} ${related}`;
  });
  const published = [...(await editor.diagnostics())].flatMap(([uri, all]) =>
    all.map(({ range, severity, code, message, relatedInformation }) => {
      const related = relatedInformation.map((each) => `${editor.placeOf(each.location)} ${each.message}`);
      const place = `${editor.placeOf({ uri, range })}-${range.end.line + 1}:${range.end.character + 1}`;
      return `${place} ${severity === 1 ? "error" : "warning"} ${code} ${message} ${related}`;
    }),
  );
  expect(published.sort()).toEqual(checked.sort());
  return checked.length;
}

/** Takes `rounds` files in turn: cuts each short and asks everything there, and then types in it at random. */
async function torment(project, rounds) {
  const files = filesBelow(project.dir).filter((file) => /\.(ini|xml|json|yml|csv|txt|zephyr|lock)$/.test(file));
  const textOf = (file) => project.read(file).replace(/^\ufeff/, "");
  let [answered, reported] = [0, 0];
  const property = fc.asyncProperty(chooser, async (choose) => {
    const [editor, copy] = [await editing(project), new TestProject().copy(project.dir, ".")];
    for (let round = 0; round < rounds; round += 1) {
      const file = files[choose(files.length)];
      const cut = choose(textOf(file).length + 1);
      answered += await askAll(editor.type(file, textOf(file).slice(0, cut)), file, cut);
      editor.type(file, textOf(file));
      let at = cut;
      for (let keys = choose(4); keys >= 0; keys -= 1) {
        const text = editor.textOf(file);
        const typed = choose(3) === 0 ? "" : KEYS[choose(KEYS.length)];
        // An editor cannot put its cursor inside a line end or a surrogate pair.
        const whole = (offset) => offset - Number(/\r\n|[\ud800-\udbff]./s.test(text.slice(offset - 1, offset + 1)));
        const [start, end] = [whole(at), whole(Math.min(text.length, at + (typed ? 0 : 1 + choose(6))))];
        editor.splice(file, start, end, typed);
        at = start + typed.length;
        // Some keystrokes are checked one by one, and others together.
        if (choose(2) === 0) await editor.diagnostics();
      }
      answered += await askAll(editor, file, at);
      reported += await expectSameDiagnostics(editor, copy.write({ [file]: editor.textOf(file) }));
      // A broken bake.json or lock would hide all later errors.
      if (!file.startsWith("bake.") && choose(3) === 0) continue;
      editor.closeFile(file);
      copy.write({ [file]: fs.readFileSync(project.path(file)) });
    }
    await expectSameDiagnostics(editor, copy);
  });
  await fc.assert(property, { ...seeded(1), endOnFailure: true });
  expect(Math.min(answered, reported * 4)).toBeGreaterThan(rounds / 2);
}

test("in the sample", () => torment(sample(), 20));

/** A few files of a real game, under schemas that are inferred from them. */
async function corpus(folder, files, types) {
  const named = Object.entries(types).map(([type, source]) => [type, { schema: `${type}.json`, sources: [source] }]);
  const project = new TestProject({ "bake.json": { types: Object.fromEntries(named) } });
  for (const file of files) project.write({ [file]: fs.readFileSync(join(TOOLS.corpora, folder, file)) });
  return project.write(Object.fromEntries((await inferred(project)).texts));
}

const CORPORA = {
  "Warzone 2100's INI": () =>
    corpus("warzone-ini/mp", ["stats/sensor.ini", "stats/propulsion.ini", "stats/repair.ini"], {
      Part: { files: "stats/*", records: "/*" },
    }),
  "MedPod's XML": () =>
    corpus(
      "medpod/Common/Defs",
      ["ThingDefs_Buildings/Buildings_Furniture_MedPod.xml", "ThingDefs_Items/Items_Exotic.xml"],
      { Thing: { files: "*/*.xml", records: "/ThingDef", key: "defName", alias: "Name", abstract: "Abstract" } },
    ),
  "Unciv's JSON": () =>
    corpus("unciv-base/jsons", ["Test/Ruins.json", "Test/Speeds.json", "Test/VictoryTypes.json"], {
      Rule: { files: "Test/*", records: "/*", key: "name", json: { lenient: true } },
    }),
  "Starsector's CSV": () =>
    corpus("starsector-svc/data", ["campaign/special_items.csv", "hulls/wing_data.csv"], {
      Item: { files: "campaign/*", key: "id" },
      Wing: { files: "hulls/*", key: "id" },
    }),
  "Space Station 14's YAML": () => {
    const tools = "Resources/Prototypes/Entities/Objects/Tools";
    return new TestProject()
      .copy(join(PACKAGE, "examples/ss14"), ".")
      .copy(join(TOOLS.corpora, "ss14-yaml", tools), tools);
  },
};

for (const [name, open] of Object.entries(CORPORA))
  testWith(["corpora"], `in ${name}`, async () => torment(await open(), 5));
