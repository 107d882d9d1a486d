// Tells the binder how a table is bound to a schema: as INI is, with a column's name for the name of an entry.
import type { BindingRules } from "../binding-rules.js";
import { INI_RULES } from "../ini/rules.js";

export const TABLE_RULES: BindingRules = { ...INI_RULES };
