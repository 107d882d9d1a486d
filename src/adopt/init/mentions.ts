// Indexes the short texts in all of a game's files, to tell whether other records name a value. That is the evidence
// that a field holds keys.
import { posix } from "node:path";
import { isGroup, type Node } from "../../formats/document.js";
import { textOf } from "./records.js";
import type { ContentFile } from "./survey.js";

const MAX_KEY_LENGTH = 100;
/** The names under which a value is a record's own key, and no reference to another. */
const OWN_KEY = /^(id|key|name)$/i;

/** Where a text was first seen. */
interface Mention {
  readonly field: string;
  readonly owner: Node;
}

export class Mentions {
  /** Each text's first mention, or true once another object has it under another name. */
  private readonly seen = new Map<string, Mention | true>();
  private readonly ownKeys = new Set<string>();
  private readonly fileNames = new Set<string>();

  constructor(files: readonly ContentFile[]) {
    for (const { path, document } of files) {
      this.fileNames.add(posix.parse(path).name);
      if (document.kind === "object")
        for (const { name, value } of document.members) if (isGroup(value)) this.ownKeys.add(name);
      this.visit(document, "", document);
    }
  }

  has(text: string): boolean {
    return this.seen.has(text);
  }

  /** Tells whether the text is in two objects under different names. Numbers meet by chance, so they never count. */
  isShared(text: string): boolean {
    return this.seen.get(text) === true;
  }

  /** Tells whether the text plainly names some record, so that a field which holds it is a reference. */
  isKeyElsewhere(text: string, withFileNames: boolean): boolean {
    return this.ownKeys.has(text) || (withFileNames && this.fileNames.has(text));
  }

  private visit(node: Node, field: string, owner: Node): void {
    const text = textOf(node);
    if (text !== undefined) {
      this.add(text, field, owner);
      if (text.includes(",")) for (const item of text.split(",")) this.add(item.trim(), field, owner);
    } else if (node.kind === "list") {
      for (const item of node.items) this.visit(item, field, owner);
    } else if (isGroup(node)) {
      for (const { name, value } of node.members) {
        // A section's name is that record's key, which a field elsewhere may name.
        if (node.kind === "object" && isGroup(value)) this.add(name, "", value);
        this.visit(value, name, node);
      }
    }
  }

  private add(text: string, field: string, owner: Node): void {
    if (text.length > MAX_KEY_LENGTH || !/\p{L}/u.test(text) || /^(true|false|yes|no)$/i.test(text)) return;
    if (OWN_KEY.test(field)) this.ownKeys.add(text);
    const first = this.seen.get(text);
    if (!first) this.seen.set(text, { field, owner });
    else if (first !== true && first.field !== field && first.owner !== owner) this.seen.set(text, true);
  }
}
