// The panel beside the grid, with the asset's map and media, its source text, and its links to other assets.
import { useState } from "react";
import type { Path } from "../../runtime/format/data/paths.js";
import type { UseRow } from "../../server/studio/api.js";
import { type Handle, handleAt } from "../../tree/handle.js";
import { useQuery } from "../session/hooks.js";
import { hrefOf } from "../session/route.js";
import { findPreviews } from "./find-previews.js";
import { MapView } from "./map-view.js";
import { Media } from "./media.js";
import { Source } from "./source.js";

interface Props {
  readonly id: string;
  readonly handle: Handle | undefined;
  readonly path: Path;
  onSelect(path: Path): void;
}

/** The tab that was last chosen. It is kept outside React, since the panel is made anew for each asset. */
let lastTab = "Source";

export function SidePanel({ id, handle, path, onSelect }: Props) {
  const [tab, setTab] = useState(lastTab);
  const { markers, tiles, files } = findPreviews(handle);
  const { kind, file, line = 1, column = 1 } = (handle && handleAt(handle, path)?.origin) ?? {};
  return (
    <aside className="side" aria-label="Preview">
      {(markers.length > 0 || tiles) && <MapView markers={markers} tiles={tiles} selected={path} onSelect={onSelect} />}
      {files.length > 0 && <Media files={files} />}
      <div className="bar segments">
        {["Source", "Links"].map((name) => (
          <button
            type="button"
            key={name}
            aria-pressed={name === tab}
            onClick={() => {
              lastTab = name;
              setTab(name);
            }}
          >
            {name}
          </button>
        ))}
      </div>
      {tab === "Links" ? (
        <Links id={id} />
      ) : (
        <Source query={kind === "default" && file ? { file, line, column } : { id, path }} />
      )}
    </aside>
  );
}

function Links({ id }: { id: string }) {
  const { value } = useQuery("links", id);
  const section = (title: string, links: readonly UseRow[], count: number, asParent: string) => (
    <section aria-label={title}>
      <h2>
        {title} <span className="quiet">{count || "nothing"}</span>
      </h2>
      {links.map((link) => (
        <a key={JSON.stringify(link)} href={hrefOf("asset", link.id)}>
          {link.id} {link.isParent && <small className="quiet">{asParent}</small>}
        </a>
      ))}
      {count > links.length && <p className="quiet">and {count - links.length} more</p>}
    </section>
  );
  return (
    <div className="links">
      {value && section("Used by", value.usedBy, value.users, "extends this")}
      {value && section("Uses", value.uses, value.uses.length, "its parent")}
    </div>
  );
}
