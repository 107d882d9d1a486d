// `bake live` lists, prints and changes the objects of a running game. It reaches the game through the project's
// watcher.
import { Failure, reasonOf } from "../diagnostics/failure.js";
import { toJson } from "../formats/json/write.js";
import { OBJECTS_PROVIDER } from "../live/messages.js";
import { locateProject } from "../repo/locate-project.js";
import type { Peer } from "../rpc/peer.js";
import { remoteProvider } from "../rpc/remote.js";
import { splitAddress } from "../runtime/format/data/address.js";
import { suggest } from "../runtime/format/data/nearest.js";
import { describePath, type Path } from "../runtime/format/data/paths.js";
import { connectToWatcher } from "../server/connect-to-watcher.js";
import type { GameInfo } from "../server/games.js";
import type { Edit } from "../tree/commands.js";
import { areEqual, type Handle } from "../tree/handle.js";
import { Tree } from "../tree/tree.js";
import { parseValue, pathOf } from "./arguments.js";
import type { CommonFlags } from "./report.js";
import { EXIT, paintFor, print, printError, printTable } from "./terminal.js";

export interface LiveFlags extends CommonFlags {
  readonly set?: string;
  readonly call?: string | true;
  readonly watch?: boolean;
  readonly game?: string;
}

export async function live(flags: LiveFlags, what?: string, pointer = ""): Promise<number> {
  const edit = editOf(flags);
  const path = pathOf(pointer);
  const connection = await connectToWatcher(locateProject(flags.folder), flags.target);
  if (!connection)
    throw new Failure(
      "no watcher is running for this project; start `bake watch`, or Vite, or give the --target of the one that runs",
    );
  const { peer } = connection;
  try {
    await chooseGame(peer, flags.game);
    const tree = await Tree.over(remoteProvider(peer, OBJECTS_PROVIDER));
    const listed = tree.index.ids.filter((id) => what === undefined || splitAddress(id).type === what);
    if (what === undefined || listed.length > 0) {
      if (edit || flags.watch || pointer) throw new Failure("name one object, as `Type:key`");
      if (listed.length === 0) printError("the game exposes no object, and has no entity");
      printTable(listed.map((id) => [id]));
      return EXIT.done;
    }
    const [object] = (await tree.open(idOf(what, tree.index.ids))) as [Handle];
    if (edit) return await change(object, path, edit);
    const handle = handleAt(object, path);
    if (flags.watch) return await watchValue(handle, tree, peer);
    if (handle.attributes["x-method"] !== true) print(toJson(handle.value ?? null));
    for (const line of methodsIn(handle, pointer)) printError(line);
    return EXIT.done;
  } catch (cause) {
    throw cause instanceof Failure ? cause : new Failure(`the game cannot be reached: ${reasonOf(cause)}`);
  } finally {
    connection.close();
  }
}

function editOf({ set, call }: LiveFlags): Edit | undefined {
  if (set !== undefined) return { op: "set", value: parseValue(set) };
  return call === undefined ? undefined : { op: "call", value: call === true ? {} : parseValue(call) };
}

async function chooseGame(peer: Peer, wanted: string | undefined): Promise<void> {
  const games = await peer.request<GameInfo[]>("games");
  if (games.length === 0) throw new Failure("no game is connected to the watcher");
  const game = games.findLast(({ name, number }) => wanted === undefined || [name, String(number)].includes(wanted));
  const names = games.map(({ name, number }) => `${number} (${name})`);
  if (!game) throw new Failure(`no game is called ${JSON.stringify(wanted)}; there are ${names.join(", ")}`);
  await peer.request("chooseGame", game.number);
}

/** Finds the object that the user named. A key without a type is enough if only one object has it. */
function idOf(what: string, ids: readonly string[]): string {
  const found = ids.includes(what) ? [what] : ids.filter((id) => splitAddress(id).key === what);
  if (found.length > 1) throw new Failure(`${what} could be ${found.join(" or ")}`);
  if (found[0] !== undefined) return found[0];
  const names = what.includes(":") ? ids : ids.map((id) => splitAddress(id).key as string);
  throw new Failure(`the game has no ${JSON.stringify(what)}${suggest(what, names)}`);
}

function handleAt(object: Handle, path: Path): Handle {
  return path.reduce(({ children }: Handle, step, i) => {
    const child = children.find(({ name }) => name === step);
    if (child) return child;
    const names = children.map(({ name }) => name);
    throw new Failure(`there is no ${describePath(path.slice(0, i + 1))}${suggest(String(step), names)}`);
  }, object);
}

function methodsIn({ attributes, children }: Handle, pointer: string): string[] {
  if (attributes["x-method"] !== true) return children.flatMap((child) => methodsIn(child, `${pointer}/${child.name}`));
  return [`method ${pointer}(${children.map(({ name }) => name).join(", ")})`];
}

async function change(object: Handle, path: Path, edit: Edit): Promise<number> {
  const outcome = await object.apply([{ ...edit, id: object.name, path }]);
  if (!outcome.ok) printError(`${paintFor("stderr")("red", "refused:")} ${outcome.reason}`);
  else if (outcome.result !== undefined) print(toJson(outcome.result));
  return outcome.ok ? EXIT.done : EXIT.contentErrors;
}

async function watchValue(handle: Handle, tree: Tree, peer: Peer): Promise<number> {
  let shown = handle.value;
  print(toJson(shown ?? null));
  tree.onChange(() => {
    if (!areEqual(shown, handle.value)) print(toJson(handle.value ?? null));
    shown = handle.value;
  });
  await new Promise<void>((ended) => peer.onClose(ended));
  printError("the watcher has stopped");
  return EXIT.done;
}
