// Writes random assets as CSV or as the rows of a workbook, in the layouts that people use, with code that owes nothing to the source's.

const isObject = (value) => typeof value === "object" && !Array.isArray(value);

/** Returns the value without what no cell can hold: blank text, and empty lists and objects. */
export function withoutEmpties(value) {
  if (typeof value !== "object") return typeof value === "string" && value.trim() === "" ? undefined : value;
  const entries = Object.entries(value)
    .map(([name, member]) => [name, withoutEmpties(member)])
    .filter(([, member]) => member !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Returns the cells of a value, each as its column's name, its row and its value. */
function cellsOf(value, name, choose, row, mayTakeRows) {
  const inner = (member, own, at = row, rows = false) => cellsOf(member, own, choose, at, rows);
  if (isObject(value))
    return Object.entries(value).flatMap(([field, member]) =>
      inner(member, name ? `${name}.${field}` : field, row, mayTakeRows),
    );
  if (!Array.isArray(value)) return [[name, row, value]];
  const areWords = value.every((item) => typeof item !== "object" && /^[a-z]+$/i.test(item));
  const style = choose(3);
  if (style === 0 && areWords) return [[name, row, value.join([", ", ","][choose(2)])]];
  const startsItem = (item) => !isObject(item) || Object.values(item).some((member) => typeof member !== "object");
  if (style === 1 && mayTakeRows && value.every(startsItem))
    return value.flatMap((item, i) => inner(item, isObject(item) ? name : `${name}[]`, i));
  const first = choose(2);
  return value.flatMap((item, i) => inner(item, `${name}[${first + i}]`));
}

/** Returns a header and the rows below it. The asset's first member is its key, and `cellOf` writes each value. */
export function tableRows(asset, choose, cellOf) {
  const cells = cellsOf(asset, "", choose, 0, true);
  const names = [...new Set(cells.map(([name]) => name))];
  const rows = [names.map((name) => (choose(4) === 0 ? name.toUpperCase() : name))];
  for (const [name, row, value] of cells) {
    rows[row + 1] ??= names.map(() => "");
    rows[row + 1][names.indexOf(name)] = cellOf(value);
  }
  return rows;
}

export function writeCsv(asset, choose = (_) => 0) {
  const separator = ",;\t|"[choose(4)];
  const rows = tableRows(asset, choose, (value) => {
    const text = typeof value === "number" && separator === ";" ? String(value).replace(".", ",") : String(value);
    return typeof value === "boolean" && choose(2) === 0 ? text.toUpperCase() : text;
  });
  const quoted = (text) => (/[",;|]|^ | $/.test(text) || choose(4) === 0 ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = rows.map((row) => row.map(quoted).join(separator) + ["\n", "\n\n", `${separator}\n`][choose(3)]);
  return ["", `sep=${separator}\n`, "\n"][choose(3)] + lines.join("");
}
