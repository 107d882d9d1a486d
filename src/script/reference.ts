// Writes the reference page for designers: the project's natives and events, as Markdown.
import { describeType, NOTHING } from "../runtime/format/bytecode/types.js";
import type { Binding, DeclaredParameter, DescribedBinding, Literal } from "./declarations.js";
import { toStringLiteral } from "./syntax/string-literals.js";

const SECTIONS = [
  ["native", "Functions", "Scripts call these, and the game does them."],
  ["property", "Properties", "Every entity has these, as in `parentEntity.name`."],
  ["event", "Events", "The game sends these. To handle one, write a `Function` of its name."],
] as const;

export function referencePage(bindings: readonly DescribedBinding[]): string {
  const sections = SECTIONS.flatMap(([kind, title, introduction]) => {
    const entries = bindings.filter(({ binding }) => binding.kind === kind);
    const first = entries[0]?.binding.name ?? "";
    return entries.length > 0
      ? [`## ${title}`, introduction.replace(".name", () => `.${first}`), ...entries.flatMap(entryOf)]
      : [];
  });
  return [
    "# What scripts can use",
    ...(sections.length > 0 ? sections : ["No script declares a `Native` or an `Event`."]),
  ].join("\n\n");
}

function entryOf({ binding, description, position }: DescribedBinding): string[] {
  const remarks = [
    binding.waits && "The script waits until the game has finished this.",
    binding.until && `It lasts until \`${binding.until}\`.`,
    `Declared in \`${position.file}\`.`,
  ];
  const text = description.replace(/\{(\w+)\}/g, "`$1`");
  return [
    `### ${binding.name}`,
    `\`\`\`zephyr\n${signatureText(binding)}\n\`\`\``,
    ...(text ? [text] : []),
    remarks.filter((each) => each).join(" "),
  ];
}

function signatureText({ kind, name, parameters, result }: Binding): string {
  if (kind === "property") return `${describeType(result)} ${name}`;
  const written = parameters.map(parameterText);
  return `${kind === "event" ? "Function " : ""}${name}(${written.join(", ")})${result === NOTHING ? "" : `: ${describeType(result)}`}`;
}

/** Returns a parameter as a script declares it. */
export function parameterText({ type, name, default: literal }: DeclaredParameter): string {
  return `${describeType(type)} ${name}${literal === undefined ? "" : ` = ${literalText(literal)}`}`;
}

function literalText(literal: Literal): string {
  if (typeof literal !== "object" || literal === null)
    return typeof literal === "string" ? toStringLiteral(literal) : String(literal);
  return "vector" in literal
    ? `Vec${literal.vector.length}(${literal.vector.join(", ")})`
    : `[${literal.map(literalText).join(", ")}]`;
}
