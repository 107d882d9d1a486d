// What a quest waits for.
import type { Item } from "../../server/studio/api.js";
import { IconButton } from "../icons.js";
import { useSession } from "../session/hooks.js";
import type { ListContext } from "./action-list.js";
import { Opener, orTell } from "./commands.js";
import { DeedDialog } from "./deed-dialog.js";
import { Hidden, ItemText, isChosen } from "./view.js";

export function Conditions({
  conditions,
  context: { send, vocabulary, isReadOnly },
}: {
  conditions: readonly Item[];
  context: ListContext;
}) {
  const session = useSession();
  const isShown = ({ deed }: Item) => !!deed || !isChosen("hidesProgrammers");
  const offers = vocabulary.offers.toSorted((a, b) => Number(b.name === "Finished") - Number(a.name === "Finished"));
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
                {item.deed && !isReadOnly && (
                  <IconButton
                    icon="close"
                    label={`Remove ${item.source}`}
                    onClick={() => orTell(session, send({ op: "removeCondition", index }))}
                  />
                )}
              </li>
            ),
        )}
        <Hidden count={conditions.filter((item) => !isShown(item)).length} />
        {!isReadOnly && (
          <li>
            <Opener
              className="link"
              label="+ Add a condition"
              form={(onClose) => (
                <DeedDialog
                  use="condition"
                  {...vocabulary}
                  offers={offers}
                  onSubmit={(deed) => send({ op: "addCondition", deed })}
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
