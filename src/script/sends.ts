// Finds the functions that a script sends, which are those that it calls through an entity or broadcasts. The quests'
// checks use this to know which handlers may run during a call. The search reads tokens and resolves no names, so it
// may list a function that is never sent.
import type { Range } from "../diagnostics/source-text.js";
import { allMembers, type FunctionNode, HOOKS, indexAt, membersOf, type ScriptFile } from "./syntax/tree.js";

/** Returns the name of each function that is sent anywhere in the file. */
export function sentNamesIn(file: ScriptFile): string[] {
  return [...new Set(callsIn(file, { start: 0, end: file.source.text.length }).sent)];
}

/**
 * Returns each function's name with the names that it may send before it returns: in its own body, in the functions
 * that it calls, or in the hooks that a ChangeState runs.
 */
export function sentNamesByFunction(file: ScriptFile): [string, string[]][] {
  const all = allMembers(file.members);
  const states = all.flatMap((member) => (member.kind === "state" ? member : []));
  const bodies = new Map<string, FunctionNode[]>();
  const addBody = (name: string, node: FunctionNode) => bodies.get(name)?.push(node) ?? bodies.set(name, [node]);
  for (const member of all) if (member.kind === "function") addBody(member.name.text, member);
  for (const state of states)
    for (const node of membersOf(state, "function"))
      if (node.name.text === "OnEnter") addBody(onEnterKey(state.name.text), node);
  const direct = new Map(Array.from(bodies, ([name, nodes]) => [name, nodes.map(({ body }) => callsIn(file, body))]));
  return [...bodies.keys()].flatMap((name): [string, string[]][] => {
    if (HOOKS.includes(name) || name.startsWith(onEnterKey(""))) return [];
    const reached = new Set([name]);
    const sent = new Set<string>();
    for (const each of reached) {
      for (const calls of direct.get(each) ?? []) {
        for (const callee of calls.called) reached.add(callee);
        for (const callee of calls.sent) sent.add(callee);
      }
    }
    return sent.size > 0 ? [[name, [...sent]]] : [];
  });
}

/** Returns the key of one state's OnEnter in the call graph. No function's name can start with ">". */
function onEnterKey(state: string): string {
  return `>${state}`;
}

function callsIn({ tokens }: ScriptFile, { start, end }: Range): { called: string[]; sent: string[] } {
  const calls = { called: [] as string[], sent: [] as string[] };
  const textAt = (i: number) => tokens[i]?.text ?? "";
  for (let i = indexAt(tokens, start), last = indexAt(tokens, end); i < last; i += 1) {
    if (textAt(i + 1) !== "(") continue;
    if (textAt(i - 1) === "." || (textAt(i - 1) === "(" && textAt(i - 2) === "Broadcast")) calls.sent.push(textAt(i));
    else if (textAt(i) === "ChangeState") calls.called.push("OnExit", onEnterKey(textAt(i + 2)));
    else calls.called.push(textAt(i));
  }
  return calls;
}
