// A model of what designers have confirmed, against which the studio's files are compared. It knows nothing of pages.
import { isDeepStrictEqual } from "node:util";

export class DesignerModel {
  /** The edits that can be undone. Each has the records that it changed, as they were before and after it. */
  steps = [];
  refusedStep = undefined;

  /** `records` has each file's record, by key. */
  constructor(public records) {}

  /** Makes one edit. `changes` has, by key, the fields' new values, where undefined removes a field. */
  edit(changes) {
    const step = Object.entries(changes)
      .map(([key, fields]) => ({ key, before: this.records[key], after: withFields(this.records[key], fields) }))
      .filter(({ before, after }) => !isDeepStrictEqual(before, after));
    for (const { key, after } of step) this.records[key] = after;
    if (step.length > 0) this.steps.push(step);
    if (step.length > 0) this.refusedStep = undefined;
  }

  saveOutside(key, fields) {
    this.records[key] = withFields(this.records[key], fields);
  }

  /** Undo stops once at an edit whose files have changed since, and the next undo passes over that edit. */
  undo() {
    for (let step = this.steps.at(-1); step; step = this.steps.at(-1)) {
      const isIntact = step.every(({ key, after }) => isDeepStrictEqual(this.records[key], after));
      if (!isIntact && this.refusedStep !== step) return void Object.assign(this, { refusedStep: step });
      this.steps.pop();
      if (!isIntact) continue;
      for (const { key, before } of step) this.records[key] = before;
      return void Object.assign(this, { refusedStep: undefined });
    }
  }
}

function withFields(record, fields) {
  return JSON.parse(JSON.stringify({ ...record, ...fields }));
}
