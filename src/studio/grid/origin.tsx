// Shows where a value comes from: the asset itself, a parent, or the schema's default.
import { use } from "react";
import type { Handle } from "../../tree/handle.js";
import { Icon } from "../icons.js";
import { placeOf } from "../place.js";
import { hrefOf } from "../session/route.js";
import { GridContext } from "./context.js";
import { formatValue } from "./text.js";

const SIGNS: Readonly<Record<string, string>> = { add: "+", mul: "×", remove: "−" };

export type OriginKind = "own" | "overridden" | "inherited" | "default" | "absent" | "mixed";

export function originKindOf({ value, isMixed, origin, attributes }: Handle): OriginKind {
  if (isMixed) return "mixed";
  if (origin?.operator === "unset") return "overridden";
  if (value === undefined) return "absent";
  if (origin?.kind !== "own") return origin?.kind ?? "own";
  return origin.overrides !== undefined || attributes.default !== undefined ? "overridden" : "own";
}

/** The label at the end of a row. A list's item shows no origin, since it has the origin of its list. */
export function OriginTag({
  handle,
  readOnlyReason,
  isItem,
}: {
  handle: Handle;
  readOnlyReason: string | undefined;
  isItem: boolean;
}) {
  const { type, isFromSources } = use(GridContext);
  const { origin, attributes } = handle;
  const kind = originKindOf(handle);
  const fileAndLine = origin?.file && placeOf(origin);
  const parent = (words: string, key: string) => (
    <a
      className="origin"
      href={hrefOf("asset", `${type}:${key}`)}
      title={`${words} ${key} (${fileAndLine})`}
      tabIndex={-1}
    >
      {words} {key.split("/").at(-1)}
    </a>
  );
  const plain = (words: string, title = fileAndLine) => (
    <span className="origin" title={title}>
      {words}
    </span>
  );
  if (readOnlyReason)
    return (
      <span className="origin" title={readOnlyReason}>
        <Icon name="lock" /> read-only
      </span>
    );
  if (kind === "mixed") return plain("mixed");
  if (isItem || !isFromSources) return null;
  if (kind === "inherited") return origin?.record === undefined ? plain("inherited") : parent("from", origin.record);
  if (kind === "default") return plain("default");
  if (kind !== "overridden") return null;
  if (origin?.operator === "unset")
    return origin.overrides ? parent("dropped from", origin.overrides) : plain("dropped");
  const sign = SIGNS[origin?.operator ?? ""];
  if (origin?.overrides === undefined) return plain("not default", `The default is ${formatValue(attributes.default)}`);
  return parent(sign ? `${sign} ${formatValue(origin.operand).slice(0, 12)} on` : "overrides", origin.overrides);
}
