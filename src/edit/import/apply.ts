// Makes the edits that the rows of an import ask for, one generation at a time. A row that is refused is reported at
// its cell and passed over, so that one run finds the errors of all rows. The caller then drops the whole transaction.
import { type ShownAsset, showAsset, type TabularType } from "../../analysis/export/assets.js";
import { findCatalog } from "../../analysis/find.js";
import { isError, onlyPosition } from "../../diagnostics/diagnostic.js";
import { chooseLinks } from "../../repo/choose-links.js";
import { isSame } from "../../repo/equality.js";
import { withMeantLinks } from "../../repo/meant-keys.js";
import type { Project } from "../../repo/project.js";
import { linkErrors } from "../../repo/typed/evaluate.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { ValueLink } from "../../schema/finish/finish.js";
import type { SchemaCheckResult } from "../../schema/schemas.js";
import type { CreateCommand, SetParentsCommand } from "../../tree/commands.js";
import { createAll, identityMaker } from "../create.js";
import { addedErrors, type EditError, explained } from "../edit-error.js";
import type { Transaction } from "../transaction.js";
import { editValues, type LayerCommand } from "../value-batch.js";
import { AssetEdit } from "./commands.js";
import { inGenerations } from "./generations.js";
import { inheritedBy, newAssetOf } from "./inherited.js";
import { mergeRow } from "./merge.js";
import type { RowPlan } from "./plan.js";
import type { ImportedTable } from "./row.js";

export class RowApplier {
  /** The rows' new links, which are checked last, since they may name assets that later rows make. */
  private readonly linksToCheck: (readonly [RowPlan, SchemaCheckResult])[] = [];
  private readonly plansById: ReadonlyMap<string, RowPlan>;

  /** `plans` are those of the rows that are new or changed. */
  constructor(
    private readonly project: Project,
    private readonly transaction: Transaction,
    private readonly type: TabularType,
    private readonly table: ImportedTable,
    private readonly plans: readonly RowPlan[],
  ) {
    this.plansById = new Map(plans.map((plan) => [plan.id, plan]));
  }

  async applyAll(refresh: () => Promise<void>): Promise<void> {
    const { project, transaction, type } = this;
    for (const generation of inGenerations(findCatalog(project, type.name), this.plans)) {
      const ready = generation.filter((plan) => this.hasParents(plan));
      const changed = ready.filter(({ before }) => before);
      this.create(ready.filter(({ before }) => !before));
      await refresh();
      const parentCommands = changed
        .filter(({ parents, before }) => !isSame(parents, before?.parents))
        .map(
          ({ id, key, parents }): LayerCommand<SetParentsCommand> => [
            { op: "setParents", id, parents },
            this.entryOf(key),
          ],
        );
      editValues(project, transaction, parentCommands, this.explain);
      await refresh();
      editValues(
        project,
        transaction,
        changed.flatMap((plan) => this.commandsOf(plan)),
        this.explain,
      );
      await refresh();
    }
    for (const [plan, checked] of this.linksToCheck) this.checkLinks(plan, checked);
  }

  /** Reports a refused command at the cell that asked for it. */
  private readonly explain = ({ id, op, path = [] }: { id: string; op: string; path?: Path }, cause: EditError) => {
    const { row } = this.plansById.get(id) as RowPlan;
    const range = op === "setParents" ? row.rangeOf(this.table.columns.parents) : row.locate(path);
    const [first] = cause.diagnostics;
    return row.refuse("cannot-edit", range, cause.message, first && { ...onlyPosition(first), message: first.message });
  };

  private entryOf(key: string) {
    return findCatalog(this.project, this.type.name).get(key);
  }

  /** Tells whether an asset that a row names is missing only because its own row was refused. */
  private isRefused(type: string, key: string): boolean {
    return this.plansById.has(`${type}:${key}`) && !this.entryOf(key);
  }

  private hasParents({ row, parents, before }: RowPlan): boolean {
    const { name } = this.type;
    const added = parents.filter((parent) => !before?.parents.includes(parent));
    if (
      added.some((parent) => this.isRefused(name, parent) && this.plansById.get(`${name}:${parent}`)?.row.hasErrors)
    ) {
      row.hasErrors = true;
      return false;
    }
    const range = () => row.rangeOf(this.table.columns.parents);
    const errors = added.flatMap((parent) => this.project.assets.links.parentError(name, parent, range()) ?? []);
    for (const each of errors) row.reportError(each);
    return errors.length === 0;
  }

  private create(plans: readonly RowPlan[]): void {
    const { project, type } = this;
    const withIdentity = identityMaker(project, type.name);
    const commands = plans.flatMap((plan): CreateCommand[] => {
      const { id, key, parents, row } = plan;
      const made = explained({ id, op: "create" }, this.explain, () =>
        newAssetOf(type, withIdentity(plan.value, key), inheritedBy(project, type, parents)),
      );
      if (made) this.check(plan, made.checked, []);
      return made && !row.hasErrors ? [{ op: "create", id, value: made.own, parents, hasWholeLists: true }] : [];
    });
    if (commands.length > 0) createAll(project, this.transaction, type.name, commands, undefined, this.explain);
  }

  private commandsOf(plan: RowPlan): LayerCommand[] {
    const { project, type } = this;
    const { tree } = this.table.columns;
    const before = plan.before as ShownAsset;
    const entry = this.entryOf(plan.key);
    // An asset that its parents' edits have broken is left to the check of the whole project.
    const now = entry && showAsset(project, type, entry);
    if (!now) return [];
    const { value } = mergeRow(tree, { base: before.value, row: plan.value, asset: now.value });
    const edit = new AssetEdit(project, type, plan.id, now, tree).change([], value);
    const known = [before.resolved, before.value, now.resolved].map((each) => type.schema.check(each, true));
    this.check(plan, type.schema.check(edit.result, true), known);
    return plan.row.hasErrors ? [] : edit.commands;
  }

  /** Reports the errors of a row's value, apart from those that it has in the `known` results too. */
  private check(plan: RowPlan, checked: SchemaCheckResult, known: readonly SchemaCheckResult[]): void {
    const errors = checked.pathDiagnostics.filter(({ isWarning }) => !isWarning);
    for (const { code, path, missing, message, hint } of known.reduce(
      (left, old) => addedErrors(old.pathDiagnostics, left),
      errors,
    ))
      plan.row.refuse(code, plan.row.locate(missing === undefined ? path : [...path, missing]), message, hint);
    const identify = ({ text, targets, folder }: ValueLink) => JSON.stringify([text, targets, folder]);
    const knownLinks = new Set(known.flatMap(({ links }) => links.map(identify)));
    const invalid = new Set(errors.map(({ path }) => String(path)));
    const links = checked.links.filter(
      (link) => !link.origin && !knownLinks.has(identify(link)) && !invalid.has(String(link.path)),
    );
    if (links.length > 0) this.linksToCheck.push([plan, { ...checked, links }]);
  }

  private checkLinks({ key, row }: RowPlan, checked: SchemaCheckResult): void {
    const { assets, catalogs } = this.project;
    const entry = this.entryOf(key);
    const from = entry && findCatalog(this.project, this.type.name).packageFileOf(entry);
    const { links } = chooseLinks(withMeantLinks(checked, this.type.shape, catalogs).checked.links, assets.links);
    // An asset that could not be made is in no package.
    for (const link of links.filter(({ targets, text }) => !targets?.some((type) => this.isRefused(type, text))))
      for (const each of linkErrors(assets, this.type, (path) => row.locate(path), link, from ?? ""))
        if (isError(each) && (entry || each.code !== "wrong-package")) row.reportError(each);
  }
}
