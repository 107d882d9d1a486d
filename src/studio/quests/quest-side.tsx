// The panel beside the quest graph and a quest's states. It starts open at any width, since it has a quest's controls.
import type { ReactNode } from "react";
import { ClosablePanel, usePanelState } from "../closable-panel.js";

export function QuestSide({ children }: { children: ReactNode }) {
  return (
    <ClosablePanel {...usePanelState("quest", true)} label="Quest" className="quest-side">
      {children}
    </ClosablePanel>
  );
}
