// Validates values against the copies that relax.ts makes. With rules gone, a value fits more branches of a choice than
// it should. So a branch that the value fits strictly always wins, and otherwise only the one that was meant counts.
import { isMembers } from "../../runtime/format/data/members.js";
import { oncePer } from "../../runtime/format/data/once-per.js";
import { flatten, memberSchemas, type SchemaNode, sourceNamesOf, strictOf } from "../node.js";
import { ChoiceIndex, MAX_UNINDEXED_BRANCHES } from "./choice-index.js";
import { RelaxedRules } from "./relaxed-rules.js";
import { Validator } from "./validator.js";

/** Returns the original branches of a choice and the copy of each, or undefined if no branch is relaxed. */
const originalsOf = oncePer((branches: readonly SchemaNode[]) => {
  const copies = new Map(branches.map((branch) => [strictOf(branch), branch]));
  return branches.some(({ strict }) => strict) ? { originals: [...copies.keys()], copies } : undefined;
});

interface MeantBranch {
  readonly branch: SchemaNode;
  readonly fits: boolean;
}

export class RelaxedValidator extends Validator {
  readonly rules = new RelaxedRules(this);
  /** The branch that each object meant. Without this cache, nested choices would take exponential time. */
  private readonly meantByValue = oncePer((_: readonly SchemaNode[]) => new WeakMap<object, MeantBranch | undefined>());

  override matching(branches: readonly SchemaNode[], value: unknown, limit = branches.length): SchemaNode[] {
    const relaxed = originalsOf(branches);
    if (!relaxed) return super.matching(branches, value, limit);
    const exact = super.matching(relaxed.originals, value, limit);
    if (exact.length > 0) return exact.map((branch) => relaxed.copies.get(branch) as SchemaNode);
    const meant = this.meant(branches, value);
    return meant?.fits ? [meant.branch] : [];
  }

  override meantBranch(branches: readonly SchemaNode[], value: unknown): SchemaNode | undefined {
    return originalsOf(branches) && this.meant(branches, value)?.branch;
  }

  private meant(branches: readonly SchemaNode[], value: unknown): MeantBranch | undefined {
    if (typeof value !== "object" || value === null) return this.findMeant(branches, value);
    const known = this.meantByValue(branches);
    if (!known.has(value)) known.set(value, this.findMeant(branches, value));
    return known.get(value);
  }

  /** Of the branches that fit, picks the one that declares most of the value's fields, and then breaks fewest rules. */
  private findMeant(branches: readonly SchemaNode[], value: unknown): MeantBranch | undefined {
    const fitting = super.matching(branches, value);
    const members = isMembers(value) ? value : {};
    const declaredBy = (branch: SchemaNode) =>
      Object.keys(members).filter((name) => sourceNamesOf([branch]).byField.has(name));
    const [best] = fitting
      .map((branch) => ({
        branch,
        fields: declaredBy(branch),
        broken: fitting.length > 1 ? this.rules.brokenBy([branch], value, []).length : 0,
      }))
      .sort((a, b) => b.fields.length - a.fields.length || a.broken - b.broken);
    if (!best) return undefined;

    // A branch may fit only because it ignores the very field that is wrong. The branch with that field was then meant.
    const candidates = branches.length > MAX_UNINDEXED_BRANCHES ? ChoiceIndex.of(branches).candidates(value) : branches;
    const takes = (branch: SchemaNode, name: string) =>
      memberSchemas(flatten([branch]), name).every((schema) => this.accepts(schema, members[name]));
    const rival = candidates.find((branch) => {
      const fields = declaredBy(branch);
      return (
        fields.length > best.fields.length && best.fields.every((name) => fields.includes(name) && takes(branch, name))
      );
    });
    return { branch: rival ?? best.branch, fits: !rival };
  }
}
