// Importing this file declares every command and its options, in the order of the help. A command's code is imported
// only when it runs, which keeps the start fast.
import { type Command, InvalidArgumentError, Option } from "commander";
import { declareBuild, declareCheck } from "./build-commands.js";
import type { DiffFlags } from "./diff.js";
import type { EditFlags, NewFlags } from "./edit.js";
import type { GraphFlags } from "./graph.js";
import type { LiveFlags } from "./live.js";
import { declareLocaleCommands } from "./locale-commands.js";
import type { LsFlags } from "./ls.js";
import type { LspFlags } from "./lsp.js";
import { type Action, command, examples, program, TARGET } from "./program.js";
import type { RunFlags } from "./run.js";
import type { StudioFlags } from "./studio.js";
import type { WatchFlags } from "./watch.js";

async function untilSignal(action: (stopped: Promise<void>) => Promise<number>): Promise<number> {
  return (await import("./signals.js")).untilSignal(action);
}

const LANGUAGE = ["--language <tag>", "use this language, and not the source"] as const;

const repeatable = (text: string, earlier: string[] = []) => [...earlier, text];

function withWatchOptions(added: Command): Command {
  return added
    .option(...TARGET)
    .option("--strict", "make warnings errors")
    .option("--explain", "say why each asset was baked")
    .option("--poll", "look at the files over and over, for drives that send no events")
    .option("--port <number>", "listen on this port, and not the first free one from 7370", portOf)
    .option("--host <address>", "listen on this address, and not on this machine alone")
    .option("--allow-origin <origin>", "let pages from there connect too", repeatable);
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError("It must be a whole number up to 65535.");
}

command(
  "init",
  "write a small project, or a bake.json for the content that is here",
  ["bake init", "bake init -C game"],
  async (flags) => (await import("./init.js")).init(flags),
);
declareBuild();
withWatchOptions(
  command<WatchFlags>(
    "watch",
    "build whenever something changes, and keep running games up to date",
    ["bake watch", "bake watch --poll --json", "bake watch --host 0.0.0.0 --port 7370"],
    (flags) => untilSignal(async (stopped) => (await import("./watch.js")).watch(flags, stopped)),
  ),
)
  .option("--json", "print one JSON object a line, after each build")
  .option("--no-live", "serve no live link");
withWatchOptions(
  command<StudioFlags>(
    "studio [Type[:key]]",
    "watch, and edit the content in a browser",
    ["bake studio", "bake studio Weapon:axe", "bake studio --no-open --port 7400"],
    (flags, what) => untilSignal(async (stopped) => (await import("./studio.js")).studio(flags, what, stopped)),
  ),
).option("--no-open", "only print its URL");
command<LiveFlags>(
  "live [Type[:key]] [pointer]",
  "list, show and change the objects of a running game",
  [
    "bake live",
    "bake live Hero:player /health --watch",
    "bake live Hero:player /health --set 30",
    `bake live crab-1 /events/OnHit --call '{"damage": 2}'`,
  ],
  async (flags, what, pointer) => (await import("./live.js")).live(flags, what, pointer),
)
  .option(...TARGET)
  .addOption(new Option("--set <JSON>", "give it this value").conflicts(["call", "watch"]))
  .addOption(new Option("--call [JSON]", "call this method, with these arguments").conflicts("watch"))
  .option("--watch", "print it again whenever it changes")
  .option("--game <name>", "which game, by its name or number; default: the last to connect");
declareCheck();
command<{ format: "json" | "ini" }>(
  "dump [Type[:key]]",
  "print baked assets, as the loader gives them",
  ["bake dump", "bake dump Weapon --format ini", "bake dump Weapon:axe"],
  async (flags, what) => (await import("./dump.js")).dump(what, flags),
)
  .option(...TARGET)
  .option(...LANGUAGE)
  .addOption(new Option("--format <name>", "how to print them").choices(["json", "ini"]).default("json"));
command(
  "stats",
  "show where a build's bytes go, and what would save some",
  ["bake stats", "bake stats --target client --json"],
  async (flags) => (await import("./stats.js")).stats(flags),
)
  .option(...TARGET)
  .option("--json", "print JSON, with every field");
