// Shows an excerpt of a file's text, with one range marked and scrolled into view.
import { useEffect, useRef } from "react";
import type { ExcerptQuery } from "../../server/studio/api.js";
import { useQuery } from "../session/hooks.js";

export function Source({ query }: { query: ExcerptQuery }) {
  const { value: excerpt, isCurrent } = useQuery("excerpt", query);
  const mark = useRef<HTMLElement>(null);
  const markKey = excerpt && `${excerpt.file} ${excerpt.firstLine} ${excerpt.before.length}`;
  useEffect(() => {
    if (markKey) mark.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [markKey]);
  if (!excerpt) return isCurrent && <p className="quiet empty">There is no text to show.</p>;
  const { file, firstLine, before, marked, after, isCut } = excerpt;
  const lines = (before + marked + after).replace(/\n$/, "").split("\n");
  return (
    <figure className="source">
      <figcaption className="quiet">
        {file}
        {isCut && ", in part"}
      </figcaption>
      <div>
        <pre className="numbers" aria-hidden="true">
          {lines.map((_, i) => firstLine + i).join("\n")}
        </pre>
        <pre>
          {before}
          <mark ref={mark}>{marked}</mark>
          {after}
        </pre>
      </div>
    </figure>
  );
}

export function SourcePage(position: { file: string; line: number; column: number }) {
  return (
    <main className="source-page">
      <Source query={position} />
    </main>
  );
}
