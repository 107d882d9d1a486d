// Lists and edits the conditions that a quest waits for before it starts.
import type { OutlineItem } from "../../server/studio/api.js";
import { IconButton } from "../icons.js";
import { useSession } from "../session/hooks.js";
import type { ListContext } from "./action-list.js";
import { CallDialog } from "./call-dialog.js";
import { editOnClick } from "./commands.js";
import { DialogButton } from "./dialogs.js";
import { HiddenCount, ItemText, isPreferred } from "./items.js";

export function Conditions({
  conditions,
  context: { send, vocabulary, isReadOnly },
}: {
  conditions: readonly OutlineItem[];
  context: ListContext;
}) {
  const session = useSession();
  const isShown = (item: OutlineItem) => !!item.knownCall || !isPreferred("hidesProgrammers");
  // `Finished` is listed first, so that the dialog starts with the most common condition.
  const templates = vocabulary.templates.toSorted(
    (a, b) => Number(b.name === "Finished") - Number(a.name === "Finished"),
  );
  return (
    <section className="function">
      <h3>
        {conditions.length === 0
          ? "It starts with the game"
          : conditions.length === 1
            ? "It starts when"
            : "It starts when all of these hold"}
      </h3>
      <ol className="actions">
        {conditions.map(
          (item, index) =>
            isShown(item) && (
              <li
                key={`${item.source} ${conditions.slice(0, index).filter(({ source }) => source === item.source).length}`}
                className="item"
              >
                <ItemText item={item} />
                {item.knownCall && !isReadOnly && (
                  <IconButton
                    icon="close"
                    label={`Remove ${item.source}`}
                    onClick={editOnClick(session, () => send({ op: "removeCondition", index }))}
                  />
                )}
              </li>
            ),
        )}
        <HiddenCount count={conditions.filter((item) => !isShown(item)).length} />
        {!isReadOnly && (
          <li>
            <DialogButton
              className="link"
              label="+ Add a condition"
              dialog={(onClose) => (
                <CallDialog
                  use="condition"
                  {...vocabulary}
                  templates={templates}
                  onSubmit={(call) => send({ op: "addCondition", knownCall: call })}
                  onClose={onClose}
                />
              )}
            />
          </li>
        )}
      </ol>
    </section>
  );
}
