// Writes a value as YAML in the many ways that people do. It owes nothing to the source's writer.

const isObject = (value) => typeof value === "object" && !Array.isArray(value);
const indented = (text, spaces) => text.replace(/\n(?=.)/g, `\n${" ".repeat(spaces)}`);

/**
 * `choose(n)` picks among the ways to write each thing. With `shares`, a value that was written before may be an alias,
 * a mapping may merge an earlier one, and no string needs a schema to be read right.
 */
export function writeYaml(root, choose = (_) => 0, shares = false) {
  const [step, listStep] = [[2, 4, 1][choose(3)], [2, 0, 1][choose(3)]];
  const comment = () => ["", "", "  # note"][choose(3)];
  const anchors = [];
  let count = 0;

  const scalar = (value) => {
    if (typeof value === "boolean" && !shares) return [`${value}`, value ? "Yes" : "No"][choose(2)];
    if (typeof value !== "string") return String(value);
    if (/^\w+$/.test(value) && !(shares && /^(\d+|true|null)$/.test(value)) && choose(3) < 2) return value;
    return choose(2) === 0 && !value.includes("\n") ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value);
  };

  /** Gives `write` the members to write and any merge key, and returns its text as an alias or with an anchor. */
  const shared = (value, write) => {
    const same = anchors.find((each) => JSON.stringify(each.value) === JSON.stringify(value));
    if (same && choose(4) > 0) return ` *${same.name}`;
    const isBase = (each) => isObject(each.value) && Object.keys(each.value).every((name) => name in value);
    const base = isObject(value) && choose(2) === 0 ? anchors.findLast(isBase) : undefined;
    const entries = Object.entries(value).filter(
      ([name, member]) => JSON.stringify(base?.value[name]) !== JSON.stringify(member),
    );
    const name = shares && choose(2) === 0 ? `n${count++}` : undefined;
    const text = write(entries, base ? [`<<: *${base.name}`] : [], name ? ` &${name}` : "");
    if (name) anchors.push({ name, value });
    return text;
  };

  const brackets = (value, entries, merge, mayBreak) => {
    const parts = [
      ...merge,
      ...entries.map(([name, member]) => (isObject(value) ? `${name}:${flow(member)}` : flow(member).trim())),
    ];
    const [open, close] = isObject(value) ? "{}" : "[]";
    if (mayBreak && choose(3) === 0)
      return `${open}${parts.map((part) => `\n  ${part},${comment()}`).join("")}\n${mayBreak}${close}`;
    const padding = ["", " "][choose(2)];
    return open + padding + parts.join(", ") + padding + close;
  };

  const flow = (value) =>
    shared(
      value,
      (entries, merge, anchor) =>
        `${anchor} ${typeof value === "object" ? brackets(value, entries, merge, "") : scalar(value)}`,
    );

  const lines = (value, entries, merge) =>
    [
      ...merge,
      ...entries.map(([name, member]) =>
        isObject(value) ? `${name}:${block(member, false)}` : `-${block(member, true)}`,
      ),
    ]
      .map((line, i) => (i > 0 ? ["", "", "\n", "# remark\n"][choose(4)] : "") + line)
      .join("\n");

  const block = (value, isItem) =>
    shared(value, (entries, merge, anchor) => {
      if (typeof value === "string" && /^\S(.*\S)?$/.test(value) && choose(6) === 0)
        return `${anchor} ${"|>"[choose(2)]}-${comment()}\n     ${value}`;
      if (typeof value !== "object") return `${anchor}${" ".repeat(1 + choose(2))}${scalar(value)}${comment()}`;
      if (entries.length + merge.length === 0 || choose(3) === 2)
        return `${anchor} ${brackets(value, entries, merge, " ")}${comment()}`.replace(
          /\n ([\]}])/,
          ["\n $1", "\n$1"][choose(isItem ? 1 : 2)],
        );
      const text = lines(value, entries, merge);
      if (isItem && !anchor && choose(4) < 3) return ` ${indented(text, 2)}`;
      return anchor + comment() + indented(`\n${text}`, isItem ? 2 : isObject(value) ? step : listStep);
    });

  return `${["", "# note\n", "---\n"][choose(3)]}${lines(root, Object.entries(root), [])}\n`;
}