command<{ force?: boolean }>(
  "infer [Type]",
  "write each missing schema from its type's sources",
  ["bake infer", "bake infer Weapon --force"],
  async (flags, type) => (await import("./infer.js")).infer(type, flags),
).option("--force", "replace schemas that exist");

command<LsFlags>(
  "ls [Type]",
  "list assets",
  ["bake ls", "bake ls Weapon --where 'damage>=10' --where tags=melee --show damage"],
  async (flags, type) => (await import("./ls.js")).ls(flags, type),
)
  .option("--where <condition>", "a field, alone or with = != < <= > >= or ~ (contains) and a value", repeatable)
  .option("--show <field>", "add a column", repeatable)
  .option("--templates", "list templates too")
  .option("--external", "list external assets too")
  .option("--json", "print JSON");
command<{ unused?: boolean }>(
  "refs [Type[:key]]",
  "show what uses an asset, and what it uses",
  ["bake refs Weapon:axe", "bake refs --unused", "bake refs Weapon --unused"],
  async (flags, what) => (await import("./refs.js")).refs(flags, what),
)
  .option("--unused", "list the assets that nothing refers to or extends")
  .option("--json", "print JSON");
command(
  "explain <Type:key> [pointer]",
  "show where each value comes from",
  ["bake explain Unit:orc", "bake explain Unit:orc /bite"],
  async (flags, id, pointer) => (await import("./explain.js")).explain(flags, id, pointer),
).option("--json", "print JSON");

function editCommand(
  usage: string,
  description: string,
  exampleLines: string[],
  name: "set" | "unset" | "create" | "remove" | "rename",
): Command {
  const action: Action<NewFlags> = async (flags, ...args) =>
    (await import("./edit.js"))[name](flags, ...(args as [string, string, string]));
  return command(usage, description, exampleLines, action).option(
    "--dry-run",
    "print the changes as a diff, and write nothing",
  );
}

editCommand(
  "set <Type:key> <pointer> <JSON>",
  "change a value in its source",
  [
    "bake set Weapon:axe /damage 14",
    `bake set Weapon:axe /tags/- '"sharp"'`,
    `bake set Weapon:axe '/$extends' '"blade"'`,
  ],
  "set",
);
editCommand("unset <Type:key> <pointer>", "take a value or an item out", ["bake unset Weapon:axe /speed"], "unset");
editCommand(
  "new <Type:key> [JSON]",
  "make an asset",
  [`bake new Weapon:club '{"name": "Club", "damage": 4}'`, "bake new Weapon:hatchet --from axe"],
  "create",
)
  .addOption(new Option("--from <key>", "copy this asset's text").conflicts(["extends", "file"]))
  .option("--extends <key>", "give it a parent", repeatable)
  .option("--file <path>", "write it in this file, by its path from bake.json");
editCommand("rm <Type:key...>", "delete assets that nothing else uses", ["bake rm Weapon:club"], "remove");
editCommand(
  "rename <Type:key> <new-key>",
  "change a key, and all that uses it",
  ["bake rename Weapon:axe hatchet --dry-run"],
  "rename",
)
  .option("--redirect", "let the old key go on working, for saved games (the default for a script)")
  .option("--no-redirect", "leave no redirect, even for a script");
command<Parameters<typeof import("./edit.js").migrate>[0]>(
  "migrate",
  "rewrite sources and scripts to fit the schemas",
  ["bake migrate --dry-run", "bake migrate --drop Weapon.weight --with tools/split-damage.mjs"],
  async (flags) => (await import("./edit.js")).migrate(flags),
)
  .option("--drop <Type.field>", "take a field out of every source", repeatable)
  .option("--with <module>", "run this function on every record too")
  .option("--dry-run", "print the changes as a diff, and write nothing");
