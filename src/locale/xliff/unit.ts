// Describes what the reader and the writer of XLIFF share: a unit, and the names by which an export is known again.
import { digestOf } from "../../files/digest.js";

export type XliffVersion = "1.2" | "2";

export interface XliffUnit {
  readonly id: string;
  /** The `resname` of XLIFF 1.2, or the `name` of XLIFF 2. */
  readonly context: string | undefined;
  readonly source: string;
  readonly translation: string;
  readonly isFuzzy: boolean;
  /** The translators' notes, a line each. */
  readonly remarks: readonly string[];
  /** Each is a file, and perhaps a colon and a line. */
  readonly places: readonly string[];
}

/** This attribute has a digest of the unit as it was exported, by which an import knows that nobody has touched it. */
export const EXPORTED = "exported";
export const NAMESPACE = "urn:gamebake:xliff:1";
/** XLIFF 1.2 has no way to write a character that XML forbids, so it becomes an `<x>` of this type plus its code. */
export const CHARACTER_TYPE = "x-char-";
export const FORBIDDEN_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function shortDigest(...parts: readonly unknown[]): string {
  return digestOf(Buffer.from(JSON.stringify(parts))).slice(0, 16);
}

/** A unit's id stays the same in every export, since translators' tools know a unit by it. */
export function unitId({ context, source }: Pick<XliffUnit, "context" | "source">): string {
  return shortDigest(context, source);
}

export function workDigest({ translation, isFuzzy }: Pick<XliffUnit, "translation" | "isFuzzy">): string {
  return shortDigest(translation, isFuzzy && translation !== "");
}

/** Notes and attributes have no place for inline codes. */
export function withoutForbidden(text: string): string {
  return text.replace(FORBIDDEN_IN_XML, "\ufffd");
}
