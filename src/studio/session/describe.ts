// Says in a few words what an edit does, for the banner of an edit that could not be sent.
import { describePath } from "../../runtime/format/data/paths.js";
import { type Command, isValueCommand } from "../../tree/commands.js";

export function describeCommands(commands: readonly Command[]): string {
  const [first, ...others] = commands.filter(({ op }) => op !== "expect");
  const field = first && isValueCommand(first) ? ` ${describePath(first.path)}` : "";
  const value = first?.op === "set" && typeof first.value !== "object" ? ` = ${first.value}` : ` (${first?.op})`;
  return `${first?.id}${field}${value}${others.length > 0 ? `, and ${others.length} more` : ""}`;
}
