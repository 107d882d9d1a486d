// These are the commands on quests and their states. Quests are stored only as script text, so each command is a set of
// text edits to scripts.
import { posix } from "node:path";
import { isError } from "../diagnostics/diagnostic.js";
import { digestOf } from "../files/digest.js";
import { inFolder } from "../files/file-system.js";
import { Recorder } from "../files/recorder.js";
import { outlineFileOf, outlineReaderOf } from "../repo/scripts/outlines.js";
import type { Scripts } from "../repo/scripts/scripts.js";
import { readText } from "../repo/sources/read-source.js";
import { keyOfPath } from "../repo/sources/record-keys.js";
import { sectorOf } from "../runtime/format/bytecode/bytecode.js";
import { linksOf } from "../script/outline/conditions.js";
import { splicesFor } from "../script/outline/edit.js";
import type { Splice } from "../script/outline/layout.js";
import { type OutlineEdit, OutlineEditError, type OutlineSubject, type QuestCommand } from "../script/outline/model.js";
import { checkedName } from "../script/outline/names.js";
import type { OutlineReader } from "../script/outline/outline.js";
import { refuseCode } from "../script/outline/states.js";
import type { QuestNode, ScriptFile } from "../script/syntax/tree.js";
import { EditError } from "./edit-error.js";
import { moveSource } from "./project-file.js";
import { type QuestUse, usesOfQuest } from "./quest-uses.js";
import type { Transaction } from "./transaction.js";
import type { EditFunction } from "./workspace.js";

const MOST_USES_SHOWN = 5;

export function questEdit(command: QuestCommand): EditFunction {
  return ({ assets: { scripts } }, transaction) => {
    if (!scripts) throw new EditError('bake.json has no "scripts"');
    try {
      new QuestEditor(scripts, transaction).run(command);
    } catch (cause) {
      throw cause instanceof OutlineEditError ? new EditError(cause.message) : cause;
    }
  };
}

class QuestEditor {
  constructor(
    private readonly scripts: Scripts,
    private readonly transaction: Transaction,
  ) {}

  run(command: QuestCommand): void {
    if ("version" in command && command.version !== undefined)
      this.refuseStale("subject" in command ? command.subject : { quest: command.quest }, command.version);
    if (command.op === "addQuest") this.add(command);
    else if (command.op === "removeQuest") this.remove(command.quest);
    else if (command.op === "renameQuest") this.rename(command.quest, command.name);
    else if (command.op === "moveQuest") this.move(command.quest, command.sector);
    else this.edit(command.subject, command);
  }

  private refuseStale(subject: OutlineSubject, version: string): void {
    const { file, text } = this.open(subject).unit.file.source;
    if (version !== digestOf(text)) throw new EditError(`${file} has just been changed; look at it again first`);
  }

  private edit(subject: OutlineSubject, edit: OutlineEdit): void {
    const reader = this.open(subject);
    this.splice(reader.unit.file, splicesFor(reader, edit));
  }

  private add({ name, sector, after, before, expectsLinks }: QuestCommand & { op: "addQuest" }): void {
    for (const quest of expectsLinks ? before : []) {
      const gone = after.find((each) => !linksOf(this.open({ quest })).includes(each));
      if (gone) throw new EditError(`${quest} no longer waits for ${gone}; look at it again first`);
    }
    this.refuseTaken(name);
    const file = this.newFile(sector, name);
    const when =
      after.length > 0 ? [`  When ${after.map((each) => `Finished(${checkedName(each)})`).join(" && ")}`, ""] : [];
    const lines = [
      `Quest ${name} {`,
      ...when,
      "  State Start {",
      "    OnEnter() {",
      "      Finish()",
      "    }",
      "  }",
      "}",
      "",
    ];
    this.transaction.create({ file, text: lines.join("\n") });
    for (const quest of before) {
      this.edit({ quest }, { op: "link", after: name });
      for (const earlier of after) this.unlink(quest, earlier);
    }
  }

  /** Removes a quest. The quests that waited for it then wait for the quests that it waited for. */
  private remove(name: string): void {
    const reader = this.open({ quest: name });
    const uses = this.usesOf(name).filter(({ quest }) => quest !== name);
    const needs = uses.flatMap(({ kind, quest, position }) =>
      kind === "link" ? [] : `${quest ?? "a script"} (${position})`,
    );
    if (needs.length > MOST_USES_SHOWN) needs.splice(MOST_USES_SHOWN, needs.length, "others");
    if (needs.length > 0) throw new EditError(`${name} is needed by ${needs.join(" and ")}; change that first`);
    refuseCode(reader, reader.unit.quest as QuestNode);
    const earlier = linksOf(reader).filter((each) => each !== undefined);
    for (const quest of new Set(uses.flatMap((use) => use.quest ?? []))) {
      for (const after of earlier) this.edit({ quest }, { op: "link", after });
      this.unlink(quest, name);
    }
    this.cut(name);
  }

