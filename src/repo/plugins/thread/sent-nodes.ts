// Copies a plugin's nodes for sending between threads. A node remembers where it came from under a symbol, which a
// message would drop, so on the way that memory is kept under a string.
import { ORIGINAL } from "../original.js";

const SENT_ORIGINAL = "\0original";
const PLAIN_MEMBERS = ["name", "text", "value", "isAttribute", "operator", "isLenient", "at"];

type Members = Record<string | symbol, unknown>;
/** Replaces what a node remembers. `at` must stay the same object, which shows that the node has not been moved. */
type Convert = (original: { readonly at: unknown; readonly id?: number }) => unknown;

export function toSent(node: unknown, convert: Convert = (original) => original): unknown {
  return copyNodes(node, ORIGINAL, SENT_ORIGINAL, convert);
}

export function fromSent(node: unknown, convert: Convert = (original) => original): unknown {
  return copyNodes(node, SENT_ORIGINAL, ORIGINAL, convert);
}

/** Whatever is wrong with a node is still wrong with its copy, so that `NodeReader` gives the same error. */
function copyNodes(root: unknown, from: string | symbol, to: string | symbol, convert: Convert): unknown {
  const copies = new Map<object, Members>();
  const copy = (given: unknown): unknown => {
    if (typeof given === "function" || typeof given === "symbol") return undefined;
    if (typeof given !== "object" || given === null) return given;
    if (Array.isArray(given)) return [];
    if (copies.has(given)) return copies.get(given);
    const node = given as Members;
    const result: Members = {};
    copies.set(node, result);
    for (const key of Object.keys(node)) if (key !== from) result[key] = undefined;
    for (const key of PLAIN_MEMBERS) if (key in node) result[key] = node[key];
    for (const key of ["children", "items"]) {
      const inner = node[key];
      if (key in node) result[key] = isIterable(inner) ? Array.from(inner, copy) : inner;
    }
    if (node[from]) result[to] = convert(node[from] as Parameters<Convert>[0]);
    return result;
  };
  return copy(root);
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}
