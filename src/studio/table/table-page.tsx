// The Table tab, which shows all assets of a type in rows, with filters for rows and columns.
import { useDeferredValue, useState } from "react";
import { useSession } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import { Sheet } from "./sheet.js";

/** The last filters of each type, so that they are still set when the user comes back from an asset. */
const lastFilters = new Map<string, { filter: string; columnFilter: string }>();

export function TablePage({ type: wanted }: { type: string }) {
  const { summary, sources } = useSession();
  const types = summary?.types.filter(({ hasSources }) => hasSources) ?? [];
  const type = wanted || types[0]?.name;
  if (!sources || type === undefined) return null;
  return <Table key={type} type={type} types={types.map(({ name }) => name)} />;
}

function Table({ type, types }: { type: string; types: readonly string[] }) {
  const [filter, setFilter] = useState(lastFilters.get(type)?.filter ?? "");
  const [columnFilter, setColumnFilter] = useState(lastFilters.get(type)?.columnFilter ?? "");
  lastFilters.set(type, { filter, columnFilter });
  return (
    <main className="table-page">
      <div className="bar">
        <select aria-label="Type" value={type} onChange={({ target }) => navigate(hrefOf("table", target.value))}>
          {types.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <input
          type="search"
          aria-label="Filter rows"
          placeholder="Rows: part of a key, or  health>=10  name~eel"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <input
          type="search"
          aria-label="Filter columns"
          placeholder="Columns: parts of their names"
          value={columnFilter}
          onChange={({ target }) => setColumnFilter(target.value)}
        />
      </div>
      <Sheet type={type} filter={useDeferredValue(filter)} columnFilter={columnFilter} />
    </main>
  );
}
