// Copies a plugin's nodes for sending between threads. Only what `NodeReader` reads is sent, and whatever is wrong with
// a node is still wrong with its copy, so that it gives the same error.
import { MAX_NESTING } from "../../../formats/limits.js";
import { ORIGINAL } from "../original.js";
import { copyRange, fromSentValue, isObject, toSentValue } from "./sent-values.js";

const MEMBERS = ["name", "text", "value", "isAttribute", "operator", "isLenient", "at", "children", "items"];

/** What a node remembers of where it came from. While its `at` is the same object, the node has not been moved. */
interface Original {
  readonly at: unknown;
  readonly id?: number | undefined;
}

class SentNode {
  readonly members: Record<string, unknown> = {};
  original: Original | undefined;
  /** `keys` are the node's own. Any other member was inherited, and is lost when the node is spread. */
  constructor(readonly keys: readonly string[]) {}
}

/** `idOf` gives the number by which the other thread knows a node's original. */
export function toSent(root: unknown, idOf = (original: Original) => original.id): unknown {
  const copies = new Map<object, SentNode>();
  const range = rangeCopier(toSentValue);
  const copy = (node: unknown, depth: number): unknown => {
    // Nodes this deep are refused before they are read, and could overflow the stack.
    if (!isObject(node) || Array.isArray(node) || depth > 2 * MAX_NESTING) return toSentValue(node);
    if (copies.has(node)) return copies.get(node);
    const sent = new SentNode(Object.keys(node));
    copies.set(node, sent);
    const copyInner = (inner: unknown) => copy(inner, depth + 1);
    for (const key of MEMBERS) {
      if (!(key in node)) continue;
      const value = node[key];
      if (key === "at") sent.members.at = range(value);
      else if (key === "items" && Array.isArray(value)) sent.members.items = value.map(copyInner);
      else sent.members[key] = holdsNodes(key, value) ? Array.from(value, copyInner) : toSentValue(value);
    }
    const original = node[ORIGINAL] as Original | undefined;
    if (original) sent.original = { id: idOf(original), at: range(original.at) };
    return sent;
  };
  return copy(root, 0);
}

/** `restore` gives what the copy of a node should remember. */
export function fromSent(root: unknown, restore = (original: Original): unknown => original): unknown {
  const copies = new Map<object, object>();
  const range = rangeCopier(fromSentValue);
  const copy = (sent: unknown): unknown => {
    if (!isObject(sent) || !sent.keys) return fromSentValue(sent);
    if (copies.has(sent)) return copies.get(sent);
    const { keys, members, original } = sent as unknown as SentNode;
    const node: Record<string | symbol, unknown> = Object.fromEntries(keys.map((key) => [key, undefined]));
    copies.set(sent, node);
    for (const [key, member] of Object.entries(members)) {
      const value = key === "at" ? range(member) : Array.isArray(member) ? member.map(copy) : fromSentValue(member);
      if (keys.includes(key)) node[key] = value;
      else Object.defineProperty(node, key, { value });
    }
    if (original) node[ORIGINAL] = restore({ id: original.id, at: range(original.at) });
    return node;
  };
  return copy(root);
}

/** Returns a function that copies each range once, so that the same range stays the same object. */
function rangeCopier(copy: (value: unknown) => unknown): (at: unknown) => unknown {
  const copies = new Map<unknown, unknown>();
  return (at) => {
    if (!copies.has(at)) copies.set(at, copyRange(at, copy));
    return copies.get(at);
  };
}

/** `NodeReader` iterates over children, but calls `map` on items. */
function holdsNodes(key: string, value: unknown): value is Iterable<unknown> {
  return isObject(value) && Symbol.iterator in value && (key === "children" || (key === "items" && "map" in value));
}
