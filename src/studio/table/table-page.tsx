// The Table tab, which shows all assets of a type in rows, with filters for rows and columns.
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { Tree } from "../../tree/tree.js";
import { useSession } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import { listenForSlash } from "../slash-key.js";
import { useSettings } from "./settings.js";
import { Sheet } from "./sheet.js";
import { SpreadsheetButtons } from "./spreadsheet-buttons.js";

export function TablePage({ type: wanted }: { type: string }) {
  const { summary, sources } = useSession();
  const types = summary?.types.filter(({ hasSources }) => hasSources) ?? [];
  const type = wanted || types[0]?.name;
  if (!sources || type === undefined) return null;
  return <Table key={type} type={type} types={types.map(({ name }) => name)} tree={sources} />;
}

function Table({ type, types, tree }: { type: string; types: readonly string[]; tree: Tree }) {
  const [settings, changeSettings] = useSettings(type);
  const rowFilter = useRef<HTMLInputElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  useEffect(() => listenForSlash(rowFilter.current), []);
  const goToCells = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    sheet.current?.focus();
  };
  return (
    <main className="table-page">
      <div className="bar">
        <select aria-label="Type" value={type} onChange={({ target }) => navigate(hrefOf("table", target.value))}>
          {types.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <input
          ref={rowFilter}
          type="search"
          aria-label="Filter rows"
          placeholder="Rows: part of a key, or  health>=10  name~eel"
          value={settings.filter}
          onChange={({ target }) => changeSettings({ filter: target.value })}
          onKeyDown={goToCells}
        />
        <input
          type="search"
          aria-label="Filter columns"
          placeholder="Columns: parts of their names"
          value={settings.columnFilter}
          onChange={({ target }) => changeSettings({ columnFilter: target.value })}
          onKeyDown={goToCells}
        />
        <SpreadsheetButtons type={type} />
      </div>
      <Sheet type={type} tree={tree} scroller={sheet} settings={settings} onChange={changeSettings} />
    </main>
  );
}
