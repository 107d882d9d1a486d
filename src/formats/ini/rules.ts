// How INI binds to a schema.
import type { BindingRules } from "../binding-rules.js";

export const INI_RULES: BindingRules = {
  isTyped: false,
  ignoresCase: true,
  nestsAtDots: true,
  repeatsNames: true,
  reopensObjects: true,
  directivePrefix: "$",
  operators: "sign",
  hasSchemaMember: false,
};
