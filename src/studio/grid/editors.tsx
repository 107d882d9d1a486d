// The components of the widgets that edit a value within one row. widgets.ts chooses which widget a value gets.
import { type ComponentProps, useEffect, useRef } from "react";
import type { Handle } from "../../tree/handle.js";
import { IconButton } from "../icons.js";
import { Picker } from "../picker.js";
import { useQuery, useSession } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import type { GridField } from "./context.js";
import { useTextInput } from "./text-input.js";
import { choicesOf, isInteger, rangeOf, type Widget, type WidgetSpec } from "./widgets.js";

interface Props {
  readonly field: GridField;
  readonly spec: WidgetSpec;
}

/** The component of each widget. A widget that is not listed gets a text field. */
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
  const Component = EDITORS[props.spec.widget] ?? Text;
  return <Component {...props} />;
}

function Text({ field, spec: { widget } }: Props) {
  const { input, conflict } = useTextInput(field);
  return (
    <>
      {widget === "lines" ? <textarea rows={4} {...input} /> : <input className={widget} {...input} />}
      {conflict}
    </>
  );
}

function Checkbox({ field: { handle, label, isReadOnly, send } }: Props) {
  return (
    <input
      type="checkbox"
      aria-label={label}
      disabled={isReadOnly}
      checked={handle.value === true}
      ref={(box) => void (box && Object.assign(box, { indeterminate: handle.isMixed }))}
      onChange={({ target }) => send(handle.commands({ op: "set", value: target.checked }))}
    />
  );
}

function Menu({ field: { handle, label, isReadOnly, send }, spec }: Props) {
  const choices = choicesOf(spec);
  const { value, isMixed } = handle;
  const at = choices.indexOf(value);
  return (
    <select
      aria-label={label}
      disabled={isReadOnly}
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

/**
 * An input that is dragged, such as a slider. React's `onChange` fires on every move, so the native `change` event is
 * used for `onRelease`, and one drag makes one edit.
 */
function DraggableInput({ onRelease, ...rest }: ComponentProps<"input"> & { onRelease(text: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const { current } = input;
    const release = () => current && onRelease(current.value);
    current?.addEventListener("change", release);
    return () => current?.removeEventListener("change", release);
  });
  return <input ref={input} {...rest} />;
}

function Slider({ field, spec }: Props) {
  const { input, conflict, commit, setText } = useTextInput(field);
  const [low, high] = rangeOf(spec.attributes) as [number, number];
  const step = Number(
    spec.attributes.multipleOf ?? (isInteger(spec.type) ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100))),
  );
  return (
    <>
      <input className="number" {...input} />
      <DraggableInput
        type="range"
        aria-label={`Slider of ${field.label}`}
        disabled={field.isReadOnly}
        {...{ min: low, max: high, step }}
        value={Number(input.value) || 0}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onChange={() => {}}
        onRelease={commit}
      />
      {conflict}
    </>
  );
}

function Colour({ field }: Props) {
  const { input, conflict, commit, setText } = useTextInput(field);
  const [, mark = "#", digits = "000000", alpha = ""] = /^(#?)([\da-f]{6})([\da-f]{2})?$/i.exec(input.value) ?? [];
  const inFieldNotation = (picked: string) => mark + picked.slice(1) + alpha;
  return (
    <>
      <DraggableInput
        type="color"
        aria-label={`Swatch of ${field.label}`}
        disabled={field.isReadOnly}
        value={`#${digits.toLowerCase()}`}
        onInput={({ currentTarget }) => setText(inFieldNotation(currentTarget.value))}
        onChange={() => {}}
        onRelease={(picked) => commit(inFieldNotation(picked))}
      />
      <input className="number" {...input} />
      {conflict}
    </>
  );
}

function Reference({ field, spec }: Props) {
  const session = useSession();
  const { input, conflict, commit } = useTextInput(field);
  const types = [spec.attributes["x-ref"]].flat() as string[];
  const useKeys = (search?: string) => useQuery("keys", search === undefined ? search : { types, search }).value;
  const key = String(field.handle.value ?? "");
  const jump = async () =>
    navigate(hrefOf("asset", (await session.ask("resolve", { types, key })) ?? `${types[0]}:${key}`));
  return (
    <>
      <Picker {...input} useChoices={useKeys} onPick={commit} title={types.join(" or ")} />
      <IconButton icon="jump" label={`Go to ${key || types[0]}`} disabled={!key} onClick={jump} />
      {conflict}
    </>
  );
}

function FilePicker({ field, spec }: Props) {
  const { input, conflict, commit } = useTextInput(field);
  const folder = String(spec.attributes["x-file"]);
  const useNames = (search?: string) => useQuery("files", search === undefined ? search : { folder, search }).value;
  return (
    <>
      <Picker {...input} useChoices={useNames} onPick={commit} title={`A file in ${folder}`} />
      {conflict}
    </>
  );
}

function Vector({ field }: Props) {
  const { handle } = field;
  // Typing one axis of an absent vector sets the whole vector, with 0 for the other axes.
  const commandsOfAxis =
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
      axis={
        new Proxy(axis, {
          get: (target, name: keyof Handle) => (name === "commands" ? commandsOfAxis(target) : target[name]),
        })
      }
    />
  ));
}

function Axis({ field, axis }: { field: GridField; axis: Handle }) {
  const isNamed = Number.isNaN(Number(axis.name));
  const { input, conflict } = useTextInput(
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
