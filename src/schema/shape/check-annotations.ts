// Reports mistakes in `x-packed`, `x-was`, `x-was-members` and `x-ref-prefix`. They show only once a schema's
// references are followed, so load/check-keywords.ts cannot see them.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import { quote } from "../../diagnostics/phrases.js";
import { flatten, referencedTypesOf, type SchemaNode } from "../node.js";
import type { Shapes } from "./shape.js";

export function checkAnnotations(node: SchemaNode, shapes: Shapes, report: Report): void {
  checkPacking(node, shapes, report);
  checkFormerFieldNames(node, report);
  checkFormerMembers(node, shapes, report);
  checkReferencePrefix(node, report);
}

function checkReferencePrefix(node: SchemaNode, report: Report): void {
  if (node.keywords["x-ref-prefix"] === undefined || referencedTypesOf(flatten([node])).length > 0) return;
  const message = '"x-ref-prefix" needs "x-ref" beside it';
  report(error("bad-schema", node.rangeOf("x-ref-prefix"), message, "only a reference can have a prefix"));
}

function checkPacking(node: SchemaNode, shapes: Shapes, report: Report): void {
  const list = node.keywords["x-packed"] === true ? shapes.of([[node]]).list : undefined;
  if (!list || list.isPacked || list.rest?.isAny) return;
  const hint = 'its items must be numbers, or integers with a "format" such as "int32"';
  report(error("bad-schema", node.rangeOf("x-packed"), "this list cannot be packed", hint));
}

/** Refuses a former name that another field of the object has or had, since old data under it could be misread. */
function checkFormerFieldNames({ properties }: SchemaNode, report: Report): void {
  if (!properties) return;
  const hint = 'to use a former name again, first run `bake migrate` and `bake build`, and then take it out of "x-was"';
  const taken = new Set(properties.keys());
  for (const field of properties.values()) {
    if (field.allOf.length === 0 && !field.keywords["x-was"]) continue;
    for (const { keywords, rangeOf } of flatten([field])) {
      for (const name of new Set(keywords["x-was"] as string[] | undefined)) {
        if (taken.has(name)) {
          const message = `${quote(name)} is the name, or a former name, of another field`;
          report(error("bad-schema", rangeOf("x-was"), message, hint));
        }
        taken.add(name);
      }
    }
  }
}

/** Reports each entry of `x-was-members` that has no effect. */
function checkFormerMembers(node: SchemaNode, shapes: Shapes, report: Report): void {
  if (node.propertyNames && shapes.of([[node.propertyNames]]).formerMembers.size > 0) {
    const hint = "rename them in sources with `bake migrate --with`; saves keep the old ones";
    report(warning("former-name", node.rangeOf("propertyNames"), "the keys of a map do not follow former names", hint));
  }
  const renames = node.keywords["x-was-members"] as Record<string, string> | undefined;
  if (!renames) return;
  const shape = shapes.of([[node]]);
  for (const [old, now] of Object.entries(renames).filter(([each]) => !shape.formerMembers.has(each))) {
    const message = shape.members?.includes(old)
      ? `${quote(old)} is still a member`
      : `${quote(now)} is no member of an enum here`;
    report(error("bad-schema", node.rangeOf("x-was-members", old), message));
  }
}
