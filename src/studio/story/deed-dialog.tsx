// The form of an action or a condition. Its fields are the parameters of the declaration.
import { useState } from "react";
import type { Field, Model } from "../../runtime/format/model.js";
import type { Deed, Offer } from "../../server/studio/api.js";
import type { CommandResult } from "../../tree/commands.js";
import { blankOf } from "../../tree/draft.js";
import { areEqual } from "../../tree/handle.js";
import type { Described } from "../../tree/types.js";
import { Dialog } from "../dialog.js";
import { DraftGrid, useDraft } from "../grid/draft.js";
import { ScriptPlaces } from "../grid/script-places.js";

export interface Vocabulary {
  readonly offers: readonly Offer[];
  readonly states: readonly string[];
  readonly quests: readonly string[];
}

interface Props extends Vocabulary {
  readonly use: "action" | "condition";
  readonly deed?: Deed | undefined;
  onSubmit(deed: Deed): Promise<CommandResult>;
  onClose(): void;
}

const KINDS = [
  { use: "action", title: "Do", wrapper: undefined },
  { use: "condition", title: "Wait until", wrapper: "WaitUntil" },
  { use: "event", title: "Tell everyone", wrapper: "Broadcast" },
] as const;

export function DeedDialog({ use, deed, offers, onSubmit, onClose, ...names }: Props) {
  const kinds = use === "action" ? KINDS : [{ use, title: "Start when", wrapper: undefined }];
  const choices = kinds.flatMap(({ use: own, title, wrapper }) =>
    offers
      .filter((offer) => offer.use === own)
      .map((offer) => ({ offer, title, wrapper, id: wrapper ? `${wrapper} ${offer.name}` : offer.name })),
  );
  const first = deed && choices.find(({ offer, wrapper }) => offer.name === deed.name && wrapper === deed.wrapper);
  const [id, setId] = useState((first ?? choices[0])?.id);
  const [isNegated, setNegated] = useState(!!deed?.isNegated);
  const chosen = choices.find((choice) => choice.id === id);
  const parameters = chosen?.offer.parameters ?? [];
  const given = chosen === first ? deed?.args : undefined;
  const { model, fields, place } = modelOf(parameters, names);
  const usual = Object.fromEntries(
    parameters.map(({ name, default: value, isComputed }, i) => [
      name,
      isComputed ? undefined : (value ?? blankOf(model, fields[i] as Field)),
    ]),
  );
  const draft = useDraft(model, place, id ?? "", () => ({ ...usual, ...given }));
  const submit = async (): Promise<CommandResult> => {
    if (!chosen) return { ok: false, reason: "the game declares nothing to choose from" };
    const values = Object(draft?.handle.value);
    // What the declaration would give anyway is left out.
    const isWritten = ({ name, default: value }: Offer["parameters"][number]) =>
      (given && name in given) || (!given && value === undefined) || !areEqual(values[name], usual[name]);
    const args = Object.fromEntries(
      parameters
        .filter((each) => isWritten(each) && values[each.name] !== undefined)
        .map(({ name }) => [name, values[name]]),
    );
    return onSubmit({
      name: chosen.offer.name,
      args,
      wrapper: chosen.wrapper,
      isNegated: isNegated && chosen.offer.use === "condition",
    });
  };
  return (
    <Dialog
      title={`${deed ? "Change the" : use === "action" ? "Add an" : "Add a"} ${use}`}
      action={deed ? "Change" : "Add"}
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
                .map(({ id: own, offer: { name, sentence }, wrapper }) => (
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
      {chosen?.offer.use === "condition" && (
        <label className="labelled">
          The opposite
          <input type="checkbox" checked={isNegated} onChange={({ target }) => setNegated(target.checked)} />
        </label>
      )}
    </Dialog>
  );
}

function modelOf(
  parameters: Offer["parameters"],
  { states, quests }: Omit<Vocabulary, "offers">,
): { model: Model; fields: Field[]; place: Described } {
  const places = new ScriptPlaces();
  const menuOf = (names: readonly string[]) =>
    places.define({ kind: "enum", name: "Name", members: names.map((name, number) => ({ name, number })) });
  const placeOf = (type: string) =>
    type === "State" ? menuOf(states) : type === "Quest" ? menuOf(quests) : places.of(type);
  const fields = parameters.map(({ name, type }): Field => ({ ...placeOf(type), name, slot: 0 }));
  return { model: places.model, fields, place: places.define({ kind: "object", name: "Arguments", fields }) };
}
