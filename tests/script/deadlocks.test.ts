// Tests that quests which wait for each other are reported wherever the wait is written, and only if none can finish.
import { expect, test } from "vitest";
import { SourceText } from "../../src/diagnostics/source-text.js";
import { Random } from "../../src/runtime/vm/random.js";
import { compileScript, declarationsOf, parseScript } from "../../src/script/compile.js";
import { checkQuestGraph } from "../../src/script/quests/quest-graph.js";
import { SymbolIndex } from "../../src/script/symbol-index.js";
import { compileAlone, contentOf, recording, scriptFiles, withScripts } from "../support/scripts.js";

const HOST = "Native Function Lucky(): Bool Event OnSkip()";
const enter = (body, more = "") => `State S { OnEnter() { ${body} } ${more} }`;
const after = (name, when) => `Quest ${name} { When ${when} ${enter("Finish()")} }`;
const LATER = `${after("B", "Finished(A)")} ${after("C", "Finished(B)")} ${after("Free", "Lucky()")}`;

function graphDiagnosticsOf(text) {
  const source = new SourceText("main.zephyr", text);
  const tree = parseScript(source, ({ message }) => expect.fail(message));
  const { quests, diagnostics } = compileScript(tree, new SymbolIndex([declarationsOf(tree)], { names: [] }));
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return checkQuestGraph(quests, (_, { start, end }) => source.range(start, end));
}

const cyclesIn = (text) =>
  graphDiagnosticsOf(text).flatMap(({ code, message }) => (code === "quest-cycle" ? message.split(": ")[1] : []));

test.each([
  [enter("WaitUntil(Finished(B)) Finish()"), "A -> B -> A"],
  [enter("WaitUntil(Finished(C) && Lucky()) Finish()"), "A -> C -> B -> A"],
  [enter("WaitUntil(Finished(B) || Finished(C)) Finish()"), "A -> B -> A"],
  [enter("WaitUntil(Finished(A)) Finish()"), "A -> A"],
  [enter("while (!Finished(B)) { Wait(1) } Finish()"), "A -> B -> A"],
  [enter("while (true) { if (Finished(B)) { break } Wait(1) } Finish()"), "A -> B -> A"],
  [enter("if (Finished(B)) { Print(1) } WaitUntil(Finished(C)) Finish()"), "A -> C -> B -> A"],
  [enter("Off Finish() WaitUntil(Finished(B)) Finish()"), "A -> B -> A"],
  ["State S { OnUpdate() { if (Finished(B)) { Finish() } } }", "A -> B -> A"],
  ["Function OnSkip() { if (!Finished(B)) { return } Finish() }", "A -> B -> A"],
  [`${enter("WaitUntil(Finished(B)) ChangeState(T)")} State T { Function OnSkip() { Finish() } }`, "A -> B -> A"],
  [`Function Hold() { WaitUntil(Finished(B)) } ${enter("Hold() Finish()")}`, "A -> B -> A"],
])("a deadlock is found in %s", (members, cycle) => {
  expect(cyclesIn(`${HOST} Quest A { ${members} } ${LATER}`)).toEqual([cycle]);
});

test.each([
  enter("WaitUntil(Finished(Free)) Finish()"),
  enter("WaitUntil(Finished(B) || Lucky()) Finish()"),
  enter("WaitUntil(Finished(B) || Finished(Free)) Finish()"),
  enter("WaitUntil(!Finished(B)) Finish()"),
  enter("WaitUntil(Finished(B), 5) Finish()"),
  enter("WaitUntil(timeout: 5, condition: Finished(B)) Finish()"),
  enter("Off WaitUntil(Finished(B)) Finish()"),
  enter("if (Lucky()) { WaitUntil(Finished(B)) } Finish()"),
  enter("if (Finished(B)) { Wait(1) } else { Finish() }"),
  enter("WaitUntil(Finished(B)) Finish()", "Function OnSkip() { Finish() }"),
  enter("WaitUntil(Finished(B)) SentByTheGame()", "Function SentByTheGame() { Finish() }"),
  `Function OnSkip() { ChangeState(T) } ${enter("WaitUntil(Finished(B)) Finish()")} State T { OnEnter() { Finish() } }`,
  `Function Hold() { WaitUntil(Finished(B)) } ${enter("parentEntity.Hold() Finish()")}`,
  `Function Hold() { WaitUntil(Finished(B)) } ${enter("Hold() Finish()", "Function Hold() { }")}`,
  `Function Go() { if (!Finished(B)) { ChangeState(T) } } Function OnSkip() { Go() Finish() } State S { } State T { }`,
])("nothing is reported of %s", (members) => {
  expect(graphDiagnosticsOf(`${HOST} Quest A { ${members} } ${LATER}`)).toEqual([]);
});

test("a quest that can start otherwise, or is switched off, closes no circle", () => {
  const waiting = `Quest A { ${enter("WaitUntil(Finished(B)) Finish()")} }`;
  const others = ["Finished(A) || Lucky()", "!Finished(A)"].map((when) => after("B", when));
  for (const other of [...others, `Off ${after("B", "Finished(A)")}`])
    expect(graphDiagnosticsOf(`${HOST} ${waiting} ${other}`)).toEqual([]);
});

test("random stories have a deadlock exactly if playing them leaves a quest unfinished", () => {
  const random = new Random(7);
  const below = (limit) => Math.floor(random.next() * limit);
  const outcomes = Array.from({ length: 150 }, () => {
    const one = () => `Finished(Q${below(4)})`;
    const condition = () => [one(), `${one()} || ${one()}`, `${one()} && ${one()}`][below(3)];
    const quests = [0, 1, 2, 3].map((i) => {
      const when = i > 0 && below(2) ? `When Finished(Q${below(i)})` : "";
      const body = below(2) ? "Finish()" : `WaitUntil(${condition()}) Finish()`;
      const more = below(3) ? "" : `OnUpdate() { if (${condition()}) { Finish() } }`;
      return `Quest Q${i} { ${when} ${enter(body, more)} }`;
    });
    const text = quests.join("\n");
    const { world, tick } = recording(contentOf(compileAlone(text).bytecode));
    tick(12);
    const isStuck = world.quests().some(({ status }) => status !== "finished");
    expect(cyclesIn(text).length > 0, text).toBe(isStuck);
    return isStuck;
  });
  expect(new Set(outcomes).size).toBe(2);
});

test("a deadlock between files is an error of the project, at the wait, until either file is mended", async () => {
  const a = `Quest A {\n${enter("WaitUntil(Finished(B)) Finish()")} }`;
  const project = withScripts({ a, b: after("B", "Finished(A)") });
  const workspace = await project.workspace();
  expect(workspace.project.diagnostics()).toMatchObject([
    { code: "quest-cycle", severity: "error", file: "s/a.zephyr", line: 2, notes: [{ message: "B waits for A" }] },
  ]);
  project.write(scriptFiles({ b: after("B", "true") }));
  await workspace.reload();
  expect(workspace.project.diagnostics()).toEqual([]);
});
