// Finds the strings of a value that `x-translate` marks, by the branches that the value matches, and reports the marks
// that can mean nothing.
import { error, type Report } from "../../diagnostics/diagnostic.js";
import { isMembers } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { childOf, type Path } from "../../runtime/format/data/paths.js";
import type { FinishPlan } from "../../schema/finish/plans.js";
import {
  flatten,
  inPlaceSubschemasOf,
  keywordOf,
  nodesLeadingTo,
  reachable,
  type SchemaNode,
  strictOf,
} from "../../schema/node.js";
import type { Schema } from "../../schema/schemas.js";
import { listsValues } from "../../schema/shape/alternatives.js";
import type { Shape } from "../../schema/shape/shape.js";
import { approximate } from "../../schema/validate/keywords.js";

/** What a schema says of a marked string. */
interface Mark {
  readonly isMessage: boolean;
  readonly maxLength: number | undefined;
}

export interface MarkedText extends Mark {
  readonly path: Path;
  readonly source: string;
  /** The description of the field, or of the list or map that the text is in. */
  readonly help: string | undefined;
  /** The schema whose default gave the text, if no record did. */
  readonly defaultOf: SchemaNode | undefined;
}

const markingNodeOf = (nodes: readonly SchemaNode[]) => nodes.find(({ keywords }) => "x-translate" in keywords);
const isMarking = ({ keywords }: SchemaNode) => !!keywords["x-translate"];

const markOf = oncePer(({ nodes }: FinishPlan): Mark | undefined => {
  const kind = keywordOf(nodes, "x-translate");
  // A constant that one branch lists is a name for the game's code, even if a marked branch accepts it too.
  if (!kind || nodes.map(strictOf).some(listsValues)) return undefined;
  const limits = nodes.flatMap((node) => (strictOf(node).keywords.maxLength as number | undefined) ?? []);
  return { isMessage: kind === "icu", maxLength: limits.length > 0 ? Math.min(...limits) : undefined };
});

const helpOf = oncePer(({ nodes }: FinishPlan) => {
  const help = keywordOf(nodes, "description") ?? keywordOf(nodes, "title");
  return typeof help === "string" ? help : undefined;
});

/** Returns a test of whether there can be a text at or below a plan, or undefined if the schema marks nothing. */
const textTestOf = oncePer(({ root }: Schema) => {
  const leading = nodesLeadingTo([root], isMarking);
  return leading.size > 0 ? oncePer(({ nodes }: FinishPlan) => nodes.some((node) => leading.has(node))) : undefined;
});

export function hasMarks(schema: Schema): boolean {
  return !!textTestOf(schema);
}

/** Returns the marked strings that are not empty. `finished` is the `written` value with its defaults. */
export function markedTexts(schema: Schema, written: unknown, finished: unknown): MarkedText[] {
  const found: MarkedText[] = [];
  const mayHaveTexts = textTestOf(schema);
  const walk = (value: unknown, own: unknown, declared: FinishPlan, outer: Outer): void => {
    // Branches are chosen before defaults are filled in, as they were when the value was finished.
    const plan = (declared.hasChoices && declared.narrow(approximate(own ?? value))) || declared;
    const { path, defaultOf } = outer;
    const help = helpOf(plan) ?? outer.help;
    if (typeof value === "string") {
      const mark = markOf(plan);
      if (mark && value !== "") found.push({ path, source: value, help, defaultOf, ...mark });
    } else if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) {
        const inner = plan.item(index);
        if (mayHaveTexts?.(inner)) walk(item, childOf(own, index), inner, { path: [...path, index], help, defaultOf });
      }
    } else if (isMembers(value)) {
      for (const name in value) {
        const inner = plan.member(name);
        if (!inner || !mayHaveTexts?.(inner)) continue;
        const member = childOf(own, name);
        const filled = member === undefined ? plan.defaults.find((each) => each.name === name) : undefined;
        const isField = plan.nodes.some(({ properties }) => properties?.has(name));
        walk(value[name], member === undefined ? filled?.value : member, inner, {
          path: [...path, name],
          help: isField ? undefined : help,
          defaultOf: filled?.node ?? defaultOf,
        });
      }
    }
  };
  if (mayHaveTexts) walk(finished, written, schema.plan, { path: [], help: undefined, defaultOf: undefined });
  return found;
}

type Outer = Pick<MarkedText, "path" | "help" | "defaultOf">;

/** Reports each `x-translate` that marks no text, since its author would believe that something is translated. */
export function checkMarks(schema: Schema, report: Report): void {
  if (!hasMarks(schema)) return;
  const refuse = (node: SchemaNode, [message, hint]: Refusal) =>
    report(error("bad-schema", node.rangeOf("x-translate"), `"x-translate" ${message}`, hint));
  for (const node of schema.nodes.map(strictOf)) {
    const marking = markingNodeOf(flatten([node]));
    const refusal = marking && isMarking(marking) ? whyNoText(node, schema.shape.shapes.of([[node]])) : undefined;
    if (marking && refusal) refuse(marking, refusal);
    for (const [keyword, inner] of Object.entries(testsOf(node))) {
      // A definition that marks a field elsewhere may well be used in a test too.
      const own = reachable(inner ? [inner] : [], inPlaceSubschemasOf).filter((each) => !each.isRefTarget);
      for (const each of own.filter(isMarking))
        refuse(each, [`does nothing inside "${keyword}"`, "put it on the schema of a field, an item or a map's value"]);
    }
  }
}

type Refusal = readonly [message: string, hint?: string];

/** Returns the subschemas that only test a value or a name, and describe none that is baked. */
function testsOf({ propertyNames, not, condition, contains }: SchemaNode) {
  return { propertyNames, not, if: condition?.if, contains };
}

function whyNoText(node: SchemaNode, shape: Shape): Refusal | undefined {
  const link = ["x-ref", "x-file"].find((keyword) => keywordOf(flatten([node]), keyword) !== undefined);
  if (link) return [`cannot stand with "${link}"`, "a translated name would name nothing"];
  if (shape.members) return ["cannot mark the members of an enum", "give the text that players see a field of its own"];
  if (shape.isAny || shape.has("string")) return undefined;
  if (shape.has("array")) return ["marks a string, and this is a list", 'put it in "items"'];
  if (shape.has("object")) return ["marks a string, and this is an object", "put it on the fields or the map's values"];
  return ["marks a string, and this value cannot be one"];
}
