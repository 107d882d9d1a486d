// Stops this process's file operations at a chosen one, as a kill or a failing disk would.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const OPERATIONS = ["writeFile", "rename", "rm", "rmdir", "mkdir", "mkdtemp", "chmod", "link", "symlink"];

/** Runs `work` while `before(name, args, real)` is called ahead of each operation that changes the disk. */
export async function withFileOperations(before, work) {
  const reals = OPERATIONS.map((name) => [`${name}Sync`, fs[`${name}Sync`]]);
  for (const [name, real] of reals) {
    fs[name] = (...args) => {
      before(name, args, real);
      return real(...args);
    };
  }
  syncBuiltinESMExports();
  try {
    return await work();
  } finally {
    Object.assign(fs, Object.fromEntries(reals));
    syncBuiltinESMExports();
  }
}

/**
 * Fails operation number `at`, and returns whether `work` got that far. After a kill all later operations fail too. A
 * write that fails leaves the given `fraction` of its bytes.
 */
export async function stoppedAt(at, work, { isKill = true, fraction = 0.5 } = {}) {
  let count = 0;
  const stop = (name, [path, content], real) => {
    const index = count++;
    if (index === at && name === "writeFileSync") real(path, content.slice(0, content.length * fraction));
    if (index === at || (isKill && index > at)) throw Object.assign(new Error("stopped"), { code: "EIO" });
  };
  await withFileOperations(stop, async () => work()).catch((cause) => {
    if (count <= at) throw cause;
  });
  return count > at;
}
