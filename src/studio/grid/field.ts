// Makes the `GridField` through which a row's controls edit its value, and holds the row's last refusal.
import { type FocusEvent, type RefObject, type SyntheticEvent, use, useRef, useState } from "react";
import { describePath, type Path } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { SessionContext } from "../session/hooks.js";
import type { Session } from "../session/session.js";
import { Baseline } from "./baseline.js";
import { snapshotOf } from "./conflict.js";
import { GridContext, type GridField } from "./context.js";

/** The controls on which a press begins a gesture that edits later. A press in a list that is open goes on with one. */
const CONTROLS = "button, select, [type=checkbox], [type=range], [type=color], [role=combobox][aria-expanded=false]";

/** Returns the field, the refusal to show, and the props with which the row's element sees gestures begin. */
export function useField(handle: Handle, path: Path, isReadOnly: boolean, row: RefObject<HTMLElement | null>) {
  const { isFromSources, hasMethods: isOfGame } = use(GridContext);
  const session = use(SessionContext) as Session;
  const target = isFromSources ? "sources" : isOfGame ? "objects" : undefined;
  const gesture = useRef<Baseline>(undefined);
  const isSending = useRef(false);
  const label = describePath(path) || "value";

  // A refusal is about the assets as they were, so it goes when they change.
  const [refusal, setRefusal] = useState<{ reason: string; assets: unknown[] }>();
  const assets = () => (isFromSources ? snapshotOf(session.sources, handle).map(({ whole }) => whole) : []);
  if (refusal && assets().some((whole, i) => whole !== refusal.assets[i])) setRefusal(undefined);

  const field: GridField = {
    handle,
    path,
    label,
    isReadOnly,
    baselineOf: (part, earlier) => new Baseline(session, target, part, earlier),
    takeGesture() {
      const baseline = gesture.current ?? field.baselineOf(handle);
      gesture.current = undefined;
      return baseline;
    },
    async send(commandsOf) {
      const outcome = await field.takeGesture().save(commandsOf);
      field.setError(outcome.ok ? undefined : outcome.reason);
      if (!outcome.ok && !row.current) session.showToast(`${label} was not changed: ${outcome.reason}`, true);
      return outcome.ok;
    },
    async sendOnce(commandsOf) {
      if (isSending.current) return false;
      isSending.current = true;
      const isSaved = await field.send(commandsOf);
      isSending.current = false;
      return isSaved;
    },
    setError: (reason) => setRefusal(reason === undefined ? undefined : { reason, assets: assets() }),
  };
  const onPress = ({ target: pressed, currentTarget }: SyntheticEvent) => {
    // React also brings the events of the row's dialog here, and those of an open menu's options.
    if (!(pressed instanceof Element) || !currentTarget.contains(pressed) || pressed.matches("option")) return;
    if (pressed.closest(CONTROLS)) gesture.current = field.baselineOf(handle);
  };
  const onBlur = ({ currentTarget, relatedTarget }: FocusEvent) => {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) gesture.current = undefined;
  };
  const rowProps = { onPointerDownCapture: onPress, onKeyDownCapture: onPress, onBlur };
  return { field, error: refusal?.reason, rowProps };
}
