// A small game with languages, and ways to run the translators' commands on it in this process.

import { updateTranslations } from "../../src/edit/translations/update.js";
import { Disk } from "../../src/files/disk.js";
import { Recorder } from "../../src/files/recorder.js";
import { commentsOf } from "../../src/locale/po/entries.js";
import { headerText } from "../../src/locale/po/header.js";
import { readPoFile } from "../../src/locale/po/read.js";
import { TestProject } from "../support/project.js";
import { integer, list, map, object, string } from "../support/schemas.js";

export const text = { ...string, "x-translate": true };
export const FIELDS = {
  name: { ...text, description: "Shown over its head." },
  taunt: text,
  lines: list(text),
  greetings: { ...map(text), propertyNames: { "x-ref": "Unit" } },
  hp: integer,
};

export const po = (...entries) => `${headerText("de")}\n${entries.join("\n\n")}\n`;

export function entry(context, source, translation) {
  const lines = [context && `msgctxt "${context}"`, `msgid ${JSON.stringify(source)}`];
  return [...lines.filter(Boolean), `msgstr ${JSON.stringify(translation)}`].join("\n");
}

export class TranslatedGame extends TestProject {
  constructor(files, others = ["de"]) {
    super({
      "bake.json": {
        types: { Unit: { schema: "unit.json", sources: ["units/**/*.*"] } },
        scripts: { sources: ["s/**/*.zephyr"] },
        languages: { source: "en", others },
      },
      "unit.json": object(FIELDS),
      ...files,
    });
  }

  /** Returns the paths of the files that changed. */
  async apply(...commands) {
    return (await (await this.workspace()).apply(commands)).map(({ file }) => file);
  }

  update() {
    return this.apply(updateTranslations);
  }

  /** Describes each entry of a file as `context|source|translation`, with its state after that. */
  entries(path = "locale/de.po") {
    const file = readPoFile(path, new Recorder(new Disk(this.dir)), () => {});
    return file.entries.map((each) => {
      const { previous } = commentsOf(file, each);
      const states = [each.isObsolete && "obsolete", each.isFuzzy && "fuzzy", previous && `was ${previous}`];
      return [each.context ?? "", each.source, each.translation, ...states.filter(Boolean)].join("|");
    });
  }
}
