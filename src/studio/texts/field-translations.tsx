// Shows the translations of a field's text under the field, if its schema marks it.
import { Fragment, useState } from "react";
import type { Path } from "../../runtime/format/data/paths.js";
import { Icon } from "../icons.js";
import { useQuery } from "../session/hooks.js";
import { TranslationInput } from "./translation-input.js";

/** With more languages than this, a field shows only their statuses until it is opened. */
const MOST_OPEN = 3;

export function FieldTranslations({ id, path, source }: { id: string; path: Path; source: string }) {
  const row = useQuery("fieldText", { id, path, source }).value;
  const [isOpened, setOpened] = useState(false);
  if (!row) return null;
  const { context, translations } = row;
  const isFolded = translations.length > MOST_OPEN;
  const showsFields = !isFolded || isOpened;
  return (
    <div className="translations">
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
          <Fragment key={JSON.stringify([context, row.source, cell.language])}>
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
