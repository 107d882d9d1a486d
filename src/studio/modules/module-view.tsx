// The place of a project's widget or preview in the page. It mounts each new version of the module, and shows the
// module's error, or the question that a conflict raises.
import { use, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { StudioModule } from "../../server/studio/api.js";
import type { ConflictKind } from "../grid/conflict.js";
import { ConflictNotice } from "../grid/conflict-notice.js";
import { GridContext, type GridField } from "../grid/context.js";
import { formatValue } from "../grid/text.js";
import { useSession } from "../session/hooks.js";
import { followGestures } from "./gestures.js";
import { describeFailure, loadModule } from "./load.js";
import { type FailureListener, MountedWidget } from "./mount.js";
import { PendingEdits } from "./pending-edits.js";
import { PropertyFactory } from "./property.js";
import type { WidgetSet } from "./set-commands.js";
import { followTyping, markTyping } from "./typing.js";

interface Props {
  readonly module: StudioModule;
  readonly field: GridField;
  /** Is told whether an error is shown, so that the ordinary field can stand in. */
  onFailure?(hasFailed: boolean): void;
}

export function ModuleView({ module, field, onFailure }: Props) {
  const session = useSession();
  const { isFromSources, hasMethods: isOfGame = false } = use(GridContext);
  const place = useRef<HTMLDivElement>(null);
  const [error, setError] = useState<string>();
  const [conflict, setConflict] = useState<{ change: ConflictKind; sets: readonly WidgetSet[] }>();
  const latest = useRef<{ field: GridField; widget?: MountedWidget; unsaved?: readonly WidgetSet[] }>({
    field,
  }).current;
  Object.assign(latest, { field, unsaved: conflict?.sets });

  const reportUnsaved = (sets: readonly WidgetSet[], reason: string) => {
    const values = sets.map(({ value }) => formatValue(value)).join(", ");
    session.reportUnsaved(`${latest.field.label} was not saved. It was to be: ${values} (${reason})`);
  };
  const [edits] = useState(() => {
    const notify = (isForced: boolean) => latest.widget?.notify(isForced);
    return new PendingEdits(() => latest.field, isOfGame, {
      onSet: () => markTyping(place.current, false),
      onChange: () => notify(false),
      onDropped: () => notify(true),
      onRefusal(reason, sets, { change }) {
        if (!place.current) reportUnsaved(sets, reason);
        else if (change) setConflict({ change, sets });
        else latest.field.setError(reason);
      },
      onSend: () => setConflict(undefined),
    });
  });

  useEffect(() => {
    let isCurrent = true;
    const report = (what: string, cause: unknown) => {
      console.error(cause);
      return `${what} ${module.kind} "${module.name}" failed: ${describeFailure(cause)}`;
    };
    const listener: FailureListener = {
      onFailure: (cause) => setError(report("The", cause)),
      // By now the place is gone, or belongs to the next version, which may well work.
      onCleanupFailure: (cause) => session.showToast(report("The cleanup of the", cause)),
    };
    // The old version stays until the new one has loaded, so that the page does not jump.
    const replace = (start: () => void) => {
      if (!isCurrent) return;
      setError(undefined);
      markTyping(place.current, false);
      latest.widget?.remove();
      start();
    };
    loadModule(module).then(
      (widget) =>
        replace(() => {
          latest.widget = new MountedWidget(new PropertyFactory(() => latest.field, edits), listener);
          void latest.widget.start(widget, module.url, place.current as HTMLElement);
        }),
      (cause) => replace(() => listener.onFailure(cause)),
    );
    return () => {
      isCurrent = false;
    };
  }, [module.url]);
  useEffect(() => {
    const stop = followGestures(place.current as HTMLElement, edits);
    return () => {
      stop();
      latest.widget?.remove();
      edits.save();
      if (latest.unsaved) reportUnsaved(latest.unsaved, "it had changed meanwhile");
    };
  }, []);
  useEffect(() => followTyping(place.current as HTMLElement), []);
  useLayoutEffect(() => latest.widget?.notify(false));
  useLayoutEffect(() => onFailure?.(error !== undefined), [error]);

  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset would bring a frame and a least width. */}
      <div ref={place} className="module" role="group" aria-label={`${module.name} of ${field.label}`} />
      {error !== undefined && (
        <p className="fault module-error" role="alert">
          {error}
        </p>
      )}
      {conflict && (
        <ConflictNotice change={conflict.change} handle={field.handle}>
          <button type="button" onClick={() => Promise.all(conflict.sets.map((set) => edits.set(set)))}>
            {conflict.change === "order" ? "Put mine here" : "Use mine"}
          </button>
          <button type="button" onClick={() => setConflict(undefined)}>
            Keep the {isFromSources ? "file" : "game"}'s
          </button>
        </ConflictNotice>
      )}
    </>
  );
}
