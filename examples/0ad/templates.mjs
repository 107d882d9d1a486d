// 0 A.D.'s entity templates, in bake's terms. `parent` and `op` need nothing here: see bake.json.

/** @type {import("gamebake").Transform} */
export default (entity, context) => ({ ...entity, children: convertAll(entity.children, context) });

function convertAll(nodes, context) {
  const converted = [];
  const names = nodes.map(({ name }) => name);
  nodes.forEach((node, index) => {
    // The game lays a repeated element over the first. Left as it is, a repeat would make the field a list.
    const isRepeat = names.indexOf(node.name) < index;
    if (isRepeat) context.warning(node.at, `<${node.name}> is given twice`);
    if (names.includes(node.name, index + 1)) return;
    converted.push(...convert(isRepeat ? withRepeats(node, nodes) : node, context));
  });
  return converted;
}

function withRepeats(last, nodes) {
  return { ...last, children: nodes.filter(({ name }) => name === last.name).flatMap(({ children }) => children) };
}

/** Returns the nodes that stand for one of the game's. */
function convert(node, context) {
  if (node.isAttribute || node.children.length === 0) return [node];
  if (has(node, "disable")) return [drop(node)];
  const start = has(node, "replace") ? [drop(node)] : [];
  const children = convertAll(
    node.children.filter(({ name }) => name !== "replace" && name !== "datatype"),
    context,
  );
  if (!has(node, "datatype")) return [...start, { ...node, children }];

  const added = [];
  const removed = [];
  for (const token of (node.text ?? "").matchAll(/(-?)(\S+)/g))
    (token[1] ? removed : added).push({ value: token[2], at: placeOf(token, node) });
  // `...node` comes last because Node is slow to add members to a copy.
  return [
    ...start,
    // Adding a token that is there already does not repeat it. The game does not mind if there is nothing to add to.
    { operator: "remove", isLenient: true, items: added, ...node },
    { operator: "add", isLenient: true, items: added, ...node },
    // Taking away one that is not there is a slip, which bake is left to report.
    { operator: "remove", items: removed, ...node },
  ];
}

function has(node, attribute) {
  return node.children.some((child) => child.isAttribute && child.name === attribute);
}

/** The game does not mind if there is nothing to disable or replace. */
function drop(node) {
  return { operator: "unset", isLenient: true, ...node, text: undefined, children: [] };
}

/** Exact, but for the carriage returns that the text has lost. */
function placeOf({ 0: token, index }, { at }) {
  return { file: at.file, start: at.start + index, end: at.start + index + token.length };
}
