// Shows the translations of a field's text under the field, if its schema marks it.
import { Fragment, useRef, useState } from "react";
import type { Path } from "../../runtime/format/data/paths.js";
import { Icon } from "../icons.js";
import { useQuery } from "../session/hooks.js";
import { TranslationInput } from "./translation-input.js";

/** With more languages than this, a field shows only their statuses until it is opened. */
const MOST_OPEN = 3;

export function FieldTranslations({ id, path, source }: { id: string; path: Path; source: string }) {
  const found = useQuery("fieldText", { id, path, source }).value;
  const [hasFocus, setFocus] = useState(false);
  // The watcher has a new wording before the page does, and finds no text meanwhile. That must not take the focus away.
  const lastRow = useRef(found);
  const row = found ?? (hasFocus ? lastRow.current : undefined);
  lastRow.current = row;
  const [isOpened, setOpened] = useState(false);
  if (!row) return null;
  const { context, translations } = row;
  const isFolded = translations.length > MOST_OPEN;
  const showsFields = !isFolded || isOpened;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the box only follows the focus of its controls.
    <div className="translations" onFocus={() => setFocus(true)} onBlur={() => setFocus(false)}>
      {isFolded && (
        <button type="button" className="plain" aria-expanded={isOpened} onClick={() => setOpened(!isOpened)}>
          {translations.map(({ language, status }) => (
            <span key={language} className="language" data-status={status} title={status}>
              {language}
            </span>
          ))}
          <Icon name={isOpened ? "open" : "shut"} />
        </button>
      )}
      {showsFields &&
        translations.map((cell) => (
          <Fragment key={cell.language}>
            <span className="language" data-status={cell.status}>
              {cell.language}
            </span>
            <TranslationInput row={row} cell={cell} />
            <span className="quiet">{cell.status}</span>
          </Fragment>
        ))}
      {showsFields && !`${context}/`.startsWith(`${id}/`) && (
        <p className="quiet">Shared by all that get this text from {context}.</p>
      )}
    </div>
  );
}
