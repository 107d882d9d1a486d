// The parts from which the cases of bench/growth.js make their projects.

export const string = { type: "string" };
export const integer = { type: "integer" };
export const object = (properties, more) => ({ type: "object", properties, additionalProperties: false, ...more });

export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
export const many = (n, make) => Object.fromEntries(times(n, make));
export const lines = (n, make) => `${times(n, make).join("\n")}\n`;

export const UNIT = object({
  name: string,
  hp: { ...integer, minimum: 0 },
  rival: { ...string, "x-ref": "T" },
  icon: { ...string, "x-file": "art" },
});

/** Returns the files of a project with one type, `T`, whose sources are in `t/`. */
export function oneType(schema, files, source = {}, more = {}) {
  const sources = [{ files: "t/*", ...source }];
  return { "bake.json": { types: { T: { schema: "t.json", sources } }, ...more }, "t.json": schema, ...files };
}

/** Returns the files of a project whose `n` records, `unit_0` and so on, are in one JSON file. */
export function oneFile(schema, n, recordAt, more = {}) {
  const records = many(n, (i) => [`unit_${i}`, recordAt(i)]);
  return oneType(schema, { "t/all.json": JSON.stringify(records, null, 2) }, { records: "/*" }, more);
}

export const SCRIPTS = { scripts: { sources: ["s/*.zephyr"] } };

/** Returns a case in which `bake check` must find exactly `n` errors, and print `shows`. */
export function errors(size, filesAt, shows) {
  return { size, at: (n) => ({ files: filesAt(n), command: ["check"], status: 1, shows: [shows, `\n${n} errors`] }) };
}
