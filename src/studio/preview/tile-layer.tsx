// The background of the 2D view: a map that is written as rows of letters.
import type { Tiles } from "./find-previews.js";

/** Draws the tiles as one SVG path for each letter, which is far fewer elements than one for each tile. */
export function TileLayer({ tiles: { rows, colours } }: { tiles: Tiles }) {
  const paths = new Map<string, string>();
  for (const [y, row] of rows.entries())
    for (const [x, letter] of [...row].entries())
      paths.set(letter, `${paths.get(letter) ?? ""}M${x - 0.48} ${y - 0.48}h.96v.96h-.96z`);
  const colourOf = (letter: string) => {
    const given = String(colours[letter]);
    return /^#?\w+$/.test(given) && Object.hasOwn(colours, letter)
      ? given
      : `hsl(${(letter.codePointAt(0) ?? 0) * 47} 25% 60%)`;
  };
  return Array.from(paths, ([letter, path]) => <path key={letter} d={path} fill={colourOf(letter)} />);
}
