// Words values, types and origins briefly, for hovers, hints and lists of completions.
import { isDeepStrictEqual } from "node:util";
import { shortened } from "../../../diagnostics/phrases.js";
import { formatLine } from "../../../diagnostics/print.js";
import { toJson } from "../../../formats/json/write.js";
import type { Origin } from "../../../runtime/format/data/origin.js";
import { isIntegerType } from "../../../runtime/format/numbers.js";
import type { Shape } from "../../../schema/shape/shape.js";
import { toPlainData } from "../../origins.js";
import { linksOf } from "./links.js";

/** A list of lists is named this deep, since a schema may hold itself. */
const MAX_LIST_DEPTH = 2;

/** Returns a value as JSON on one line, cut to a width. */
export function brief(value: unknown, width = 60): string {
  const letters = [...toJson(toPlainData(value), "").slice(0, 2 * width + 2)];
  return letters.length > width ? `${letters.slice(0, width - 1).join("")}…` : letters.join("");
}

/** Returns a type as a designer reads it, such as `integer`, `Weapon` or `list of text`. */
export function typeNameOf(shape: Shape, depth = 0): string {
  const links = linksOf(shape).flatMap(({ targets = [], folder }) => (folder === undefined ? targets : "file"));
  const names = shape.types.flatMap((type) => {
    if (type === "array") return depth < MAX_LIST_DEPTH ? `list of ${typeNameOf(shape.item(0), depth + 1)}` : "list";
    if (type === "object") return shape.object?.isMap ? "map" : type;
    if (type === "boolean") return type;
    if (links.length > 0) return links;
    if (type === "string") return shape.members ? "enum" : "text";
    return isIntegerType(shape.number) ? "integer" : type;
  });
  return [...new Set(shape.types.length > 0 ? names : links)].join(" or ") || "any value";
}

/** Returns a sentence for each step by which a value came about, the first step first. */
export function describeOrigin(origin: Origin, value: unknown, inherited: unknown): string[] {
  if (origin.kind === "default") return ["It is the default."];
  const steps = [origin, ...(origin.before ?? [])].reverse();
  const sentences = steps.filter(matters).map((step) => {
    const { record, operator, operand } = step;
    const verb = {
      add: `adds ${brief(operand)}`,
      mul: `multiplies it by ${brief(operand)}`,
      remove: `removes ${brief(operand)}`,
      replace: "replaces it",
    }[operator ?? ""];
    return `${record} ${verb ?? "gives it"}, at ${formatLine(step)}.`;
  });
  const hidden = origin.overrides !== undefined && !origin.operator && inherited !== undefined;
  if (!hidden) return sentences;
  // A script's variable is inherited as the text that was written, and gets its type afterwards.
  const shown = typeof inherited === "string" && typeof value !== "string" ? shortened(inherited) : brief(inherited);
  return [...sentences, `Otherwise it would inherit ${shown} from ${origin.overrides}.`];
}

/** A transform may remove nothing, or remove items only to add them again, and the designer wrote neither step. */
function matters(step: Origin, index: number, steps: readonly Origin[]): boolean {
  const { operator, operand } = step;
  if (!Array.isArray(operand) || (operator !== "add" && operator !== "remove")) return true;
  const next = steps[index + 1];
  const isUndone =
    operator === "remove" &&
    next?.operator === "add" &&
    formatLine(next) === formatLine(step) &&
    isDeepStrictEqual(next.operand, operand);
  return operand.length > 0 && !isUndone;
}
