// The field in which one translation is read and edited, with what there is to say about it underneath.
import type { FocusEvent, KeyboardEvent, MouseEvent } from "react";
import type { TextRow, TranslationCell } from "../../server/studio/api.js";
import { useQuery } from "../session/hooks.js";
import { useTypedTranslation } from "./typed-translation.js";

const RIGHT_TO_LEFT_SCRIPTS = ["Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"];

/** A browser goes by a text's first letter, which is wrong for an Arabic one that starts with `{name}`. */
export function directionOf(language: string): "rtl" | "auto" {
  const { script = "" } = new Intl.Locale(language.split("-").slice(0, 2).join("-").replace(/-x$/, "")).maximize();
  return RIGHT_TO_LEFT_SCRIPTS.includes(script) ? "rtl" : "auto";
}

export function TranslationInput({ row, cell }: { row: TextRow; cell: TranslationCell }) {
  const { label, text, unsaved, hasConflict, formerSource, fileProblem, type, discard, commit, confirm } =
    useTypedTranslation(row, cell);
  const { context, source } = row;
  const { language, status, former } = cell;
  const check = useQuery("translationProblem", unsaved && { context, source, language, translation: text });
  const problem = unsaved ? (fileProblem ?? unsaved.refusal ?? check.value) : cell.problem;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") discard();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    commit();
  };
  const onBlur = ({ target, currentTarget, relatedTarget }: FocusEvent) => {
    // The text may be half typed when the user turns to another window, and a button here decides for itself.
    const stays = document.activeElement === target || currentTarget.contains(relatedTarget);
    if (!stays && !unsaved?.refusal) commit();
  };
  // Some browsers give a pressed button no focus, so the field would save before the button acts.
  const button = (name: string, onClick: () => void) => (
    <button
      type="button"
      className="link"
      onMouseDown={(event: MouseEvent) => event.preventDefault()}
      onClick={onClick}
    >
      {name}
    </button>
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the box only follows the focus of its controls.
    <div className="translation" data-status={status} onBlur={onBlur}>
      <textarea
        rows={1}
        dir={directionOf(language)}
        lang={language}
        value={text}
        placeholder="missing"
        aria-label={label}
        aria-invalid={!!problem || hasConflict}
        data-typing={unsaved && ""}
        onChange={({ target }) => type(target.value)}
        onKeyDown={onKeyDown}
      />
      {hasConflict ? (
        <p role="alert">
          {formerSource === undefined ? (
            <span>
              Meanwhile, the file changed this to <bdi>{cell.translation || "nothing"}</bdi>
            </span>
          ) : (
            <span>
              Meanwhile, the source text changed. You typed this for “<bdi>{formerSource}</bdi>”
            </span>
          )}
          {button("Use mine", confirm)}
          {button("Keep the file's", discard)}
        </p>
      ) : (
        <>
          {problem && (
            <p className="fault" role={unsaved && "alert"}>
              <span>{problem}</span>
            </p>
          )}
          {status === "stale" && (
            <p>
              <span>
                {former === undefined ? (
                  "Needs review"
                ) : (
                  <>
                    Made for “<bdi>{former}</bdi>”
                  </>
                )}
              </span>
              {button("Confirm", confirm)}
            </p>
          )}
          {cell.isShared && unsaved && (
            <p>
              <span>Other texts share this translation. Enter changes only this one.</span>
              {button("Change all", () => commit(true))}
            </p>
          )}
        </>
      )}
    </div>
  );
}
