// The editors of single values.
import { type ComponentProps, useEffect, useRef } from "react";
import type { Handle } from "../../tree/handle.js";
import { IconButton } from "../icons.js";
import { Picker } from "../picker.js";
import { useAnswer, useSession } from "../session/hooks.js";
import { go, hrefOf } from "../session/route.js";
import type { GridField } from "./context.js";
import { useEntry } from "./entry.js";
import { choicesOf, isWhole, type Look, rangeOf, type Widget } from "./widgets.js";

interface Props {
  readonly field: GridField;
  readonly look: Look;
}

const EDITORS: Partial<Record<Widget, (props: Props) => React.ReactNode>> = {
  checkbox: Checkbox,
  menu: Menu,
  slider: Slider,
  colour: Colour,
  reference: Reference,
  file: FilePicker,
  vector: Vector,
};

export function Editor(props: Props) {
  const Chosen = EDITORS[props.look.widget] ?? Text;
  return <Chosen {...props} />;
}

function Text({ field, look: { widget } }: Props) {
  const { input, conflict } = useEntry(field);
  return (
    <>
      {widget === "lines" ? <textarea rows={4} {...input} /> : <input className={widget} {...input} />}
      {conflict}
    </>
  );
}

function Checkbox({ field: { handle, label, isLocked, send } }: Props) {
  return (
    <input
      type="checkbox"
      aria-label={label}
      disabled={isLocked}
      checked={handle.value === true}
      ref={(box) => void (box && Object.assign(box, { indeterminate: handle.isMixed }))}
      onChange={({ target }) => send(handle.commands({ op: "set", value: target.checked }))}
    />
  );
}

function Menu({ field: { handle, label, isLocked, send }, look }: Props) {
  const choices = choicesOf(look);
  const { value, isMixed } = handle;
  const at = choices.indexOf(value);
  return (
    <select
      aria-label={label}
      disabled={isLocked}
      value={at}
      onChange={({ target }) => send(handle.commands({ op: "set", value: choices[Number(target.value)] }))}
    >
      {at < 0 && (
        <option value={-1} disabled>
          {isMixed ? "mixed" : value === undefined ? "not set" : String(value)}
        </option>
      )}
      {choices.map((choice, i) => (
        <option key={String(choice)} value={i}>
          {String(choice)}
        </option>
      ))}
    </select>
  );
}

/** React's `onChange` comes with every move. The browser's own comes when the hand lets go. */
function Dragged({ onRelease, ...rest }: ComponentProps<"input"> & { onRelease(text: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const { current } = input;
    const release = () => current && onRelease(current.value);
    current?.addEventListener("change", release);
    return () => current?.removeEventListener("change", release);
  });
  return <input ref={input} {...rest} />;
}

function Slider({ field, look }: Props) {
  const { input, conflict, commit, type } = useEntry(field);
  const [low, high] = rangeOf(look.attributes) as [number, number];
  const step = Number(
    look.attributes.multipleOf ?? (isWhole(look.type) ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100))),
  );
  return (
    <>
      <input className="number" {...input} />
      <Dragged
        type="range"
        aria-label={`Slider of ${field.label}`}
        disabled={field.isLocked}
        {...{ min: low, max: high, step }}
        value={Number(input.value) || 0}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onChange={() => {}}
        onRelease={commit}
      />
      {conflict}
    </>
  );
}

function Colour({ field }: Props) {
  const { input, conflict, commit, type } = useEntry(field);
  const [, mark = "#", digits = "000000", alpha = ""] = /^(#?)([\da-f]{6})([\da-f]{2})?$/i.exec(input.value) ?? [];
  const written = (picked: string) => mark + picked.slice(1) + alpha;
  return (
    <>
      <Dragged
        type="color"
        aria-label={`Swatch of ${field.label}`}
        disabled={field.isLocked}
        value={`#${digits.toLowerCase()}`}
        onInput={({ currentTarget }) => type(written(currentTarget.value))}
        onChange={() => {}}
        onRelease={(picked) => commit(written(picked))}
      />
      <input className="number" {...input} />
      {conflict}
    </>
  );
}

function Reference({ field, look }: Props) {
  const session = useSession();
  const { input, conflict, commit } = useEntry(field);
  const types = [look.attributes["x-ref"]].flat() as string[];
  const useKeys = (search?: string) => useAnswer("keys", search === undefined ? search : { types, search }).value;
  const key = String(field.handle.value ?? "");
  const jump = async () => go(hrefOf("asset", (await session.ask("resolve", { types, key })) ?? `${types[0]}:${key}`));
  return (
    <>
      <Picker {...input} useChoices={useKeys} onPick={commit} title={types.join(" or ")} />
      <IconButton icon="jump" label={`Go to ${key || types[0]}`} disabled={!key} onClick={jump} />
      {conflict}
    </>
  );
}

function FilePicker({ field, look }: Props) {
  const { input, conflict, commit } = useEntry(field);
  const folder = String(look.attributes["x-file"]);
  const useNames = (search?: string) => useAnswer("files", search === undefined ? search : { folder, search }).value;
  return (
    <>
      <Picker {...input} useChoices={useNames} onPick={commit} title={`A file in ${folder}`} />
      {conflict}
    </>
  );
}

function Vector({ field }: Props) {
  const { handle } = field;
  // One that is absent has to be made whole.
  const whole =
    (axis: Handle): Handle["commands"] =>
    (edit) =>
      edit.op === "set" && !handle.isMixed && (handle.value === undefined || handle.value === null)
        ? handle.commands({
            op: "set",
            value: Object.fromEntries(handle.children.map(({ name }) => [name, name === axis.name ? edit.value : 0])),
          })
        : axis.commands(edit);
  return handle.children.map((axis) => (
    <Axis
      key={axis.name}
      field={field}
      axis={new Proxy(axis, { get: (own, name: keyof Handle) => (name === "commands" ? whole(own) : own[name]) })}
    />
  ));
}

function Axis({ field, axis }: { field: GridField; axis: Handle }) {
  const isNamed = Number.isNaN(Number(axis.name));
  const { input, conflict } = useEntry(
    field,
    axis,
    isNamed ? `${field.label}.${axis.name}` : `${field.label}[${axis.name}]`,
  );
  return (
    <>
      <label className="axis">
        {isNamed && axis.name}
        <input className="number" {...input} />
      </label>
      {conflict}
    </>
  );
}
