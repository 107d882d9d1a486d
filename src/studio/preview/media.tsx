// Previews the images and sounds that an asset links to.
import { useState } from "react";
import { describePath } from "../../runtime/format/data/paths.js";
import { useQuery } from "../session/hooks.js";
import type { LinkedFile } from "./find-previews.js";

const IMAGE = /\.(png|jpe?g|gif|webp|avif|svg)$/i;
const SOUND = /\.(wav|mp3|ogg|flac)$/i;
const PAGE_SIZE = 12;

export function Media({ id, files }: { id: string; files: readonly LinkedFile[] }) {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const all = files.filter(({ name }) => IMAGE.test(name) || SOUND.test(name));
  const shown = all.slice(0, limit);
  return (
    <div className="media" hidden={shown.length === 0}>
      {shown.map((file) => (
        <MediaPreview key={describePath(file.path)} id={id} file={file} />
      ))}
      {all.length > shown.length && (
        <button type="button" className="link" onClick={() => setLimit(limit * 4)}>
          Show more of the {all.length.toLocaleString("en")} files
        </button>
      )}
    </div>
  );
}

function MediaPreview({ id, file: { path, folder, name } }: { id: string; file: LinkedFile }) {
  const { value: version, isCurrent } = useQuery("fileVersion", { id, folder, name });
  // The server ignores `version`. It is in the URL so that the browser fetches a changed file again.
  const src = `file?${new URLSearchParams({ id, folder, name, version: version ?? "" })}`;
  return (
    <figure>
      {!isCurrent ? null : !version ? (
        <p className="quiet">Missing</p>
      ) : IMAGE.test(name) ? (
        <img src={src} alt={name} />
      ) : (
        // biome-ignore lint/a11y/useMediaCaption: a game's sound has no captions.
        <audio src={src} controls preload="metadata" />
      )}
      <figcaption className="quiet">
        {describePath(path)}: {name}
      </figcaption>
    </figure>
  );
}
