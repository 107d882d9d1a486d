// The dialog that adds or changes a call in a script, as an action or as a condition. Its fields are the parameters of
// the called function.
import { useState } from "react";
import type { Field, Model } from "../../runtime/format/model.js";
import type { CallTemplate, KnownCall } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import { blankOf } from "../../tree/draft.js";
import { areEqual } from "../../tree/handle.js";
import type { SlotType } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { useDraft } from "../grid/draft.js";
import { DraftGrid } from "../grid/grid.js";
import { ScriptTypeModel } from "../grid/script-types.js";

/** The names that a call can use: the functions and events, and the states and quests that an argument can name. */
export interface Vocabulary {
  readonly templates: readonly CallTemplate[];
  readonly states: readonly string[];
  readonly quests: readonly string[];
}

interface Props extends Vocabulary {
  readonly use: "action" | "condition";
  /** The call to change. Without it, the dialog adds a new call. */
  readonly call?: KnownCall | undefined;
  onSubmit(call: KnownCall): Promise<CommandResult>;
  onClose(): void;
}

const KINDS = [
  { use: "action", title: "Do", wrapper: undefined },
  { use: "condition", title: "Wait until", wrapper: "WaitUntil" },
  { use: "event", title: "Tell everyone", wrapper: "Broadcast" },
] as const;

export function CallDialog({ use, call, templates, onSubmit, onClose, ...names }: Props) {
  const kinds = use === "action" ? KINDS : [{ use, title: "Start when", wrapper: undefined }];
  const choices = kinds.flatMap(({ use: own, title, wrapper }) =>
    templates
      .filter((callable) => callable.use === own)
      .map((callable) => ({ callable, title, wrapper, id: wrapper ? `${wrapper} ${callable.name}` : callable.name })),
  );
  const original =
    call && choices.find(({ callable, wrapper }) => callable.name === call.name && wrapper === call.wrapper);
  const [id, setId] = useState((original ?? choices[0])?.id);
  const [isNegated, setNegated] = useState(!!call?.isNegated);
  const [translated, setTranslated] = useState(call?.translated ?? []);
  const chosen = choices.find((choice) => choice.id === id);
  const parameters = chosen?.callable.parameters ?? [];
  const texts = parameters.flatMap(({ name, type }) => (type === "String" ? name : []));
  const writtenArguments = chosen === original ? call?.args : undefined;
  const { model, fields, argumentsType } = modelOf(parameters, names);
  const defaults = Object.fromEntries(
    parameters.map(({ name, default: value, isComputed }, i) => [
      name,
      isComputed ? undefined : (value ?? blankOf(model, fields[i] as Field)),
    ]),
  );
  const draft = useDraft(model, argumentsType, id ?? "", () => ({ ...defaults, ...writtenArguments }));
  const submit = async (): Promise<CommandResult> => {
    if (!chosen) return { ok: false, reason: "the game declares nothing to choose from" };
    const values = Object(draft?.handle.value);
    // A call stays short: an argument is written only if it was written before, is required in a new call, or differs
    // from its default.
    const isWritten = ({ name, default: value }: CallTemplate["parameters"][number]) =>
      (writtenArguments && name in writtenArguments) ||
      (!writtenArguments && value === undefined) ||
      !areEqual(values[name], defaults[name]);
    const args = Object.fromEntries(
      parameters
        .filter((each) => isWritten(each) && values[each.name] !== undefined)
        .map(({ name }) => [name, values[name]]),
    );
    return onSubmit({
      name: chosen.callable.name,
      args,
      translated: texts.filter((name) => translated.includes(name) && name in args),
      wrapper: chosen.wrapper,
      isNegated: isNegated && chosen.callable.use === "condition",
    });
  };
  return (
    <Dialog
      title={`${call ? "Change the" : use === "action" ? "Add an" : "Add a"} ${use}`}
      action={call ? "Change" : "Add"}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="labelled">
        What
        <select aria-label="What" value={id} onChange={({ target }) => setId(target.value)}>
          {kinds.map(({ title }) => (
            <optgroup key={title} label={title}>
              {choices
                .filter((choice) => choice.title === title)
                .map(({ id: own, callable: { name, sentence }, wrapper }) => (
                  <option key={own} value={own}>
                    {`${wrapper ? `${title}: ` : ""}${
                      sentence
                        .replace(/^Whether /, "")
                        .replace(/\{(.*?)\}/g, "[$1]")
                        .slice(0, 70) || name
                    }`}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
      </div>
      {parameters.length > 0 && draft?.version === id && <DraftGrid draft={draft} />}
      {texts.map((name) => (
        <label key={name} className="labelled">
          {texts.length > 1 ? `Translate ${name}` : "Translate"}
          <input
            type="checkbox"
            checked={translated.includes(name)}
            onChange={({ target }) =>
              setTranslated(target.checked ? [...translated, name] : translated.filter((each) => each !== name))
            }
          />
        </label>
      ))}
      {chosen?.callable.use === "condition" && (
        <label className="labelled">
          The opposite
          <input type="checkbox" checked={isNegated} onChange={({ target }) => setNegated(target.checked)} />
        </label>
      )}
    </Dialog>
  );
}

function modelOf(
  parameters: CallTemplate["parameters"],
  { states, quests }: Omit<Vocabulary, "templates">,
): { model: Model; fields: Field[]; argumentsType: SlotType } {
  const scriptTypes = new ScriptTypeModel();
  const menuOf = (names: readonly string[]) =>
    scriptTypes.define({ kind: "enum", name: "Name", members: names.map((name, number) => ({ name, number })) });
  const describeParameter = (type: string) =>
    type === "State" ? menuOf(states) : type === "Quest" ? menuOf(quests) : scriptTypes.describe(type);
  const fields = parameters.map(({ name, type }): Field => ({ ...describeParameter(type), name, slot: 0 }));
  return {
    model: scriptTypes.model,
    fields,
    argumentsType: scriptTypes.define({ kind: "object", name: "Arguments", fields }),
  };
}
