// `bake check --against` finds what in the project would break a game that was compiled with an earlier build.
import { type Diagnostic, error, type RangeOrFile } from "../diagnostics/diagnostic.js";
import type { Project } from "../repo/project.js";
import type { Setup } from "../repo/setup.js";
import { adapt } from "../runtime/loader/evolution/adapt.js";
import type { OpenBuild } from "../runtime/loader/load.js";
import type { Shape } from "../schema/shape/shape.js";
import { makePlan } from "./plan.js";

const HINTS = {
  broken: 'put it back, or if it was renamed, say so with "x-was" or "x-was-members"',
  unknown: "if that game loads with allowUnknownMembers, add --allow-unknown-members",
  moved: "code that flatc generated would misread it; restore bake.lock from that build's commit if it was lost",
};

/** A list or map may hold itself, so a search for a field passes itemShape at most this many in a row. */
const MAX_NESTING = 8;

/** Compares the project with the `shipped` build. `setup` must be loaded for the target of that build. */
export function findIncompatibilities(
  project: Project,
  setup: Setup,
  shipped: OpenBuild,
  allowsUnknownMembers: boolean,
): Diagnostic[] {
  const hasSchemaErrors = (type: string) => setup.types.has(type) && !setup.types.get(type)?.schema;
  const { mismatches } = adapt(makePlan(setup, project.recorder).model, shipped.model);
  const diagnostics = mismatches
    .filter(({ kind, path }) => !hasSchemaErrors(path[0] as string) && (kind !== "unknown" || !allowsUnknownMembers))
    .map(({ kind, message, path: [type = "", ...steps] }) => {
      const shape = setup.types.get(type)?.shape;
      return error(
        "incompatible",
        (shape && rangeOfField(shape, steps)) ?? setup.file.rangeOf("types"),
        message,
        HINTS[kind],
      );
    });
  // A shipped type of the same name that came from a schema is another type, and not an older form of the built-in one.
  const shippedBuiltIn = shipped.model.types.filter(({ isBytecode }) => isBytecode);
  const ofBuiltInTypes = shippedBuiltIn.flatMap(
    ({ name }) =>
      setup.kinds.get(name)?.builtInType?.incompatibilities(project.assets, shipped.content.all(name)) ?? [],
  );
  return [...diagnostics, ...ofBuiltInTypes];
}

/** Returns the range in the schema of the field at a path. If that field is gone, its nearest ancestor stands in. */
function rangeOfField(shape: Shape, [step, ...rest]: readonly string[], depth = 0): RangeOrFile | undefined {
  const own = shape.alternatives[0]?.nodes[0]?.rangeOf();
  const field = step === undefined ? undefined : shape.object?.fields.get(step);
  const itemShape = shape.list ? shape.item(0) : shape.object?.isMap ? shape.object.rest?.shape : undefined;
  const inner = field
    ? rangeOfField(field.shape, rest)
    : step !== undefined && itemShape && depth < MAX_NESTING
      ? rangeOfField(itemShape, [step, ...rest], depth + 1)
      : undefined;
  return inner ?? own;
}
