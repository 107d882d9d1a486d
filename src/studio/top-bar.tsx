// The tabs, undo, and whether all is saved.
import { useEffect, useRef, useState } from "react";
import { splitAddress } from "../runtime/format/data/address.js";
import { Icon, IconButton } from "./icons.js";
import { useSession } from "./session/hooks.js";
import { hrefOf, type Route } from "./session/route.js";

const THEME = "gamebake-theme";

export function TopBar({ route }: { route: Route }) {
  const session = useSession();
  const { summary, games, saving } = session;
  const page = { file: "asset", quest: "quests" }[route.page] ?? route.page;
  const visited = useRef(new Map<string, string>()).current;
  visited.set(page, location.hash);
  const { type } = splitAddress(route.subject);
  if (route.page === "asset" && summary?.types.some(({ name }) => name === type))
    visited.set("table", hrefOf("table", type));
  const faults = (summary?.errors ?? 0) + (summary?.warnings ?? 0);
  const tab = (name: string, label: string, badge?: React.ReactNode) => (
    <a href={visited.get(name) || hrefOf(name)} aria-current={page === name ? "page" : undefined}>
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
        {tab("live", "Live", games.length > 0 && <span className="dot" title="A game is connected" />)}
        {tab(
          "problems",
          "Problems",
          faults > 0 && <span className={`count ${summary?.errors ? "error" : "warning"}`}>{faults}</span>,
        )}
      </nav>
      <output className="quiet">{saving > 0 ? "Saving…" : session.unsent.length > 0 ? "Not saved" : ""}</output>
      <IconButton
        icon="undo"
        label="Undo"
        hint="Ctrl+Z"
        disabled={!session.canUndo}
        onClick={() => session.reverse("undo")}
      />
      <IconButton
        icon="redo"
        label="Redo"
        hint="Ctrl+Y"
        disabled={!session.canRedo}
        onClick={() => session.reverse("redo")}
      />
      <ThemeSwitch />
    </header>
  );
}

/** It follows the system until it is used. */
function ThemeSwitch() {
  const [theme, setTheme] = useState(localStorage.getItem(THEME));
  useEffect(() => {
    document.documentElement.style.colorScheme = theme ?? "";
    if (theme) localStorage.setItem(THEME, theme);
  }, [theme]);
  const isDark = () => (theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return <IconButton icon="contrast" label="Light or dark" onClick={() => setTheme(isDark() ? "light" : "dark")} />;
}
