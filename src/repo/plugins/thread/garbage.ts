// Collects the garbage of a plugin's reloads. Each reload drops a whole setup, which V8 would let pile up for hundreds
// of reloads, since such old objects wait for a full collection.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const RELOADS_PER_COLLECTION = 20;
let reloads = 0;

export function collectNowAndThen(): void {
  if (++reloads % RELOADS_PER_COLLECTION === 0) (globalThis.gc ?? exposedCollector())();
}

/** The flag is set back, since V8 rejects Node's cached bytecode under other flags. */
function exposedCollector(): () => void {
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  return collect;
}
