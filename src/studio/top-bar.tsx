// The bar at the top of the page: the tabs, the state of saving, undo and redo, and the theme.
import { useEffect, useRef, useState } from "react";
import { splitAddress } from "../runtime/format/data/address.js";
import { Icon, IconButton } from "./icons.js";
import { useSession } from "./session/hooks.js";
import { hrefOf, type Route } from "./session/route.js";

const THEME_STORAGE_KEY = "gamebake-theme";

export function TopBar({ route }: { route: Route }) {
  const session = useSession();
  const { summary, games, pendingWrites } = session;
  const page = { file: "asset", quest: "quests" }[route.page] ?? route.page;
  // Each tab leads back to where the user last was in it.
  const lastHrefs = useRef(new Map<string, string>()).current;
  lastHrefs.set(page, location.hash);
  const { type } = splitAddress(route.subject);
  if (route.page === "asset" && summary?.types.some(({ name }) => name === type))
    lastHrefs.set("table", hrefOf("table", type));
  const diagnosticCount = (summary?.errors ?? 0) + (summary?.warnings ?? 0);
  const tab = (name: string, label: string, badge?: React.ReactNode) => (
    <a href={lastHrefs.get(name) || hrefOf(name)} aria-current={page === name ? "page" : undefined}>
      {label}
      {badge}
    </a>
  );
  return (
    <header className="top">
      <strong>
        <Icon name="box" /> {summary?.name}
      </strong>
      <nav aria-label="Views">
        {tab("asset", "Assets")}
        {tab("table", "Table")}
        {summary?.hasScripts && tab("quests", "Quests")}
        {summary?.languages && tab("texts", "Texts")}
        {tab("live", "Live", games.length > 0 && <span className="dot" title="A game is connected" />)}
        {tab(
          "problems",
          "Problems",
          diagnosticCount > 0 && (
            <span className={`count ${summary?.errors ? "error" : "warning"}`}>{diagnosticCount}</span>
          ),
        )}
      </nav>
      <output className="quiet">
        {pendingWrites > 0 ? "Saving…" : session.unsentEdits.length > 0 ? "Not saved" : ""}
      </output>
      <IconButton
        icon="undo"
        label="Undo"
        hint="Ctrl+Z"
        disabled={!session.canUndo}
        onClick={() => session.undoOrRedo("undo")}
      />
      <IconButton
        icon="redo"
        label="Redo"
        hint="Ctrl+Y"
        disabled={!session.canRedo}
        onClick={() => session.undoOrRedo("redo")}
      />
      <ThemeSwitch />
    </header>
  );
}

/** Switches between light and dark. Until the user first switches, the theme is the system's. */
function ThemeSwitch() {
  const [theme, setTheme] = useState(localStorage.getItem(THEME_STORAGE_KEY));
  useEffect(() => {
    document.documentElement.style.colorScheme = theme ?? "";
    if (theme) localStorage.setItem(THEME_STORAGE_KEY, theme);
  }, [theme]);
  const isDark = () => (theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return <IconButton icon="contrast" label="Light or dark" onClick={() => setTheme(isDark() ? "light" : "dark")} />;
}