  private rename(old: string, name: string): void {
    const { unit } = this.open({ quest: old });
    if (name === old) return;
    this.refuseTaken(name);
    const own = { tree: unit.file, word: (unit.quest as QuestNode).name };
    const uses = this.usesOf(old);
    const code = uses.find(({ kind }) => kind === "code");
    if (code)
      throw new EditError(`a programmer's code names ${old}, at ${code.position}, so this is done only in the text`);
    const all = [own, ...uses];
    for (const file of new Set(all.map(({ tree }) => tree.source.file))) {
      const inFile = all.filter(({ tree }) => tree.source.file === file);
      this.splice(
        inFile[0]?.tree as ScriptFile,
        inFile.map(({ word }) => ({ ...word, text: name })),
      );
    }
    const { file } = unit.file.source;
    if (unit.file.members.length === 1 && posix.parse(file).name === stemOf(old))
      this.moveFile(file, this.newFile(this.sectorOfFile(file), name, file));
  }

  private move(name: string, sector: string): void {
    const { unit, layout } = this.open({ quest: name });
    const quest = unit.quest as QuestNode;
    const { file } = unit.file.source;
    if (sector === this.sectorOfFile(file)) return;
    const target = this.newFile(sector, name, file);
    if (unit.file.members.length === 1) {
      this.moveFile(file, target);
      return;
    }
    const text = layout.textOf(layout.linesOf(quest) ?? layout.withComments(quest)) + layout.lineEnd;
    this.transaction.create({ file: target, text });
    this.cut(name);
  }

  private unlink(quest: string, after: string): void {
    while (linksOf(this.open({ quest })).includes(after)) this.edit({ quest }, { op: "unlink", after });
  }

  /** Deletes a quest's declaration, and its file too if nothing else is in it. */
  private cut(name: string): void {
    const { unit, layout } = this.open({ quest: name });
    const removal = layout.removeDeclaration(unit.quest as QuestNode);
    const isAll = (layout.text.slice(0, removal.start) + layout.text.slice(removal.end)).trim() === "";
    if (isAll) this.transaction.delete(unit.file.source.file);
    else this.splice(unit.file, [removal]);
  }

  private usesOf(name: string): QuestUse[] {
    return usesOfQuest(this.scripts, name, (file) => this.parse(file));
  }

  private open(subject: OutlineSubject): OutlineReader {
    const file = outlineFileOf(this.scripts, subject);
    const reader = file === undefined ? undefined : outlineReaderOf(this.scripts, this.parse(file), subject);
    if (reader) return reader;
    throw new EditError(
      "quest" in subject ? `there is no quest ${subject.quest}` : `there is no script ${subject.script}`,
    );
  }

  /** Parses a file with the changes that the transaction has so far. */
  private parse(file: string): ScriptFile {
    const refuse = (diagnostic: Parameters<typeof isError>[0]) => {
      if (isError(diagnostic))
        throw new EditError(`${file} has a syntax error, so it is changed only in the text`, [diagnostic]);
    };
    const source = readText(file, new Recorder(this.transaction), refuse);
    if (!source) throw new EditError(`${file} cannot be read`);
    return this.scripts.options.compiler.parseScript(source, refuse);
  }

  private splice({ source }: ScriptFile, splices: readonly Splice[]): void {
    if (splices.length > 0) this.transaction.edit(source, splices);
  }

  private refuseTaken(name: string): void {
    if (this.scripts.symbols.quest(checkedName(name)) !== undefined)
      throw new EditError(`there is a quest ${name} already`);
  }

  private moveFile(from: string, to: string): void {
    if (from !== to) moveSource(this.transaction, from, to);
  }

  private sectorOfFile(file: string): string {
    return sectorOf(keyOfPath(this.scripts.options.glob, file));
  }

  /**
   * Chooses a free path for a quest's file: beside the sector's other quests, or else below the base folder of an
   * existing script. `own` is the quest's present file, which counts as free.
   */
  private newFile(sector: string, name: string, own?: string): string {
    const { quests: story, options, catalog } = this.scripts;
    if (sector !== "" && !sector.split("/").every((part) => /^[\p{L}\p{N}_][\p{L}\p{N}_ -]*(?<! )$/u.test(part)))
      throw new EditError(
        `a sector is a folder's name, as in harbour or act2/caves, and not ${JSON.stringify(sector)}`,
      );
    const like =
      story.find(({ script }) => sectorOf(script) === sector)?.file ??
      own ??
      story[0]?.file ??
      [...catalog.entries()][0]?.file;
    const bases = [...(like === undefined ? [] : [options.glob.baseOf(like)]), ...options.glob.bases];
    for (let count = 1; ; count += 1) {
      const key = posix.join(sector, `${stemOf(name)}${count > 1 ? `-${count}` : ""}`);
      const file = bases
        .map((base) => inFolder(base, `${key}${like ? posix.extname(like) : ".zephyr"}`))
        .find((each) => options.glob.covers(each));
      if (file === undefined)
        throw new EditError(`the scripts' sources in bake.json take no file in ${sector || "that folder"}`);
      if (file === own || (!this.transaction.read(file) && !catalog.get(key))) return file;
    }
  }
}

/** Returns the file name for a quest, without an extension: `FindTheKey` gives `find-the-key`. */
function stemOf(name: string): string {
  return name.replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})/gu, "-").toLowerCase();
}
