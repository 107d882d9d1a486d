// `bake check --against`: what would break a game that was compiled with an earlier build.
import { type Diagnostic, error, type RangeOrFile } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/phrases.js";
import type { Project } from "../repo/project.js";
import type { Setup } from "../repo/setup.js";
import { type Bytecode, SCRIPT_TYPE } from "../runtime/format/bytecode/bytecode.js";
import { adapt } from "../runtime/loader/evolution/adapt.js";
import type { OpenBuild } from "../runtime/loader/load.js";
import type { Shape } from "../schema/shape/shape.js";
import { makePlan } from "./plan.js";

const HINTS = {
  broken: 'put it back, or if it was renamed, say so with "x-was" or "x-was-members"',
  unknown: "if that game loads with allowUnknownMembers, add --allow-unknown-members",
  moved: "code that flatc generated would misread it; restore bake.lock from that build's commit if it was lost",
};

/** `setup` is that of the target which was shipped. */
export function faultsAgainst(
  project: Project,
  setup: Setup,
  shipped: OpenBuild,
  allowsUnknownMembers: boolean,
): Diagnostic[] {
  const isBroken = (type: string) => setup.types.has(type) && !setup.types.get(type)?.schema;
  const { mismatches } = adapt(makePlan(setup, project.recorder).model, shipped.model);
  const faults = mismatches
    .filter(({ kind, path }) => !isBroken(path[0] as string) && (kind !== "unknown" || !allowsUnknownMembers))
    .map(({ kind, message, path: [type = "", ...steps] }) => {
      const shape = setup.types.get(type)?.shape;
      return error(
        "incompatible",
        (shape && placeIn(shape, steps)) ?? setup.file.rangeOf("types"),
        message,
        HINTS[kind],
      );
    });
  return [...faults, ...newNatives(project, shipped)];
}

/** Where the schema has the field; if it is gone, what held it. */
function placeIn(shape: Shape, [step, ...rest]: readonly string[], depth = 0): RangeOrFile | undefined {
  const own = shape.alternatives[0]?.nodes[0]?.rangeOf();
  const field = step === undefined ? undefined : shape.object?.fields.get(step);
  const through = shape.list ? shape.item(0) : shape.object?.isMap ? shape.object.rest?.shape : undefined;
  const inner = field
    ? placeIn(field.shape, rest)
    : step !== undefined && through && depth < 8
      ? placeIn(through, [step, ...rest], depth + 1)
      : undefined;
  return inner ?? own;
}

function newNatives({ assets }: Project, { content, model }: OpenBuild): Diagnostic[] {
  const scripts = model.types.some(({ isBytecode }) => isBytecode)
    ? (content.all(SCRIPT_TYPE) as Bytecode[])
    : undefined;
  const known = new Map(scripts?.flatMap(({ natives }) => natives.map((native) => [native.name, native])));
  return (scripts ? (assets.scripts?.bindings ?? []) : []).flatMap(({ binding: { kind, name, result }, location }) => {
    const old = known.get(name);
    if (kind === "event" || (old?.type === result && old.isProperty === (kind === "property"))) return [];
    const message = old
      ? `the native ${quote(name)} has changed its type`
      : `the native ${quote(name)} is new, so that game lacks it`;
    return {
      ...error("incompatible", location.file, message),
      ...location,
      endLine: location.line,
      endColumn: location.column + name.length,
    };
  });
}
