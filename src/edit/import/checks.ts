// Finds the errors that an import would add to the project, and reports each at the cell that causes it. The workspace
// checks the whole project again afterwards, but it can point only at sources, and only once every edit is made.
import type { TabularType } from "../../analysis/export/assets.js";
import { findCatalog } from "../../analysis/find.js";
import { trace } from "../../analysis/origins.js";
import type { DiagnosticCode } from "../../diagnostics/codes.js";
import { type Diagnostic, error, isError, onlyPosition, type Position } from "../../diagnostics/diagnostic.js";
import type { RecordEntry } from "../../repo/catalog-entries.js";
import { chooseLinks } from "../../repo/choose-links.js";
import { isSame } from "../../repo/equality.js";
import { withMeantLinks } from "../../repo/meant-keys.js";
import type { Project } from "../../repo/project.js";
import { linkErrors } from "../../repo/typed/evaluate.js";
import { fromPointer } from "../../runtime/format/data/paths.js";
import type { ValueLink } from "../../schema/finish/finish.js";
import type { PathDiagnostic } from "../../schema/path-diagnostic.js";
import type { SchemaCheckResult } from "../../schema/schemas.js";
import { addedErrors } from "../edit-error.js";
import type { RowPlan } from "./plan.js";

export class RowChecker {
  /** The rows' new links, which are checked last, since they may name assets that later rows make. */
  private readonly newLinks: (readonly [RowPlan, SchemaCheckResult])[] = [];
  private readonly plansByKey: ReadonlyMap<string, RowPlan>;
  private readonly diagnosticsBefore: ReadonlyMap<string, readonly Diagnostic[] | undefined>;

  /** A checker is made before anything is edited. */
  constructor(
    private readonly project: Project,
    private readonly type: TabularType,
    plans: readonly RowPlan[],
  ) {
    this.plansByKey = new Map(plans.map((plan) => [plan.key, plan]));
    this.diagnosticsBefore = new Map(plans.map(({ key }) => [key, this.entryOf(key)?.diagnostics]));
  }

  /** Tells whether a key names no asset only because its own row was refused, which is then the one error. */
  isRefused(key: string): boolean {
    return !!this.plansByKey.get(key)?.row.hasErrors && !this.entryOf(key);
  }

  /** Checks the value that a row is about to give its asset. What the `known` results have too is not the row's fault. */
  checkPlanned(plan: RowPlan, checked: SchemaCheckResult, known: readonly SchemaCheckResult[]): void {
    const errors = checked.pathDiagnostics.filter(({ isWarning }) => !isWarning);
    const added = known.reduce((left, old) => addedErrors(old.pathDiagnostics, left), errors);
    for (const each of added) plan.row.reportError(atCell(plan, each));
    const identify = ({ text, targets, folder }: ValueLink) => JSON.stringify([text, targets, folder]);
    const knownLinks = new Set(known.flatMap(({ links }) => links.map(identify)));
    const invalid = new Set(errors.map(({ path }) => String(path)));
    const links = checked.links.filter(
      (link) => !link.origin && !knownLinks.has(identify(link)) && !invalid.has(String(link.path)),
    );
    if (links.length > 0) this.newLinks.push([plan, { ...checked, links }]);
  }

  /** Runs the checks that have to wait until every row has been applied or refused. */
  finish(): void {
    const { assets, catalogs } = this.project;
    for (const [plan, checked] of this.newLinks) {
      const { links } = chooseLinks(withMeantLinks(checked, this.type.shape, catalogs).checked.links, assets.links);
      for (const each of this.errorsOfLinks(plan, links)) plan.row.reportError(each);
    }
    for (const plan of this.plansByKey.values()) if (!plan.row.hasErrors) this.checkOutcome(plan);
  }

  /** Finds what no schema alone could tell: an heir that its parent's change has broken, or a script's bad variable. */
  private checkOutcome(plan: RowPlan): void {
    const entry = this.entryOf(plan.key);
    const added = addedErrors(this.diagnosticsBefore.get(plan.key) ?? [], entry?.diagnostics.filter(isError) ?? []);
    if (!entry || added.length === 0) return;
    const { pathDiagnostics = [] } = this.project.assets.withPositions(this.type.name, entry)?.checked ?? {};
    const origins = Object.entries(trace(this.project, { type: this.type.name, entry })?.origins ?? {});
    for (const each of added) {
      const { message, notes } = each;
      const ofValue = pathDiagnostics.find((other) => other.message === message);
      const [pointer] =
        origins.findLast(
          ([, origin]) => origin.kind === "own" && isSame(onlyPosition(origin as Position), onlyPosition(each)),
        ) ?? [];
      if (ofValue) plan.row.reportError(atCell(plan, ofValue));
      else if (pointer !== undefined)
        plan.row.refuse(each.code as DiagnosticCode, plan.row.locate(fromPointer(pointer)), message, ...notes);
    }
  }

  private errorsOfLinks({ key, row }: RowPlan, links: readonly ValueLink[]): Diagnostic[] {
    const { project, type } = this;
    const entry = this.entryOf(key);
    const from = entry ? findCatalog(project, type.name).packageFileOf(entry) : "";
    const errors = links
      .filter(({ targets, text }) => !(targets?.includes(type.name) && this.isRefused(text)))
      .flatMap((link) => linkErrors(project.assets, type, (path) => row.locate(path), link, from));
    // An asset that could not be made is in no package.
    return errors.filter((each) => isError(each) && (entry || each.code !== "wrong-package"));
  }

  private entryOf(key: string): RecordEntry | undefined {
    return findCatalog(this.project, this.type.name).get(key);
  }
}

function atCell({ row }: RowPlan, { code, path, missing, message, hint }: PathDiagnostic): Diagnostic {
  return error(code, row.locate(missing === undefined ? path : [...path, missing]), message, hint);
}
