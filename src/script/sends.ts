// What a script calls on other entities, or broadcasts. It goes by names alone, so it may say too much.

import type { Range } from "../diagnostics/source-text.js";
import { allMembers, type FunctionNode, HOOKS, indexAt, membersOf, type ScriptFile } from "./syntax/tree.js";

export function sentIn(file: ScriptFile): string[] {
  return [...new Set(callsIn(file, { start: 0, end: file.source.text.length }).sent)];
}

/** For each name of a function, what it sends before it returns: itself, by its calls, or by a change of state. */
export function sendsOf(file: ScriptFile): [string, string[]][] {
  const all = allMembers(file.members);
  const states = all.flatMap((member) => (member.kind === "state" ? member : []));
  const bodies = new Map<string, FunctionNode[]>();
  const note = (name: string, node: FunctionNode) => bodies.get(name)?.push(node) ?? bodies.set(name, [node]);
  for (const member of all) if (member.kind === "function") note(member.name.text, member);
  for (const state of states)
    for (const node of membersOf(state, "function"))
      if (node.name.text === "OnEnter") note(entryOf(state.name.text), node);
  const direct = new Map(Array.from(bodies, ([name, nodes]) => [name, nodes.map(({ body }) => callsIn(file, body))]));
  return [...bodies.keys()].flatMap((name): [string, string[]][] => {
    if (HOOKS.includes(name) || name.startsWith(entryOf(""))) return [];
    const reached = new Set([name]);
    const sent = new Set<string>();
    for (const each of reached) {
      for (const calls of direct.get(each) ?? []) {
        for (const callee of calls.own) reached.add(callee);
        for (const callee of calls.sent) sent.add(callee);
      }
    }
    return sent.size > 0 ? [[name, [...sent]]] : [];
  });
}

function entryOf(state: string): string {
  return `>${state}`;
}

function callsIn({ tokens }: ScriptFile, { start, end }: Range): { own: string[]; sent: string[] } {
  const calls = { own: [] as string[], sent: [] as string[] };
  const textAt = (i: number) => tokens[i]?.text ?? "";
  for (let i = indexAt(tokens, start), last = indexAt(tokens, end); i < last; i += 1) {
    if (textAt(i + 1) !== "(") continue;
    if (textAt(i - 1) === "." || (textAt(i - 1) === "(" && textAt(i - 2) === "Broadcast")) calls.sent.push(textAt(i));
    else if (textAt(i) === "ChangeState") calls.own.push("OnExit", entryOf(textAt(i + 2)));
    else calls.own.push(textAt(i));
  }
  return calls;
}
