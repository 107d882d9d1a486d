// Tests what the quest editor's commands refuse, and that a command and its opposite give the same text back.
import { expect, test } from "vitest";
import { questEdit } from "../../src/edit/quest-commands.js";
import { SourceProvider } from "../../src/edit/source-provider.js";
import { withScripts } from "../support/scripts.js";

const HOST = `Native Function Say(String text, String voice = "low")
Native Function Meet(Entity who, Entity witness = null)
Native Function Gather(List<Entity> crowd)
Native Function Lucky(): Bool
Event OnBell()`;
const ENDS = "State S { OnEnter() { Finish() } }";

/** `run` gives the reason for a refusal, after checking that nothing was changed, and otherwise undefined. */
async function open(a, others = {}) {
  const project = withScripts({ host: HOST, a, z: `Quest Z { ${ENDS} }`, ...others });
  const provider = new SourceProvider(await project.workspace());
  const run = async (command) => {
    const before = project.snapshot("s");
    const subject = "quest" in command || "sector" in command ? {} : { subject: { quest: "A" } };
    const { ok, reason } = await provider.apply([questEdit({ ...subject, ...command })]);
    if (!ok) expect(project.snapshot("s")).toEqual(before);
    return reason;
  };
  return { run, text: () => project.read("s/a.zephyr") };
}

const action = (op, name, args, more = {}) => ({
  ...{ op: `${op}Action`, state: "S", function: "OnEnter", path: [0] },
  knownCall: { name, args, ...more },
});

test("an argument that is missing or senseless is refused by its name, and a programmer's own is kept", async () => {
  const { run, text } = await open("Quest A { State S { OnEnter() { Meet(null) Wait(1) Finish() } } }");
  for (const [command, reason] of [
    [action("add", "Meet", { who: "" }), "who is empty; fill it in"],
    [action("add", "Meet", { who: null }), "who is empty; fill it in"],
    [action("add", "Say", { text: " " }), "text is empty; fill it in"],
    [action("add", "Gather", { crowd: ["ann", ""] }), "crowd[1] is empty; fill it in"],
    [action("add", "Wait", {}), "seconds is empty; fill it in"],
    [action("add", "Wait", { seconds: -3 }), "seconds must be 0 or more, and not -3"],
    [{ ...action("set", "Wait", { seconds: -3 }), path: [1] }, "seconds must be 0 or more, and not -3"],
    [action("set", "Meet", { who: null, witness: "ann" }), undefined],
    [action("add", "Meet", { who: "bob", witness: "" }), undefined],
    [action("add", "Say", { text: "a", voice: "" }), undefined],
  ])
    expect(await run(command), JSON.stringify(command)).toBe(reason);
  expect(text()).toContain('Meet(who: null, witness: Find("ann"))');
});

test("a text is put into Text, changed there, and taken out again", async () => {
  const { run, text } = await open('Quest A { State S { OnEnter() { Say(text: "Hi") Finish() } } }');
  const say = (words, translated) => action("set", "Say", { text: words }, { translated });
  for (const [command, written, reason] of [
    [say("Hi", ["text"]), 'Say(text: Text("Hi"))'],
    [say("It's late", ["text"]), `Say(text: Text("It's late"))`],
    [
      say("Hi, {who}", ["text"]),
      `Say(text: Text("It's late"))`,
      expect.stringContaining('no value is given for "who"'),
    ],
    [say("Bye", []), 'Say(text: "Bye")'],
  ])
    expect([await run(command), text()]).toEqual([reason, expect.stringContaining(written)]);
});

test("a deadlock is refused, whichever of its two waits comes last", async () => {
  const { run } = await open(`Quest A { ${ENDS} }`);
  const wait = action("add", "Finished", { quest: "Z" }, { wrapper: "WaitUntil" });
  const link = { op: "link", subject: { quest: "Z" }, after: "A" };
  const cycle = expect.stringContaining("these quests wait for each other: A -> Z -> A");
  const outcomes = [];
  for (const command of [link, wait, { ...link, op: "unlink" }, wait, link]) outcomes.push(await run(command));
  expect(outcomes).toEqual([undefined, cycle, undefined, undefined, cycle]);
});

