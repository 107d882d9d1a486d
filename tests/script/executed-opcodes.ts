// Finds out which instructions the interpreter executes. The shipped interpreter has no hook for this, since a hook
// would slow its loop, so each function's code is wrapped in a proxy that watches what the interpreter reads.
import { Library } from "../../src/runtime/vm/library.js";

/**
 * Returns the opcodes that are executed during `run`, in the script `key` and its quests. Every world of one content
 * shares its loaded scripts, so `run` may make its own worlds.
 */
export function executedOpcodes(content, key, run) {
  const script = new Library(content).scripts.get(key);
  const routines = [script, ...script.quests].flatMap(({ routines }) => routines);
  const originals = routines.map(({ code }) => code);
  const executed = new Set();
  for (const routine of routines) routine.code = watchFetches(routine.code, (op) => executed.add(op));
  try {
    run();
  } finally {
    for (const [i, routine] of routines.entries()) routine.code = originals[i];
  }
  return executed;
}

/**
 * The interpreter fetches an instruction by reading the three int32s after the opcode, and then the opcode. One read
 * alone proves nothing, because the three may reach into the next instruction, which need not run.
 */
function watchFetches(code, onFetch) {
  let recent = [];
  return new Proxy(code, {
    get(target, property) {
      const offset = Number(property);
      if (recent.length === 3 && recent.every((read, i) => read === offset + 1 + i)) onFetch(target[offset]);
      recent = [...recent.slice(-2), offset];
      return target[property];
    },
  });
}
