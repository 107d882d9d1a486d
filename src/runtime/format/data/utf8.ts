// Packs store text as UTF-8, and JavaScript strings are UTF-16. These functions cover the two ways in which that shows.

/** Orders text by its UTF-8 bytes, as FlatBuffers does. `<` differs, since it puts surrogates before U+E000. */
export function compareUtf8(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i += 1) {
    const x = a.charCodeAt(i);
    const y = b.charCodeAt(i);
    if (x !== y) return x < 0xd800 || y < 0xd800 ? x - y : surrogatesLast(x) - surrogatesLast(y);
  }
  return a.length - b.length;
}

function surrogatesLast(unit: number): number {
  return unit < 0xe000 ? unit + 0x2000 : unit - 0x800;
}

const LONE_SURROGATE = /\p{Surrogate}/u;

/** Whether UTF-8 can hold the text, which it cannot if the text has half of a surrogate pair. */
export function isWellFormed(text: string): boolean {
  return !LONE_SURROGATE.test(text);
}
