// Short ways to write schemas.

export const string = { type: "string" };
export const integer = { type: "integer" };
export const number = { type: "number" };
export const boolean = { type: "boolean" };
export const list = (items, more = {}) => ({ type: "array", items, ...more });
export const map = (values, more = {}) => ({ type: "object", additionalProperties: values, ...more });
export const object = (properties, more = {}) => ({ type: "object", properties, additionalProperties: false, ...more });
export const variant = (kind, properties) => object({ kind: { const: kind }, ...properties }, { required: ["kind"] });

export const unit = object({
  name: string,
  hp: integer,
  speed: number,
  flying: boolean,
  size: { enum: ["small", "large"] },
  tags: list(string),
  path: list(integer),
  bite: object({ damage: integer, range: integer }),
  drops: list(object({ item: string, odds: object({ day: number }) })),
});

const appended = (items) => list(items, { "x-merge": "append" });

/** A type whose lists merge with their parents'. */
export const machine = object({
  tags: appended(string),
  parts: list(object({ type: string, size: integer, mass: integer, marks: appended(string) }), {
    "x-merge": { by: "type" },
  }),
  body: object({ coats: appended(string), hp: integer }),
});
