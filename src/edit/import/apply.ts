// Makes the edits that the rows of an import ask for, one generation at a time. A row that is refused is reported at
// its cell and passed over, so that one run finds the errors of all rows. The caller then drops the whole transaction.
import { type ShownAsset, showAsset, type TabularType } from "../../analysis/export/assets.js";
import { findCatalog } from "../../analysis/find.js";
import { onlyPosition } from "../../diagnostics/diagnostic.js";
import { isSame } from "../../repo/equality.js";
import type { Project } from "../../repo/project.js";
import type { Path } from "../../runtime/format/data/paths.js";
import type { CreateCommand, SetParentsCommand } from "../../tree/commands.js";
import { createAll, identityMaker } from "../create.js";
import { type EditError, explained } from "../edit-error.js";
import type { Transaction } from "../transaction.js";
import { editValues, type LayerCommand } from "../value-batch.js";
import { RowChecker } from "./checks.js";
import { AssetEdit } from "./commands.js";
import { inGenerations } from "./generations.js";
import { inheritedBy, newAssetOf } from "./inherited.js";
import { mergeRow } from "./merge.js";
import type { RowPlan } from "./plan.js";
import type { ImportedTable } from "./row.js";

export class RowApplier {
  private readonly checker: RowChecker;
  private readonly plansById: ReadonlyMap<string, RowPlan>;

  constructor(
    private readonly project: Project,
    private readonly transaction: Transaction,
    private readonly type: TabularType,
    private readonly table: ImportedTable,
    private readonly plans: readonly RowPlan[],
  ) {
    this.plansById = new Map(plans.map((plan) => [plan.id, plan]));
    this.checker = new RowChecker(project, type, plans);
  }

  async applyAll(refresh: () => Promise<void>): Promise<void> {
    const { project, transaction, type } = this;
    const changing = this.plans.filter(({ before, row }) => !before || row.edited.size > 0);
    for (const generation of inGenerations(findCatalog(project, type.name), changing)) {
      const ready = generation.filter((plan) => this.hasParents(plan));
      const changed = ready.filter(({ before }) => before);
      this.create(ready.filter(({ before }) => !before));
      await refresh();
      const parentCommands = changed.flatMap((plan) => this.parentCommandsOf(plan));
      editValues(project, transaction, parentCommands, this.explain);
      await refresh();
      const commands = changed.flatMap((plan) => this.commandsOf(plan));
      editValues(project, transaction, commands, this.explain);
      await refresh();
    }
    this.checker.finish();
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

  /** Tells whether the parents that a row adds exist, and reports those that do not. */
  private hasParents({ row, parents, before }: RowPlan): boolean {
    const { name } = this.type;
    const added = parents.filter((parent) => !before?.parents.includes(parent));
    if (added.some((parent) => this.checker.isRefused(parent))) {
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
      if (made) this.checker.checkPlanned(plan, made.checked, []);
      return made && !row.hasErrors ? [{ op: "create", id, value: made.own, parents, hasWholeLists: true }] : [];
    });
    if (commands.length > 0) createAll(project, this.transaction, type.name, commands, undefined, this.explain);
  }

  private parentCommandsOf({ id, key, parents, before }: RowPlan): LayerCommand<SetParentsCommand>[] {
    return isSame(parents, before?.parents) ? [] : [[{ op: "setParents", id, parents }, this.entryOf(key)]];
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
    this.checker.checkPlanned(plan, type.schema.check(edit.result, true), known);
    return plan.row.hasErrors ? [] : edit.commands;
  }
}
