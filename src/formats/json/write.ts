// Writes plain data as JSON text. `JSON.stringify` will not do, because it refuses bigints, writes a typed array as an
// object, and drops the sign of -0.

const MAX_LINE_WIDTH = 100;

/**
 * Writes a member on each line, but keeps short lists of scalars on one. An empty `step` puts everything on one line.
 */
export function toJson(value: unknown, step = "  ", indent = "", lineEnd = "\n"): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  const inner = (member: unknown) => toJson(member, step, indent + step, lineEnd);
  const items = Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value as ArrayLike<unknown>) : undefined;
  const parts =
    items?.map(inner) ?? Object.entries(value).map(([name, member]) => `${JSON.stringify(name)}: ${inner(member)}`);
  const [open, close] = items ? "[]" : "{}";
  if (parts.length === 0) return `${open}${close}`;
  if (step === "") return items ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  const isFlat = items?.every((item) => typeof item !== "object" || item === null);
  const line = isFlat ? `[${parts.join(", ")}]` : undefined;
  if (line && (line.length <= MAX_LINE_WIDTH || typeof items?.[0] !== "string")) return line;
  const start = `${lineEnd}${indent}${step}`;
  return `${open}${start}${parts.join(`,${start}`)}${lineEnd}${indent}${close}`;
}

/**
 * Writes JSON for a file that people will edit, so any value that fits on a line stays on one. `taken` is the width of
 * the name before the value.
 */
export function toReadableJson(value: unknown, indent = "", taken = 0): string {
  const line = toJson(value, "");
  if (typeof value !== "object" || value === null || indent.length + taken + line.length < MAX_LINE_WIDTH + 20)
    return line;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const parts = Object.entries(value).map(([name, member]) => {
    const label = Array.isArray(value) ? "" : `${JSON.stringify(name)}: `;
    return `\n${indent}  ${label}${toReadableJson(member, `${indent}  `, label.length)}`;
  });
  return `${open}${parts.join()}\n${indent}${close}`;
}