command(
  "export <Type> <file>",
  "write a type's assets as a .csv, .tsv or .xlsx table",
  ["bake export Weapon weapons.xlsx"],
  async (flags, type, file) => (await import("./export.js")).exportTable(flags, type, file),
);
command<EditFlags>(
  "import <Type> <file>",
  "change the sources to agree with such a table",
  ["bake import Weapon weapons.xlsx --dry-run"],
  async (flags, type, file) => (await import("./import.js")).importTable(flags, type, file),
).option("--dry-run", "print the changes as a diff, and write nothing");
declareLocaleCommands(
  program
    .command("locale")
    .description("keep the translators' files up to date, and report on them")
    .addHelpText("after", examples("bake locale update", "bake locale status --min 100")),
);
command(
  "types [Type]",
  "print the types' fields, members and defaults",
  ["bake types", "bake types Weapon --json"],
  async (flags, type) => (await import("./types.js")).types(flags, type),
).option("--json", "print JSON");
command<DiffFlags>(
  "diff <revision> [revision]",
  "show what has changed in effect since a git revision",
  ["bake diff HEAD", "bake diff main HEAD --format markdown"],
  async (flags, from, to) => (await import("./diff.js")).diff(flags, from, to),
)
  .addOption(new Option("--format <name>", "how to print it").choices(["text", "json", "markdown"]).default("text"))
  .option("--json", "the same as --format json");
command<{ keep?: "ours" | "theirs" }>(
  "mend-lock",
  "join the two sides of bake.lock after a merge, and build",
  ["bake mend-lock", "bake mend-lock --keep ours"],
  async (flags) => (await import("./mend-lock.js")).mend(flags),
).addOption(
  new Option("--keep <side>", "leave contested slots to the side that has shipped").choices(["ours", "theirs"]),
);

/** Makes a parser for an option that takes a decimal, or a fraction such as 1/30. */
const numberParser = (isWhole: boolean) => (text: string) => {
  const [, numerator, denominator = 1] = /^([\d.e+-]+)(?:\/([\d.]+))?$/.exec(text) ?? [];
  const value = Number(numerator) / Number(denominator);
  if (value >= 0 && (isWhole ? Number.isInteger(value) : Number.isFinite(value))) return value;
  throw new InvalidArgumentError(`It must be ${isWhole ? "a whole number" : "a number"} from 0.`);
};

command<RunFlags>(
  "run [script...]",
  "build, and run scripts with no game",
  ["bake run enemies/guard --ticks 600", "bake run door hero --ticks 5 --dt 1"],
  async (flags, ...keys) => (await import("./run.js")).run(flags, keys),
)
  .option(...LANGUAGE)
  .option("--ticks <count>", "how many updates", numberParser(true), 1)
  .addOption(new Option("--dt <seconds>", "the time of each").argParser(numberParser(false)).default(1 / 60, "1/60"))
  .option("--seed <number>", "for random numbers", numberParser(false), 0);
command(
  "disasm [script...]",
  "build, and print scripts' bytecode",
  ["bake disasm enemies/guard"],
  async (flags, ...keys) => (await import("./run.js")).disasm(flags, keys),
);
command<GraphFlags>(
  "graph [what]",
  "draw the quests, the states of a quest or a script, or references",
  [
    "bake graph | dot -Tsvg > story.svg",
    "bake graph FindTheKey --format mermaid",
    "bake graph Script:door",
    "bake graph Level:cellar",
    "bake graph assets",
  ],
  async (flags, what) => (await import("./graph.js")).graph(flags, what),
).addOption(new Option("--format <name>", "how to print it").choices(["dot", "mermaid"]).default("dot"));
command(
  "docs",
  "print the natives and events as Markdown, for designers",
  ["bake docs > scripting.md"],
  async (flags) => (await import("./docs.js")).docs(flags),
);

command<LspFlags>("lsp", "serve a text editor, over standard input and output", ["bake lsp"], async (flags) =>
  (await import("./lsp.js")).lsp(flags),
)
  .option("--stdio", "accepted for editors that pass it, and changes nothing")
  .addOption(new Option("--clientProcessId <number>").hideHelp())
  .addOption(new Option("--child").hideHelp());

command("clean", "remove the build and the cache, but not the lock", ["bake clean"], async (flags) =>
  (await import("./clean.js")).clean(flags),
);
