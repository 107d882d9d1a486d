// A text field with a list of suggestions under it (a combobox).
import { type ComponentProps, useId, useState } from "react";

interface Props extends ComponentProps<"input"> {
  /**
   * The hook that gives the choices for the text that has been typed. `search` is undefined while the list is closed.
   */
  useChoices(search: string | undefined): readonly string[] | undefined;
  onPick(choice: string): void;
}

const MOST_SHOWN = 100;

export function Picker({ useChoices, onPick, onChange, onKeyDown, onBlur, ...rest }: Props) {
  const listId = useId();
  const [search, setSearch] = useState<string>();
  const [active, setActive] = useState(-1);
  const allChoices = useChoices(search) ?? [];
  const choices = allChoices.slice(0, MOST_SHOWN);
  const show = (text: string | undefined) => {
    setSearch(text);
    setActive(-1);
  };
  const pick = (choice: string) => {
    show(undefined);
    onPick(choice);
  };
  return (
    <span className="picker">
      <input
        {...rest}
        role="combobox"
        autoComplete="off"
        aria-expanded={choices.length > 0}
        aria-controls={listId}
        aria-activedescendant={active >= 0 ? `${listId}${active}` : undefined}
        onClick={() => !rest.readOnly && show("")}
        onChange={(event) => {
          show(event.target.value);
          onChange?.(event);
        }}
        onBlur={(event) => {
          show(undefined);
          onBlur?.(event);
        }}
        onKeyDown={(event) => {
          const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
          const chosen = event.key === "Enter" ? choices[active] : undefined;
          const isHandled = step || chosen !== undefined || (event.key === "Escape" && choices.length > 0);
          if (isHandled) event.preventDefault();
          if (step && search === undefined && !rest.readOnly) show("");
          else if (step) setActive(Math.max(0, Math.min(active + step, choices.length - 1)));
          else if (chosen !== undefined) pick(chosen);
          else if (["Escape", "Enter"].includes(event.key)) show(undefined);
          if (!isHandled) onKeyDown?.(event);
        }}
      />
      <div
        id={listId}
        role="listbox"
        hidden={choices.length === 0}
        tabIndex={-1}
        onMouseDown={(event) => event.preventDefault()}
      >
        {choices.map((choice, i) => (
          <div
            key={choice}
            id={`${listId}${i}`}
            role="option"
            tabIndex={-1}
            aria-selected={i === active}
            ref={(option) => void (i === active && option?.scrollIntoView({ block: "nearest" }))}
            onMouseDown={() => pick(choice)}
          >
            {choice}
          </div>
        ))}
        {allChoices.length > choices.length && (
          <p className="quiet">These are the first {MOST_SHOWN}. Type to find others.</p>
        )}
      </div>
    </span>
  );
}
