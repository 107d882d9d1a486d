// Draws the page's frame, and chooses the view for the current route.
import { useEffect } from "react";
import { AssetPage } from "./asset-page.js";
import { Banners, Toast } from "./banners.js";
import { Explorer } from "./explorer/explorer.js";
import { LivePage } from "./live-page.js";
import { SourcePage } from "./preview/source.js";
import { ProblemsPage } from "./problems.js";
import { DialogHost } from "./quests/dialogs.js";
import { QuestPage } from "./quests/quest-page.js";
import { QuestsPage } from "./quests/quests-page.js";
import { ignoreRepeats } from "./session/gestures.js";
import { useSession } from "./session/hooks.js";
import { type Route, selectionOf, useRoute } from "./session/route.js";
import type { Session } from "./session/session.js";
import { TablePage } from "./table/table-page.js";
import { TextsPage } from "./texts/texts-page.js";
import { TopBar } from "./top-bar.js";
import { Welcome } from "./welcome.js";

export function App() {
  const session = useSession();
  const route = useRoute();
  useEffect(() => listenForUndo(session), [session]);
  useEffect(ignoreRepeats, []);
  useEffect(() => {
    document.title = [route.subject, session.summary?.name, "gamebake studio"].filter(Boolean).join(" · ");
  });
  return (
    <>
      <TopBar route={route} />
      <Banners />
      <DialogHost>
        <View route={route} />
      </DialogHost>
      <Toast />
    </>
  );
}

function View({ route }: { route: Route }) {
  const { page, subject, query } = route;
  const ids = selectionOf(route);
  if (page === "table") return <TablePage type={subject} />;
  if (page === "texts") return <TextsPage query={query} />;
  if (page === "live") return <LivePage id={subject} />;
  if (page === "quests") return <QuestsPage selected={subject} />;
  if (page === "quest") return <QuestPage key={subject} name={subject} line={Number(query.get("line"))} />;
  if (page === "problems") return <ProblemsPage />;
  return (
    <div className="columns">
      <Explorer selection={ids} />
      {page === "file" ? (
        <SourcePage
          file={subject}
          line={Number(query.get("line") ?? 1)}
          column={Number(query.get("column") ?? 1)}
          sheet={query.get("sheet") ?? undefined}
        />
      ) : ids.length > 0 ? (
        <AssetPage key={JSON.stringify(ids)} ids={ids} query={query} />
      ) : (
        <Welcome />
      )}
    </div>
  );
}

/** Binds Ctrl+Z and Ctrl+Y, except in text that is being typed, which keeps the browser's own undo. */
function listenForUndo(session: Session): () => void {
  const onKey = (event: KeyboardEvent) => {
    const key = event.key.toLowerCase();
    const target = event.target as HTMLElement;
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    if (target.closest("dialog, [data-typing], input[type=search]")) return;
    event.preventDefault();
    if (!event.repeat) void session.undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
  };
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
