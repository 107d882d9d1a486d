// All assets of a type, for balancing.
import { useDeferredValue, useState } from "react";
import { useSession } from "../session/hooks.js";
import { go, hrefOf } from "../session/route.js";
import { Sheet } from "./sheet.js";

/** By type, for coming back from a row. */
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
        <select aria-label="Type" value={type} onChange={({ target }) => go(hrefOf("table", target.value))}>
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
