// Tells the binder how INI is bound to a schema. binding-rules.ts explains each rule.
import type { BindingRules } from "../binding-rules.js";

export const INI_RULES: BindingRules = {
  isTyped: false,
  ignoresCase: true,
  nestsAtDots: true,
  repeatsNames: true,
  reopensObjects: true,
  numbersItems: true,
  directivePrefix: "$",
  operators: "sign",
  hasSchemaMember: false,
};
