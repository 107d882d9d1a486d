// Previews the images and sounds that an asset links to.
import { describePath } from "../../runtime/format/data/paths.js";
import { useQuery } from "../session/hooks.js";
import type { LinkedFile } from "./find-previews.js";

const IMAGE = /\.(png|jpe?g|gif|webp|avif|svg)$/i;
const SOUND = /\.(wav|mp3|ogg|flac)$/i;
const MOST_SHOWN = 12;

export function Media({ files }: { files: readonly LinkedFile[] }) {
  const shown = files.filter(({ name }) => IMAGE.test(name) || SOUND.test(name)).slice(0, MOST_SHOWN);
  return (
    <div className="media" hidden={shown.length === 0}>
      {shown.map((file) => (
        <MediaPreview key={describePath(file.path)} file={file} />
      ))}
    </div>
  );
}

function MediaPreview({ file: { path, folder, name } }: { file: LinkedFile }) {
  const { value: version, isCurrent } = useQuery("fileVersion", { folder, name });
  // The server ignores `version`. It is in the URL so that the browser fetches a changed file again.
  const src = `file?${new URLSearchParams({ folder, name, version: version ?? "" })}`;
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
