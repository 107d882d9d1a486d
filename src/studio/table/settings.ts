// Keeps each type's filters, sort and column widths. They are stored for the browser's tab, so they outlast a reload,
// and two tabs can show one type in two ways.
import { useEffect, useState } from "react";
import type { TableQuery } from "../../server/studio/api.js";

export interface TableSettings {
  readonly filter: string;
  readonly columnFilter: string;
  readonly sort?: TableQuery["sort"];
  /** The widths that the user has set, by the column's name. */
  readonly widths: Readonly<Record<string, number | undefined>>;
}

export type ChangeSettings = (change: Partial<TableSettings>) => void;

/** The type must stay the same while the component is mounted. */
export function useSettings(type: string): [TableSettings, ChangeSettings] {
  const storageKey = `gamebake-table:${type}`;
  const [settings, setSettings] = useState<TableSettings>(() => ({
    filter: "",
    columnFilter: "",
    widths: {},
    ...JSON.parse(sessionStorage.getItem(storageKey) ?? "{}"),
  }));
  useEffect(() => sessionStorage.setItem(storageKey, JSON.stringify(settings)), [storageKey, settings]);
  return [settings, (change) => setSettings((now) => ({ ...now, ...change }))];
}
