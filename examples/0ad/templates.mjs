// 0 A.D.'s entity templates, in bake's terms. `parent` and `op` need nothing here: see bake.json.

/** @type {import("gamebake").Transform} */
export default (entity, context) => ({ ...entity, children: convertAll(entity.children, context) });

function convertAll(nodes, context) {
  return nodes.flatMap((node, index) => {
    // The game lays a repeated element over the first. Left as it is, a repeat would make the field a list.
    const isRepeat = nodes.findIndex(({ name }) => name === node.name) < index;
    if (isRepeat) context.warning(node.at, `<${node.name}> is given twice`);
    const same = nodes.filter(({ name }) => name === node.name);
    if (node !== same.at(-1)) return [];
    return convert(same.length > 1 ? { ...node, children: same.flatMap(({ children }) => children) } : node, context);
  });
}

function convert(node, context) {
  if (node.isAttribute) return node;
  const has = (name) => node.children.some((child) => child.isAttribute && child.name === name);
  // The game does not mind if there is nothing to disable, replace or add to.
  const doing = (operator, content) => ({ ...node, ...content, operator, isLenient: true });
  const drop = doing("unset", { text: undefined, children: [] });
  if (has("disable")) return drop;
  const start = has("replace") ? [drop] : [];
  const children = convertAll(
    node.children.filter(({ name }) => name !== "replace" && name !== "datatype"),
    context,
  );
  if (!has("datatype")) return [...start, { ...node, children }];

  const tokens = [...(node.text ?? "").matchAll(/(-?)(\S+)/g)];
  const listed = (sign) =>
    tokens.filter((token) => token[1] === sign).map((token) => ({ value: token[2], at: placeOf(token, node) }));
  // Adding a token that is there already does not repeat it.
  const added = [doing("remove", { items: listed("") }), doing("add", { items: listed("") })];
  // Taking away one that is not there is a slip, which bake is left to report.
  return [...start, ...added, { ...doing("remove", { items: listed("-") }), isLenient: false }];
}

/** Exact, but for the carriage returns that the text has lost. */
function placeOf({ 0: token, index }, { at }) {
  return { ...at, start: at.start + index, end: at.start + index + token.length };
}
