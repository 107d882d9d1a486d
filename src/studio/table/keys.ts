// Says what each key does in the table's grid, while no cell is being edited.
import type { KeyboardEvent } from "react";
import type { CellMove } from "./cell-editor.js";

const STEPS: Readonly<Record<string, CellMove>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-20, 0],
  PageDown: [20, 0],
  Home: [0, -1e9],
  End: [0, 1e9],
};

interface KeyActions {
  /** Moves the cursor, and with `isExtending` leaves the other corner of the selection where it is. */
  step(by: CellMove, isExtending: boolean): void;
  open(): void;
  /** Edits the cell's text, or with a character starts a new text. */
  edit(character?: string): void;
  /** Forgets an error, and the text that caused it. */
  dismiss(): void;
  clear(): void;
  selectAll(): void;
}

export function keyHandler(actions: KeyActions): (event: KeyboardEvent) => void {
  return (event) => {
    const { key, shiftKey, repeat } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const isCharacter = [...key].length === 1 && (!(isCommand || event.altKey) || event.getModifierState("AltGraph"));
    const step = event.altKey ? undefined : STEPS[key];
    const far = isCommand ? 1e9 : 1;
    // The slash is left to the page, which moves the focus to the filter.
    if (event.target !== event.currentTarget || key === "/") return;
    if (step) actions.step([step[0] * far, step[1] * far], shiftKey);
    // A key that is held down is one gesture, so it edits, deletes or pastes only once.
    else if (repeat && key !== "Tab") event.preventDefault();
    else if (key === "Enter") actions.open();
    else if (key === "F2") actions.edit();
    else if (key === "Escape") actions.dismiss();
    else if (key === "Delete" || key === "Backspace") actions.clear();
    else if (isCharacter) actions.edit(key);
    else if (isCommand && key === "a") actions.selectAll();
    else return;
    event.preventDefault();
  };
}
