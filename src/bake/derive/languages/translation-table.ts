// The finished entries of a PO file, as a hash table in one buffer. A watcher holds it at a fraction of the memory of
// the parsed file, and the next process reads it from the cache folder and looks texts up with nothing to parse.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../../files/digest.js";
import { Staging } from "../../../files/staging.js";
import type { PoFile } from "../../../locale/po/entries.js";
import { type FinishedEntry, isFinished } from "../../../locale/translator.js";
import { CACHE_FOLDER } from "../../cache.js";
import { CACHE_IDENTITY } from "../../cache-identity.js";
import { hashOfKey } from "../../pack/repack.js";

/**
 * The buffer has the number of slots, the slots, and the entries. A slot is an entry's offset, or 0. An entry is these
 * numbers of 4 bytes, and then its key and its translation as one UTF-8 text of `SIZE` bytes.
 */
const [HASH, KEY_LENGTH, SIZE, START, END, TEXT] = [0, 4, 8, 12, 16, 20];

export class TranslationTable {
  private readonly slots: number;

  /** `poDigest` is the hash of the PO file. */
  private constructor(
    readonly poDigest: string,
    private readonly bytes: Buffer,
    private isSaved: boolean,
  ) {
    this.slots = bytes.readUInt32LE(0);
  }

  static of(poDigest: string, { byKey }: PoFile): TranslationTable {
    const slots = 2 * byKey.size + 1;
    let at = 4 + 4 * slots;
    let most = at;
    for (const [key, { translation }] of byKey) most += TEXT + 3 * (key.length + translation.length);
    const bytes = Buffer.allocUnsafe(most).fill(0, 0, at);
    bytes.writeUInt32LE(slots, 0);
    for (const [key, entry] of byKey) {
      if (!isFinished(entry)) continue;
      const hash = hashOfKey(key);
      let slot = hash % slots;
      while (bytes.readUInt32LE(4 + 4 * slot) !== 0) slot = (slot + 1) % slots;
      const size = bytes.write(key + entry.translation, at + TEXT);
      bytes.writeUInt32LE(at, 4 + 4 * slot);
      bytes.writeUInt32LE(hash, at + HASH);
      bytes.writeUInt32LE(key.length, at + KEY_LENGTH);
      bytes.writeUInt32LE(size, at + SIZE);
      bytes.writeUInt32LE(entry.translationStart, at + START);
      bytes.writeUInt32LE(entry.end, at + END);
      at += TEXT + size;
    }
    return new TranslationTable(poDigest, Buffer.from(bytes.subarray(0, at)), false);
  }

  /** Returns undefined unless the cache folder has an intact table of that version of the PO file. */
  static read(root: string, language: string, poDigest: string): TranslationTable | undefined {
    try {
      const file = readFileSync(join(root, fileOf(language)));
      const bytes = file.subarray(file.indexOf("\n") + 1);
      const isIntact = file.toString("utf8", 0, file.length - bytes.length) === headerOf(poDigest, bytes);
      return isIntact ? new TranslationTable(poDigest, bytes, true) : undefined;
    } catch {
      return undefined;
    }
  }

  save(root: string, language: string): void {
    if (this.isSaved) return;
    try {
      const staging = new Staging(root);
      staging.writeChunks(fileOf(language), [Buffer.from(headerOf(this.poDigest, this.bytes)), this.bytes]);
      staging.commit();
      this.isSaved = true;
    } catch {
      // Without its table, the next build only has to parse the PO file again.
    }
  }

  find(key: string): FinishedEntry | undefined {
    const { bytes, slots } = this;
    const hash = hashOfKey(key);
    for (let slot = hash % slots; ; slot = (slot + 1) % slots) {
      const at = bytes.readUInt32LE(4 + 4 * slot);
      if (at === 0) return undefined;
      if (bytes.readUInt32LE(at + HASH) !== hash || bytes.readUInt32LE(at + KEY_LENGTH) !== key.length) continue;
      const text = bytes.toString("utf8", at + TEXT, at + TEXT + bytes.readUInt32LE(at + SIZE));
      if (!text.startsWith(key)) continue;
      const [translationStart, end] = [bytes.readUInt32LE(at + START), bytes.readUInt32LE(at + END)];
      return { translation: text.slice(key.length), translationStart, end };
    }
  }
}

function fileOf(language: string): string {
  return `${CACHE_FOLDER}/translations/${language}`;
}

function headerOf(poDigest: string, bytes: Uint8Array): string {
  return `${CACHE_IDENTITY} ${poDigest} ${digestOf(bytes)}\n`;
}
