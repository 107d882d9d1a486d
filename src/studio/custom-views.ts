// Chooses the view for a type's assets. Nearly every type is shown in the property grid, and this is the only file of
// the studio that knows the exceptions.
import type { ComponentType } from "react";
import { SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import { ScriptBody } from "./quests/script-body.js";

/** A view that replaces the grid. It shows one asset and that asset's diagnostics, and offers no duplicating. */
interface CustomView {
  readonly Body: ComponentType<{ assetKey: string; file: string | undefined; line: number }>;
  /** What the assets are called at the start of a sentence. */
  readonly pluralName: string;
}

const CUSTOM_VIEWS = new Map<string, CustomView>([[SCRIPT_TYPE, { Body: ScriptBody, pluralName: "Scripts" }]]);

/** Returns undefined for a type whose assets are shown in the grid. */
export function customViewOf(type: string): CustomView | undefined {
  return CUSTOM_VIEWS.get(type);
}
