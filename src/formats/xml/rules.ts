// Tells the binder how XML is bound to a schema. binding-rules.ts explains each rule.
import type { BindingRules } from "../binding-rules.js";

export const XML_RULES: BindingRules = {
  isTyped: false,
  ignoresCase: false,
  nestsAtDots: false,
  repeatsNames: true,
  reopensObjects: false,
  numbersItems: false,
  directivePrefix: "",
  operators: "attribute",
  hasSchemaMember: false,
};
