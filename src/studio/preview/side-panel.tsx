// The panel beside the grid, with the asset's map and media, its source text, and its links to other assets.
import { useEffect, useState } from "react";
import { flushSync } from "react-dom";
import type { Path } from "../../runtime/format/data/paths.js";
import { type Handle, handleAt } from "../../tree/handle.js";
import { ClosablePanel, usePanelState } from "../closable-panel.js";
import { useSession } from "../session/hooks.js";
import { findPreviews } from "./find-previews.js";
import { Links } from "./links.js";
import { MapView } from "./map-view.js";
import { Media } from "./media.js";
import { ProjectPreviews } from "./project-previews.js";
import { Source } from "./source.js";

interface Props {
  readonly id: string;
  readonly handle: Handle | undefined;
  readonly path: Path;
  onSelect(path: Path): void;
}

/** In a narrower window the panel is closed until the user opens it, so that the grid has room. */
const LEAST_WIDTH_TO_START_OPEN = 1000;

/** The tab that was last chosen. It is kept outside React, since the panel is made anew for each asset. */
let lastTab = "Source";

export function SidePanel({ id, handle, path, onSelect }: Props) {
  const [tab, setTab] = useState(lastTab);
  const panel = usePanelState("preview", innerWidth >= LEAST_WIDTH_TO_START_OPEN);
  const { markers, tiles, files, previewed, isCut } = findPreviews(handle, useSession().modules);
  const { kind, file, line = 1, column = 1 } = (handle && handleAt(handle, path)?.origin) ?? {};
  const hasMarkers = markers.length > 0;
  useEffect(() => (hasMarkers ? listenForMapKey(() => panel.setOpen(true)) : undefined));
  const tabButton = (name: string) => (
    <button
      type="button"
      aria-pressed={name === tab}
      onClick={() => {
        lastTab = name;
        setTab(name);
      }}
    >
      {name}
    </button>
  );
  return (
    <ClosablePanel {...panel} label="Preview">
      {handle && (hasMarkers || tiles) && (
        <MapView id={id} asset={handle} markers={markers} tiles={tiles} selected={path} onSelect={onSelect} />
      )}
      {files.length > 0 && <Media id={id} files={files} />}
      {handle && previewed.length > 0 && <ProjectPreviews asset={handle} values={previewed} />}
      {isCut && <p className="quiet empty">Only the first part of so large an asset is previewed.</p>}
      <div className="bar segments">
        {tabButton("Source")}
        {tabButton("Links")}
      </div>
      {tab === "Links" ? (
        <Links id={id} />
      ) : (
        <Source query={kind === "default" && file ? { file, line, column } : { id, path }} />
      )}
    </ClosablePanel>
  );
}

/** Binds F8, which goes to the selected marker of the 2D view, and from there back to the marker's fields. */
function listenForMapKey(openPanel: () => void): () => void {
  const focusFirst = (...selectors: string[]) =>
    selectors
      .map((selector) => document.querySelector<HTMLElement | SVGElement>(selector))
      .find(Boolean)
      ?.focus();
  const onKey = (event: KeyboardEvent) => {
    const target = event.target as Element;
    if (event.key !== "F8" || target.closest("dialog")) return;
    event.preventDefault();
    if (target.closest(".map"))
      return focusFirst("main .row.selected input", "main .row.selected button", "main input");
    flushSync(openPanel);
    focusFirst(".mark.selected", ".mark");
  };
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
