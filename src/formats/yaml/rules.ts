// YAML binds as JSON does, except that the schema says what a plain scalar is.
import { type BindingRules, DATA_RULES } from "../binding-rules.js";

export const YAML_RULES: BindingRules = { ...DATA_RULES, hasPlainScalars: true, hasDocuments: true };
