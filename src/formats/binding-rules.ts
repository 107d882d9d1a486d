// Lists the ways in which formats differ after parsing. Each object and element of a document carries the rules of its
// format, so the binder follows a rule and never asks which format a file has.

export interface BindingRules {
  /** The syntax gives each value its type, as in JSON. Otherwise values are text, and the schema gives the type. */
  readonly isTyped: boolean;
  /** A value without quotes has a type from the syntax only where the schema leaves that open. */
  readonly hasPlainScalars?: boolean;
  /** A file may hold several documents. They are read as a list, but a file that has only one is not. */
  readonly hasDocuments?: boolean;
  /** A name matches a field in any letter case. */
  readonly ignoresCase: boolean;
  /** The name `a.b` means the field `b` of the object `a`, where the schema allows that. */
  readonly nestsAtDots: boolean;
  /** A name may be written several times, to give the items of a list. */
  readonly repeatsNames: boolean;
  /** An object whose name is written again continues the first object, unless the schema wants a list there. */
  readonly reopensObjects: boolean;
  /** An object whose names are all numbers gives the items of a list, where the schema wants one. */
  readonly numbersItems: boolean;
  /** The prefix of the directives `extends` and `abstract`. */
  readonly directivePrefix: "$" | "";
  /**
   * The syntax of operators: `sign` is `hp += 5` and `$unset = hp`, `attribute` is `<hp op="add">`, and `object` is
   * `"hp": {"$add": 5}`.
   */
  readonly operators: "sign" | "attribute" | "object";
  /** A file may name its schema for text editors in a top-level `$schema` member, which is not baked. */
  readonly hasSchemaMember: boolean;
}

/** The rules for plain data, whether it was read from JSON or made by a program. */
export const DATA_RULES: BindingRules = {
  isTyped: true,
  ignoresCase: false,
  nestsAtDots: false,
  repeatsNames: false,
  reopensObjects: false,
  numbersItems: false,
  directivePrefix: "$",
  operators: "object",
  hasSchemaMember: true,
};
