// Writes plain data as INI text, in the dialect of the `ini` package.
import { stringify } from "ini";
import { toJson } from "../json/write.js";

export function toIni(value: unknown): string {
  const sections = forIni(value);
  const top = typeof sections === "object" && !Array.isArray(sections) ? sections : { value: sections };
  return stringify(top, { whitespace: true, platform: "linux" }).trimEnd();
}

/**
 * INI has no list of objects and no empty list. A list of objects becomes sections named by index, and an empty list
 * becomes an empty value.
 */
function forIni(value: unknown): string | string[] | object {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return toJson(value);
  const entries = Object.entries(value).map(([name, member]) => [name, forIni(member)] as const);
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return Object.fromEntries(entries);
  if (entries.length === 0) return "";
  return entries.every(([, item]) => typeof item === "string")
    ? entries.map(([, item]) => item)
    : Object.fromEntries(entries);
}
