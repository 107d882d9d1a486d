// The frame of a panel at the right of a page, with the button that closes it.
import { type ReactNode, useState } from "react";
import { IconButton } from "./icons.js";

export interface PanelState {
  readonly isOpen: boolean;
  setOpen(isOpen: boolean): void;
}

/** The user's choice is kept for the browser's tab, since a narrow window and a wide one want different things. */
export function usePanelState(name: string, startsOpen: boolean): PanelState {
  const storageKey = `gamebake-panel ${name}`;
  const [choice, setChoice] = useState(sessionStorage.getItem(storageKey));
  const setOpen = (isOpen: boolean) => {
    sessionStorage.setItem(storageKey, String(isOpen));
    setChoice(String(isOpen));
  };
  return { isOpen: choice ? choice === "true" : startsOpen, setOpen };
}

interface Props extends PanelState {
  readonly label: string;
  readonly className?: string;
  readonly children: ReactNode;
}

export function ClosablePanel({ isOpen, setOpen, label, className = "", children }: Props) {
  return (
    <aside className={`side ${className} ${isOpen ? "" : "closed"}`} aria-label={label}>
      <IconButton icon="panel" label={`${isOpen ? "Close" : "Open"} the side panel`} onClick={() => setOpen(!isOpen)} />
      {isOpen && children}
    </aside>
  );
}
