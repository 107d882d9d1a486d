// Reads and writes the quoted strings of a PO file, which have C's escapes.

const LETTERS: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const ESCAPES = new Map(Object.entries(LETTERS).map(([letter, character]) => [character, `\\${letter}`]));
const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|(.))/g;
/** A byte beyond ASCII is held as this code plus its value until its string is whole. No decoded text has such codes. */
const HELD_BYTE = 0xdc00;
const HELD_BYTES = /[\udc80-\udcff]+/gu;

/**
 * Returns the text between two quotes without its escapes. `onUnknown` gets the offset of each escape that C lacks. An
 * escape for a byte beyond ASCII is left to `decodeHeldBytes`, since the rest of its character may be on the next line.
 */
export function unescapePo(written: string, onUnknown: (offset: number) => void = () => {}): string {
  return written.replace(ESCAPE, (whole, octal?: string, hex?: string, letter?: string, offset?: number) => {
    if (letter === undefined) {
      const byte = (octal === undefined ? Number.parseInt(hex as string, 16) : Number.parseInt(octal, 8)) & 0xff;
      return String.fromCharCode(byte < 0x80 ? byte : HELD_BYTE + byte);
    }
    const character = LETTERS[letter] ?? (`\\"'?`.includes(letter) ? letter : undefined);
    if (character === undefined) onUnknown(offset as number);
    return character ?? whole;
  });
}

export function decodeHeldBytes(value: string, decode: (bytes: Uint8Array) => string): string {
  return value.replace(HELD_BYTES, (held) => decode(Uint8Array.from(held, (code) => code.charCodeAt(0) - HELD_BYTE)));
}

/**
 * Returns the lines of a keyword with its string. A string is only broken after its own line breaks, so that a search
 * finds any phrase of it.
 */
export function keywordLines(keyword: string, value: string): string[] {
  const lines = value.split(/(?<=\n)/).map(quotePo);
  return lines.length > 1 ? [`${keyword} ""`, ...lines] : [`${keyword} ${lines[0]}`];
}

function quotePo(value: string): string {
  const escapeOf = (character: string) =>
    ESCAPES.get(character) ?? `\\${character < " " ? character.charCodeAt(0).toString(8).padStart(3, "0") : character}`;
  return `"${value.replace(/[^ -\uffff]|["\\]/g, escapeOf)}"`;
}
