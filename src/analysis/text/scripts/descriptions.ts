// Describes what a name in a script means: a heading written as a script would declare it, and its help. Hovers,
// signatures and completions all show these.
import type { Range } from "../../../diagnostics/source-text.js";
import type { Project } from "../../../repo/project.js";
import { shapeOfType } from "../../../repo/scripts/content-types.js";
import { contentType, describeType, NOTHING, type Type } from "../../../runtime/format/bytecode/types.js";
import { BUILT_INS } from "../../../script/check/built-ins.js";
import type { NameMeaning } from "../../../script/check/listener.js";
import { parametersOnList } from "../../../script/check/lists.js";
import type { Callable, DescribedBinding } from "../../../script/declarations.js";
import { parameterText } from "../../../script/reference.js";
import { descriptionOf, type ScriptFile, type ScriptMember } from "../../../script/syntax/tree.js";
import { describeField, helpOf } from "../field-help.js";
import { BUILT_IN_HELP, LIST_FUNCTION_HELP } from "./built-in-help.js";
import type { CheckedScript } from "./checked-script.js";

export interface NameDescription {
  readonly heading: string;
  /** The parameters with their ranges in the heading, if the name can be called. */
  readonly parameters?: readonly (Range & { readonly name: string })[];
  readonly help: string | undefined;
}

/** Returns one description, or several for a name that scripts declare in different ways. */
export function describeName(
  project: Project,
  script: CheckedScript,
  name: string,
  meaning: NameMeaning,
): NameDescription[] {
  const { symbols, tree } = script;
  const binding = symbols.bindings.get(name);
  switch (meaning.kind) {
    case "variable":
    case "function":
    case "state":
      return script.declarationsOf(meaning).map((node) => describeMember(tree, node));
    case "native":
    case "event":
      return binding ? [describeBinding(binding)] : [];
    case "sent":
      return binding?.binding.kind === "event"
        ? [describeBinding(binding)]
        : symbols.function(name).map((each) => describeCallable("Function ", each, "", undefined));
    case "entityVariable":
      return symbols.variable(name).map((type) => ({ heading: parameterText({ name, type }), help: undefined }));
    case "quest":
      return [{ heading: `Quest ${name}`, help: undefined }];
    case "builtIn":
      return [describeBuiltIn(name)];
    case "listFunction": {
      const [result, help] = LIST_FUNCTION_HELP[name] ?? [];
      const parameters = parametersOnList(name, meaning.owner);
      return [describeCallable("", { name, parameters, result: result || NOTHING }, "", help)];
    }
    case "part":
      return [{ heading: `Number ${name}`, help: name === "count" ? "How many items the list has." : undefined }];
    case "type":
    case "asset": {
      const shape = shapeOfType(project.setup, contentType(name));
      const help = shape && helpOf(shape);
      if (meaning.kind === "asset") return [withParameters(name, ["String key"], `: ${name}`, help)];
      return shape ? [{ heading: name, help }] : [];
    }
    case "field":
      return describeContentField(project, script, meaning.owner, name);
    default:
      return [];
  }
}

function describeContentField(project: Project, script: CheckedScript, owner: Type, name: string): NameDescription[] {
  const type = script.symbols.field(owner, name)?.type;
  const shape = shapeOfType(project.setup, owner)?.object?.member(name);
  const help = shape && describeField(shape).join("\n");
  return type ? [{ heading: parameterText({ name, type }), help: help || undefined }] : [];
}

/** Describes a declaration by its own text. */
export function describeMember(tree: ScriptFile, node: ScriptMember): NameDescription {
  const help = descriptionOf(tree, node) || undefined;
  const textOf = ({ start, end }: Range) => tree.source.text.slice(start, end).replace(/\s*[\r\n]\s*/g, " ");
  const heading = textOf({ start: node.start, end: node.name.end });
  if (!("parameters" in node)) return { heading, help };
  const result = node.result ? `: ${textOf(node.result)}` : "";
  const parameters = node.parameters.map(({ type, name, value }) =>
    [textOf(type), name.text, ...(value ? ["=", textOf(value)] : [])].join(" "),
  );
  return withParameters(heading, parameters, result, help);
}

function describeBinding({ binding, description }: DescribedBinding): NameDescription {
  const { kind, name, result, waits, until } = binding;
  const help = description || undefined;
  if (kind === "property") return { heading: `Native ${describeType(result)} ${name}`, help };
  const ending = `${waits ? " Waits" : ""}${until ? ` Until ${until}` : ""}`;
  return describeCallable(kind === "event" ? "Event " : "Native Function ", binding, ending, help);
}

function describeBuiltIn(name: string): NameDescription {
  const [result, help, parameters = BUILT_INS.get(name)?.heading] = BUILT_IN_HELP.get(name) ?? [];
  if (parameters === undefined) return { heading: `${result} ${name}`, help };
  return withParameters(name, parameters ? parameters.split(", ") : [], result ? `: ${result}` : "", help);
}

function describeCallable(keywords: string, callable: Callable, ending: string, help: string | undefined) {
  const { name, parameters, result } = callable;
  const gives = result === NOTHING ? "" : `: ${describeType(result)}`;
  return withParameters(keywords + name, parameters.map(parameterText), gives + ending, help);
}

/** Each parameter is a type and a name, and perhaps a default. */
function withParameters(
  beginning: string,
  written: readonly string[],
  ending: string,
  help: string | undefined,
): NameDescription {
  let start = beginning.length + 1;
  const parameters = written.map((text) => {
    const parameter = { name: text.replace(/ = .*/s, "").replace(/.* /s, ""), start, end: start + text.length };
    start = parameter.end + 2;
    return parameter;
  });
  return { heading: `${beginning}(${written.join(", ")})${ending}`, parameters, help };
}
