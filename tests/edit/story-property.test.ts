// Commands on quests edit script text: they do what they mean, and touch nothing else.
import { expect, test } from "vitest";
import { EditError } from "../../src/edit/edit-error.js";
import { questEdit } from "../../src/edit/quest-commands.js";
import { outlineOf } from "../../src/repo/scripts/outlines.js";
import { sectorOf } from "../../src/runtime/format/bytecode/bytecode.js";
import { Random } from "../../src/runtime/vm/random.js";
import { HOST, Story } from "../support/random-story.js";
import { withScripts } from "../support/scripts.js";

function itemOf({ isOff, knownCall, source, branches }) {
  if (branches)
    return { isOff, branches: branches.map(({ heading, actions }) => ({ heading, actions: actions.map(itemOf) })) };
  return knownCall ? { isOff, knownCall } : { isOff, source };
}

function storyIn({ assets: { scripts } }) {
  return scripts.quests.map(({ name, script }) => {
    const { isOff, top, conditions, states } = outlineOf(scripts, { quest: name });
    const stateOf = (state) => ({
      name: state.name,
      description: state.description,
      functions: Object.fromEntries(state.functions.map((each) => [each.name, each.actions.map(itemOf)])),
    });
    return {
      name,
      sector: sectorOf(script),
      isOff,
      description: top.description,
      conditions: conditions.map(itemOf),
      states: states.map(stateOf),
    };
  });
}

// Whether an emptied handler stays depends on its comments, which the model does not place.
const withoutEmptyHandlers = ({ functions, ...state }) => ({
  ...state,
  functions: Object.fromEntries(Object.entries(functions).filter(([, actions]) => actions.length > 0)),
});
const byName = (quests) =>
  Object.fromEntries(quests.map((quest) => [quest.name, { ...quest, states: quest.states.map(withoutEmptyHandlers) }]));

test("after random commands the story compiles, is the intended one, and has all its code and comments", async () => {
  const taken = new Set();
  for (let run = 0; run < Number(process.env.RUNS ?? 12); run += 1) {
    const seed = Number(process.env.SEED ?? 1) * 10_000 + run;
    const random = new Random(seed);
    const story = new Story(() => random.next());
    const project = withScripts(story.files());
    const workspace = await project.workspace();
    const first = project.snapshot("s");
    const allText = () => Object.values(project.snapshot("s")).join("\n");
    for (let step = 0; step < 25; step += 1) {
      const { command, isTaken, change } = story.command();
      const before = allText();
      const refusal = await workspace.apply([questEdit(command)]).then(
        () => undefined,
        (cause) =>
          cause instanceof EditError ? `${cause.message} ${cause.diagnostics[0]?.message}` : Promise.reject(cause),
      );
      const after = allText();
      const where = `seed ${seed}, ${JSON.stringify(command)}: ${refusal}\n${before}\n=====\n${after}`;
      expect(refusal === undefined, where).toBe(isTaken);
      if (isTaken) change();
      if (isTaken) taken.add(command.op);
      else expect(after, where).toBe(before);
      expect(
        workspace.project.diagnostics().filter(({ severity }) => severity === "error"),
        where,
      ).toEqual([]);
      expect(byName(storyIn(workspace.project)), where).toEqual(byName(story.quests));
      // What is removed whole takes its comments with it.
      if (/^remove(Quest|State|Function)/.test(command.op))
        story.kept = story.kept.filter((text) => !text.startsWith("note") || after.includes(`${text}.`));
      expect(
        story.kept.filter((text) => after.split(text.startsWith("note") ? `${text}.` : text).length !== 2),
        where,
      ).toEqual([]);
    }
    while (workspace.canUndo) await workspace.undo();
    expect(project.snapshot("s")).toEqual(first);
  }
  expect(taken.size).toBe(20);
});

const TIDY = `// The header.

/// Old words.
Quest A {
  When Secret(1) > 0 || Lucky(1) // either

  State S {
    OnEnter() {
      // first
      Say("a") // trailing
      Wait( 2 )
      if (Secret(2)) { Finish() }
    }
  }
}

Quest B { When Finished(A) || Lucky(1) State S { OnEnter() { Finish() } } }
`;

test.each([
  [
    { op: "link", after: "C" },
    "When Secret(1) > 0 || Lucky(1) //",
    "When (Secret(1) > 0 || Lucky(1)) && Finished(C) //",
  ],
  [{ op: "setAction", path: [1], knownCall: { name: "Wait", args: { seconds: 3 } } }, "Wait( 2 )", "Wait( 3 )"],
  [
    { op: "moveAction", path: [0], to: 1 },
    '      // first\n      Say("a") // trailing\n      Wait( 2 )',
    '      Wait( 2 )\n      // first\n      Say("a") // trailing',
  ],
  [{ op: "removeAction", path: [0] }, 'Say("a") //', "//"],
  [
    { op: "addAction", path: [2, 0, 0], knownCall: { name: "Say", args: { text: "b" } } },
    "{ Finish() }\n",
    '{\n        Say(text: "b")\n        Finish()\n      }\n',
  ],
  [{ op: "addState", state: "T" }, "  }\n}\n", "  }\n\n  State T { }\n}\n"],
  [{ op: "describe", state: "", text: "New." }, "Old words.", "New."],
])("%j changes only what it must", async (edit, old, text) => {
  const project = withScripts({ host: HOST, a: TIDY, c: "Quest C { Function F() { Finish() } }" });
  await (await project.workspace()).apply([
    questEdit({ subject: { quest: "A" }, state: "S", function: "OnEnter", ...edit }),
  ]);
  expect(project.read("s/a.zephyr")).toBe(TIDY.replace(old, text));
});

test.each([
  [{ op: "renameQuest", quest: "A", name: "Z" }, "a programmer's code names A, at s/a.zephyr:17"],
  [{ op: "addState", subject: { quest: "A" }, state: "T", version: "old" }, "has just been changed"],
  [{ op: "addState", subject: { quest: "A" }, state: "T { } Quest X" }, "a name is one word"],
  [{ op: "addState", subject: { quest: "C" }, state: "T" }, "has a syntax error"],
  [{ op: "moveQuest", quest: "A", sector: "../out" }, "a sector is a folder's name"],
])("%j is refused", async (command, reason) => {
  const project = withScripts({ host: HOST, a: TIDY, c: "Quest C { State S { OnEnter() { Finish( } } }" });
  await expect((await project.workspace()).apply([questEdit(command)])).rejects.toThrow(reason);
});

test("a quest that shares its last line takes its description with it", async () => {
  const [first, second] = ["A", "B"].map((name) => `Quest ${name} { State S { OnEnter() { Finish() } } }`);
  const project = withScripts({ both: `/// Of A.\n${first} ${second}\n` });
  await (await project.workspace()).apply([questEdit({ op: "moveQuest", quest: "A", sector: "far" })]);
  expect(project.snapshot("s")).toEqual({ "both.zephyr": `${second}\n`, "far/a.zephyr": `/// Of A.\n${first}\n` });
});