test.each([
  `Quest A {\n  When Lucky() || Lucky() // either\n  ${ENDS}\n}\n`,
  `Quest A { When (Lucky() || Lucky()) ${ENDS} }`,
  `Quest A { When (Lucky()) ${ENDS} }`,
  `Quest A { When Lucky() && (Lucky() || Lucky()) ${ENDS} }`,
  `Quest A { ${ENDS} }`,
  `Quest A {\n  ${ENDS} }`,
  `Quest A { // why\r\n\t/// The step.\r\n\t${ENDS}\r\n}\r\n`,
  `Quest A {\n\n  ${ENDS}\n}\n`,
  "Quest A { }",
])("linking and unlinking gives back %j", async (before) => {
  const { run, text } = await open(before);
  expect([await run({ op: "link", after: "Z" }), text()]).toEqual([undefined, expect.stringContaining("Finished(Z)")]);
  expect([await run({ op: "unlink", after: "Z" }), text()]).toEqual([undefined, before]);
});

const HANDLERS = `Quest A {
  Function OnBell() { Finish() }
  Function Helper() { Wait(1) }

  /// One.
  State S {
    OnEnter() { Helper() ChangeState(T) }
  }

  /// Two.
  State T {
    Function OnBell() {
      // Why.
      Wait(2)
    }
  }
}
`;

test("a handler goes with its last action, and one with a comment or a caller goes only when asked", async () => {
  const { run, text } = await open(HANDLERS);
  await run({ ...action("add", "Wait", { seconds: 1 }), function: "OnBell" });
  expect(text()).not.toBe(HANDLERS);
  await run({ ...action("remove"), function: "OnBell" });
  expect(text()).toBe(HANDLERS);
  await run({ ...action("remove"), state: "T", function: "OnBell" });
  await run({ ...action("remove"), state: "", function: "Helper" });
  expect(text()).toBe(HANDLERS.replace("      Wait(2)\n", "").replace("Wait(1) ", ""));
  expect(await run({ op: "removeFunction", state: "", function: "Helper" })).toContain("line 7 calls Helper");
  await run({ op: "removeFunction", state: "T", function: "OnBell" });
  expect(text()).toContain("  State T {\n  }\n");
});

test("the state that is put first takes its description with it", async () => {
  const { run, text } = await open(HANDLERS);
  await run({ op: "setFirstState", state: "T" });
  expect(text().match(/\/\/\/ .*\n.*/g)).toEqual(["/// Two.\n  State T {", "/// One.\n  State S {"]);
  await run({ op: "setFirstState", state: "S" });
  expect(text()).toBe(HANDLERS);
});

test("a quest that is needed is not removed, and the refusal says by whom", async () => {
  const { run } = await open(`Quest A { ${ENDS} }`, {
    b: "Quest B { State S { OnEnter() { WaitUntil(Finished(A)) Finish() } } }",
    c: `Quest C {\nWhen !Finished(A) ${ENDS} }\nQuest Linked { When Finished(A) ${ENDS} }`,
    door: "Function Open() { if (Finished(A)) { Print(1) } }",
  });
  expect(await run({ op: "removeQuest", quest: "A" })).toBe(
    "A is needed by B (s/b.zephyr:1) and C (s/c.zephyr:2) and a script (s/door.zephyr:1); change that first",
  );
});

test("a command that was chosen on older text is refused", async () => {
  const { run } = await open(`Quest A { ${ENDS} }`);
  for (const op of ["removeQuest", "renameQuest", "moveQuest"])
    expect(await run({ op, quest: "A", name: "N", sector: "far", version: "old" })).toContain("has just been changed");
  const insert = { op: "addQuest", name: "N", sector: "", after: ["A"], before: ["Z"], expectsLinks: true };
  expect(await run(insert)).toContain("Z no longer waits for A");
});
