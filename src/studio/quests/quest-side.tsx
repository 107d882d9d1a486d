// The panel beside the quest graph and a quest's states. It starts open at any width, since it has a quest's controls.
import { type ReactNode, useState } from "react";
import { IconButton } from "../icons.js";

const CLOSED_STORAGE_KEY = "gamebake-quest-panel-closed";

export function QuestSide({ children }: { children: ReactNode }) {
  const [isClosed, setClosed] = useState(sessionStorage.getItem(CLOSED_STORAGE_KEY) === "true");
  const toggle = () => {
    sessionStorage.setItem(CLOSED_STORAGE_KEY, String(!isClosed));
    setClosed(!isClosed);
  };
  return (
    <aside className={`side quest-side ${isClosed ? "closed" : ""}`}>
      <IconButton icon="panel" label={`${isClosed ? "Open" : "Close"} the side panel`} onClick={toggle} />
      {!isClosed && children}
    </aside>
  );
}
