// The page's own record of its edits. The watcher and each game keep the real histories, which outlast the page. This
// one only says whose turn it is to undo, and which route to go back to.
import type { CommandResult } from "../../tree/commands.js";

export type UndoVerb = "undo" | "redo";

export interface UndoStep {
  /** The number of the game that the edit changed, or undefined for an edit of sources. */
  readonly game: number | undefined;
  /** The route on which the edit was made. */
  readonly page: string;
  /** The files that the edit changed, joined by commas. */
  readonly files: string;
}

export class PageHistory {
  private readonly steps: Record<UndoVerb, UndoStep[]> = { undo: [], redo: [] };

  add(step: UndoStep): void {
    this.steps.undo.push(step);
    this.steps.redo = [];
  }

  /**
   * Whether the next step is one of this game's. Another page may have emptied the history of the sources, and without
   * `hasSources` this page's steps for them are passed over.
   */
  isGameNext(verb: UndoVerb, game: number | undefined, hasSources: boolean): boolean {
    const next = this.steps[verb].findLast((step) => (step.game === undefined ? hasSources : step.game === game));
    return next?.game !== undefined;
  }

  /** Notes the result of an undo or a redo. Returns the route of its edit, if this page made that edit. */
  noteReversal(verb: UndoVerb, game: number | undefined, outcome: CommandResult): string | undefined {
    const from = this.steps[verb];
    const files = outcome.ok ? String(outcome.result) : undefined;
    // A game drops a step even if it cannot undo it. The last step of the sources may be another page's, so this
    // page's own step is found by its files.
    const index = from.findLastIndex((step) => step.game === game && (game !== undefined || step.files === files));
    const [step] = index < 0 ? [] : from.splice(index, 1);
    if (files === undefined) return undefined;
    this.steps[verb === "undo" ? "redo" : "undo"].push({ game, page: step?.page ?? location.hash, files });
    return step?.page;
  }
}
