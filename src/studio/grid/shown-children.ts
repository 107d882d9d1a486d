// Chooses the rows inside a list or an object: a page at a time, and without the unset fields if there are many.
import { use, useState } from "react";
import { childOf, type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { GridContext } from "./context.js";
import { originKindOf } from "./origin.js";
import { widgetSpecOf } from "./widgets.js";

/** The number of rows that a list or an object shows before "Show more". */
const PAGE_SIZE = 50;
/** An object with more unset fields than this hides them behind a link. */
const MOST_UNSET = 8;

/** Returns the children to draw, and the links below them that show the others. */
export function useShownChildren(handle: Handle, path: Path, isReadOnly: boolean) {
  const grid = use(GridContext);
  const [limit, setLimit] = useState(PAGE_SIZE);
  const { type, value } = handle;
  const isList = widgetSpecOf(handle).type.kind === "list";
  const isTag = (name: string) => type.kind === "union" && name === type.tag && childOf(value, name) !== undefined;
  const all = handle.children.filter(
    ({ name, attributes, value: own, isMixed }) =>
      !isTag(name) &&
      !(attributes.readOnly === true && own === undefined && !isMixed) &&
      (grid.hasMethods || attributes["x-method"] !== true) &&
      !(path.length === 0 && name === grid.hidden),
  );
  const isUnset = (child: Handle) =>
    !isList && originKindOf(child) === "absent" && child.attributes["x-method"] !== true;
  const unset = all.filter(isUnset).length;
  // Whether unset fields show is decided on the first render, so that no row vanishes while the user looks at it.
  const [showsUnset, setShowsUnset] = useState(unset <= MOST_UNSET || unset === all.length);
  const hidesUnset = unset > 0 && !showsUnset;
  const shown = hidesUnset ? all.filter((child) => !isUnset(child)) : all;
  const pathOf = (child: Handle) =>
    child.type.kind === "group" ? path : [...path, isList ? Number(child.name) : child.name];
  const revealedIndex = grid.revealed
    ? shown.findIndex((child) => `${grid.revealed}/`.startsWith(`${toPointer(pathOf(child))}/`))
    : -1;
  const shownCount = Math.max(limit, revealedIndex + 1);
  const links: { key: string; text: string; onClick(): void }[] = [];
  if (shown.length > shownCount)
    links.push({
      key: "more",
      text: `Show more of the ${shown.length.toLocaleString("en")}`,
      onClick: () => setLimit(shownCount * 2),
    });
  if (hidesUnset && !isReadOnly)
    links.push({ key: "unset", text: `Show ${unset} unset fields`, onClick: () => setShowsUnset(true) });
  return { children: shown.slice(0, shownCount), pathOf, links };
}
