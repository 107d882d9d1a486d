// Lays records out as the rows of a table, with each list in a form that is chosen at random. It shares no code with
// the editor of tables.
const isObject = (value) => typeof value === "object" && !Array.isArray(value);

/** Returns the value without the empty strings, lists and objects in it, which no cell can hold. */
export function holdable(value) {
  if (typeof value !== "object") return String(value).trim() === "" ? undefined : value;
  const kept = Object.entries(value).flatMap(([name, inner]) =>
    holdable(inner) === undefined ? [] : [[name, holdable(inner)]],
  );
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

/** Returns the header and the rows below it. A cell is a string, a number, a boolean or undefined. */
export function tableRows(records, choose) {
  const [columns, forms, rows] = [new Map(), new Map(), []];
  const put = (row, name, value, nth = 0) => {
    const id = `${nth} ${name}`;
    if (!columns.has(id)) columns.set(id, { name, index: columns.size });
    rows[row] ??= [];
    rows[row][columns.get(id).index] = value;
  };
  const write = (value, name, row, isInItem) => {
    if (isObject(value)) {
      for (const [field, inner] of Object.entries(value))
        write(inner, name ? `${name}.${field}` : field, row, isInItem);
      return;
    }
    if (!Array.isArray(value)) return put(row, name, value);
    if (!forms.has(name)) forms.set(name, ["joined", "repeated", "bracketed", "rows", "indexed"][choose(5)]);
    const form = forms.get(name);
    const arePlain = value.every((item) => !isObject(item) && /^[\w.+-]+$/.test(item));
    // A row that has only lists would add to the item above it.
    const startsItem = (item) => isObject(item) && Object.values(item).some((inner) => typeof inner !== "object");
    if (form === "joined" && arePlain) return put(row, name, value.join(", "));
    for (const [i, item] of value.entries()) {
      if (form === "repeated" && arePlain) put(row, name, item, i);
      else if (form === "bracketed" && !isObject(item)) put(row, `${name}[]`, item, i);
      else if (form !== "indexed" && !isInItem && (arePlain || value.every(startsItem)))
        write(item, name, row + i, true);
      else write(item, `${name}[${i}]`, row, true);
    }
  };
  for (const record of records) write(record, "", rows.length, false);
  return [Array.from(columns.values(), ({ name }) => name), ...rows.map((cells) => Array.from(cells))];
}

/** Writes rows as one of several programs would. */
export function separatedText(rows, separator, choose) {
  const [quotesAll, isRagged] = [choose(4) === 0, choose(3) === 0];
  const cellText = (cell = "") => {
    const text = String(cell);
    const isQuoted = quotesAll || text.includes(separator) || /"|^ | $/.test(text);
    return isQuoted ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const line = (cells) => (isRagged ? cells : rows[0].map((_, i) => cells[i])).map(cellText).join(separator);
  return rows.map((cells) => `${line(cells)}\n`).join("");
}
