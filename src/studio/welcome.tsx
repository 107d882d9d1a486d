// The page that is shown while no asset is selected. It links to each type's table, and lists the keyboard shortcuts.
import { useSession } from "./session/hooks.js";
import { hrefOf } from "./session/route.js";

const SHORTCUTS = [
  ["/", "Search"],
  ["↑ ↓", "Go through the assets; with Shift, select several"],
  ["F2", "Rename"],
  ["F8", "Go to the 2D view, and back"],
  ["Ctrl+D", "Duplicate"],
  ["Delete", "Delete"],
  ["Ctrl+Z", "Undo"],
];

export function Welcome() {
  const { summary } = useSession();
  return (
    <main className="page">
      <h1>Choose an asset on the left</h1>
      <p className="quiet">
        Each edit is saved at once, in the asset's own file. Or open a table of all assets of a type:
      </p>
      <div className="cards">
        {summary?.types
          .filter(({ hasSources }) => hasSources)
          .map(({ name, count }) => (
            <a key={name} href={hrefOf("table", name)}>
              <b>{name}</b> <span className="quiet">{count.toLocaleString("en")}</span>
            </a>
          ))}
      </div>
      <dl className="keys">
        {SHORTCUTS.map(([key, meaning]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </main>
  );
}
