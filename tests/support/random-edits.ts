// Random commands on the assets of random-text.ts.

const PIECES = [..." ,;#=[]<>&'\"\\/é名%", "a", "B", "007", "true", " ; ", "]]>", "<!--", "//"];
export const pick = (choose, choices) => choices[choose(choices.length)];

function randomValue(schema, choose) {
  const times = (make) => Array.from({ length: choose(4) }, make);
  if (schema.enum) return pick(choose, schema.enum);
  if (schema.type === "array") return times(() => randomValue(schema.items, choose));
  if (schema.type === "string") return times(() => pick(choose, PIECES)).join("");
  if (schema.type !== "object")
    return { integer: choose(200) - 50, number: choose(999) / 8, boolean: choose(2) === 0 }[schema.type];
  const fields = Object.entries(schema.properties).filter(() => choose(3) > 0);
  return Object.fromEntries(fields.map(([name, inner]) => [name, randomValue(inner, choose)]));
}

/** Makes the change in `asset`, and gives the commands that should do the same. */
export function randomEdit(asset, schema, choose, path = []) {
  const step = Array.isArray(asset) ? choose(asset.length) : pick(choose, Object.keys(schema.properties));
  const inner = schema.items ?? schema.properties[step];
  const [here, old] = [[...path, step], asset[step]];
  if (inner.properties && old && choose(4) > 0) return randomEdit(old, inner, choose, here);
  if (inner.items && old && choose(5) > 0) {
    const op = old.length === 0 ? "insert" : pick(choose, ["insert", "remove", "move", "inside"]);
    if (op === "inside") return randomEdit(old, inner, choose, here);
    const [index, to, value] = [
      choose(old.length + Number(op === "insert")),
      choose(old.length || 1),
      randomValue(inner.items, choose),
    ];
    if (op === "insert") old.splice(index, 0, value);
    else old.splice(to, 0, ...old.splice(index, 1).slice(op === "move" ? 0 : 1));
    return { op, path: here, index, to, value: structuredClone(value) };
  }
  if (old !== undefined && !Array.isArray(asset) && choose(3) === 0) {
    delete asset[step];
    return { op: "unset", path: here };
  }
  asset[step] = randomValue(inner, choose);
  return { op: "set", path: here, value: structuredClone(asset[step]) };
}
