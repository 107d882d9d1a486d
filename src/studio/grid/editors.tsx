// The components of the widgets that edit a value within one row. widgets.ts chooses which widget a value gets.
import { type ComponentProps, useEffect, useRef } from "react";
import { MAY_DANGLE } from "../../runtime/format/model.js";
import type { Handle } from "../../tree/handle.js";
import { IconButton } from "../icons.js";
import { Picker } from "../picker.js";
import { useQuery, useSession } from "../session/hooks.js";
import { hrefOf, navigate } from "../session/route.js";
import type { GridField } from "./context.js";
import { useTextInput } from "./text-input.js";
import { type BuiltInWidget, choicesOf, isInteger, rangeOf, type WidgetSpec } from "./widgets.js";

interface Props {
  readonly field: GridField;
  readonly spec: WidgetSpec;
}

/** The component of each widget. A widget that is not listed gets a text field. */
const EDITORS: Partial<Record<BuiltInWidget, (props: Props) => React.ReactNode>> = {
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
  const { input, notice } = useTextInput(field);
  return (
    <>
      {widget === "lines" ? <textarea rows={4} {...input} /> : <input className={widget} {...input} />}
      {notice}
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
      onChange={() => send(() => handle.commands({ op: "set", value: handle.value !== true }))}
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
      onChange={({ target: { value: chosen } }) =>
        send(() => handle.commands({ op: "set", value: choices[Number(chosen)] }))
      }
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

interface DraggableProps extends ComponentProps<"input"> {
  onMove(text: string): void;
  onRelease(): void;
}

/**
 * An input that is dragged, such as a slider. One drag, or one key that is held, makes one edit. React's `onChange`
 * fires on every move, so the native `change` event is used for `onRelease`.
 */
function DraggableInput({ onMove, onRelease, ...rest }: DraggableProps) {
  const input = useRef<HTMLInputElement>(null);
  const gesture = useRef({ hasMoved: false, isKeyDown: false }).current;
  const release = () => {
    if (gesture.hasMoved) onRelease();
    Object.assign(gesture, { hasMoved: false, isKeyDown: false });
  };
  useEffect(() => {
    const { current } = input;
    const onChange = () => gesture.isKeyDown || release();
    current?.addEventListener("change", onChange);
    return () => current?.removeEventListener("change", onChange);
  });
  return (
    <input
      ref={input}
      {...rest}
      onChange={() => {}}
      onInput={({ currentTarget }) => {
        gesture.hasMoved = true;
        onMove(currentTarget.value);
      }}
      onKeyDown={({ key }) => {
        gesture.isKeyDown = /^(Arrow|Page|Home|End)/.test(key);
      }}
      // A drag that ends where it began fires no `change`.
      {...{ onKeyUp: release, onPointerUp: release, onBlur: release }}
    />
  );
}

function Slider({ field, spec }: Props) {
  const { input, notice, commit, setText } = useTextInput(field);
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
        onMove={setText}
        onRelease={commit}
      />
      {notice}
    </>
  );
}

function Colour({ field }: Props) {
  const { input, notice, commit, setText } = useTextInput(field);
  const [, mark = "#", digits = "000000", alpha = ""] = /^(#?)([\da-f]{6})([\da-f]{2})?$/i.exec(input.value) ?? [];
  const inFieldNotation = (picked: string) => mark + picked.slice(1) + alpha;
  return (
    <>
      <DraggableInput
        type="color"
        aria-label={`Swatch of ${field.label}`}
        disabled={field.isReadOnly}
        value={`#${digits.toLowerCase()}`}
        onMove={(picked) => setText(inFieldNotation(picked))}
        onRelease={commit}
      />
      <input className="number" {...input} />
      {notice}
    </>
  );
}

function Reference({ field, spec }: Props) {
  const session = useSession();
  const types = [spec.attributes["x-ref"]].flat() as string[];
  const prefixes = [spec.attributes["x-ref-prefix"] ?? []].flat() as string[];
  const useKeys = (search?: string) => useQuery("keys", search === undefined ? search : { types, search }).value;
  const { picker, notice } = usePicker(field, useKeys);
  const key = String(field.handle.value ?? "");
  // Such a key may rightly name nothing in the project, and then there is no page to go to.
  const mayDangle = !!key && !!spec.attributes[MAY_DANGLE];
  const target = useQuery("resolve", mayDangle ? { types, key, prefixes } : undefined).value;
  const jump = async () =>
    navigate(hrefOf("asset", (await session.ask("resolve", { types, key, prefixes })) ?? `${types[0]}:${key}`));
  return (
    <>
      <Picker {...picker} title={types.join(" or ")} />
      <IconButton
        icon="jump"
        label={`Go to ${key || types[0]}`}
        disabled={!key || (mayDangle && !target)}
        onClick={jump}
      />
      {notice}
    </>
  );
}

function FilePicker({ field, spec }: Props) {
  const folder = String(spec.attributes["x-file"]);
  const useNames = (search?: string) => useQuery("files", search === undefined ? search : { folder, search }).value;
  const { picker, notice } = usePicker(field, useNames);
  return (
    <>
      <Picker {...picker} title={`A file in ${folder}`} />
      {notice}
    </>
  );
}

/** Returns a picker's props. Its list is closed during a conflict, since it would cover the question. */
function usePicker(field: GridField, useAllChoices: ComponentProps<typeof Picker>["useChoices"]) {
  const { input, notice, hasConflict, commit, setText } = useTextInput(field);
  const useChoices = (search?: string) => useAllChoices(hasConflict ? undefined : search);
  const onPick = (choice: string) => {
    setText(choice);
    void commit();
  };
  return { picker: { ...input, useChoices, onPick }, notice };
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
  const { input, notice } = useTextInput(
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
      {notice}
    </>
  );
}
