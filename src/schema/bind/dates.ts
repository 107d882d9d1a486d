// Binds the dates that a workbook stores. A spreadsheet turns `1/2` and `MARCH1` into dates as they are typed, so a date
// in a field that wants none is a mistake, even if the field is text.
import { type Diagnostic, error } from "../../diagnostics/diagnostic.js";
import type { TextNode } from "../../formats/document.js";
import type { Shape } from "../shape/shape.js";

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:T([\d:.]+)(Z|[+-][\d:]+)?)?$/;
const TIME = /^(\d+):(\d\d):([\d.]+)$/;

/** Returns the date in the field's format. A workbook has no time zones, so its times are taken as UTC. */
export function readDate({ text }: TextNode, shape: Shape): string | undefined {
  const [, day, time = "00:00:00", zone = "Z"] = ISO_DATE.exec(text) ?? [];
  const formats = shape.has("string") ? shape.keywords("format") : [];
  if (!day) return readTime(text, formats);
  if (formats.includes("date") && !/[1-9]/.test(time)) return day;
  return formats.includes("date-time") ? `${day}T${time}${zone}` : undefined;
}

/** A spreadsheet stores a time of day and a length of time alike. A duration cannot have a fraction of a second. */
function readTime(text: string, formats: readonly unknown[]): string | undefined {
  const [, hours, minutes, seconds] = TIME.exec(text)?.map(Number) ?? [];
  if (formats.includes("time") && hours !== undefined && hours < 24) return `${text}Z`;
  return formats.includes("duration") && Number.isInteger(seconds) ? `PT${hours}H${minutes}M${seconds}S` : undefined;
}

export function strayDate(node: TextNode, shape: Shape, subject: string): Diagnostic {
  if (shape.keyword("format") === "date" && ISO_DATE.test(node.text))
    return error("wrong-type", node, `${subject} is a date with no time of day, and this cell holds ${node.text}`);
  const [kind, formats] = ISO_DATE.test(node.text)
    ? ["date", /T.*[1-9]/.test(node.text) ? '"date-time"' : '"date"']
    : ["time", '"time" or "duration"'];
  const hint = `format the cell as text or as a number and type it again, or give the field "format": ${formats}`;
  return error("wrong-type", node, `this cell holds the ${kind} ${node.text}, and ${subject} is no ${kind}`, hint);
}
