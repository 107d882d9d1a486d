// Projects with languages, and what their builds store for each.
import fs from "node:fs";
import { splitPack } from "../../src/bake/pack/pack-file.js";
import { FlatBufferReader } from "../../src/runtime/format/reader.js";
import { TestProject } from "./project.js";

export const TEXT = { type: "string", "x-translate": true };
export const MESSAGE = { type: "string", "x-translate": "icu" };

/** Returns a PO file. An entry is its source, its translation, and perhaps its context and its flags. */
export function poText(...entries) {
  const lines = entries.map(([source, translation, context, flags]) =>
    [
      flags && `#, ${flags}`,
      context && `msgctxt ${JSON.stringify(context)}`,
      `msgid ${JSON.stringify(source)}`,
      `msgstr ${JSON.stringify(translation)}`,
    ].filter((line) => line),
  );
  return lines.map((entry) => `${entry.join("\n")}\n`).join("\n");
}

/** A project with one type, T, that has these fields and is translated into German. `options` go into bake.json. */
export function translated(properties, files = {}, options = {}) {
  return new TestProject({
    "bake.json": {
      types: { T: { schema: "t.json", sources: ["t/*"] } },
      languages: { source: "en", others: ["de"] },
      ...options,
    },
    "t.json": { type: "object", properties },
    ...files,
  });
}

/** Returns what a language's packs hold, as the translation by `Type:key` and place. */
export function storedTranslations(project, language, out = "build") {
  const { languages } = JSON.parse(project.read(`${out}/manifest.json`));
  const found = {};
  for (const { file, type } of languages.others.find(({ tag }) => tag === language).packs) {
    for (const [key, blob] of splitPack(fs.readFileSync(project.path(`${out}/${file}`)))) {
      const strings = stringsOf(blob);
      if (strings.length === 0) found[`${type}:${key}`] = null;
      for (let i = 0; i < strings.length; i += 2) found[`${type}:${key} ${strings[i]}`] = strings[i + 1];
    }
  }
  return found;
}

function stringsOf(blob) {
  const reader = new FlatBufferReader(blob);
  const at = reader.slot(reader.follow(0), 1);
  const vector = at && reader.follow(at);
  return Array.from({ length: at && reader.view.getUint32(vector, true) }, (_, i) => {
    const string = reader.follow(vector + 4 + 4 * i);
    return Buffer.from(blob.subarray(string + 4, string + 4 + reader.view.getUint32(string, true))).toString();
  });
}
