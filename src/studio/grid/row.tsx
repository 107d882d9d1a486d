// One field of the grid, and the rows inside it.
import { type CSSProperties, use, useEffect, useRef, useState } from "react";
import { childOf, describePath, type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { Icon } from "../icons.js";
import { SessionContext } from "../session/hooks.js";
import { CallButton } from "./call-button.js";
import { Summary } from "./containers.js";
import { GridContext, type GridField } from "./context.js";
import { Editor } from "./editors.js";
import { kindOf, OriginTag } from "./origin.js";
import { FIRST_CONTROL, RowButtons } from "./row-buttons.js";
import { VariantMenu } from "./variant-menu.js";
import { hintOf, lockOf, lookOf } from "./widgets.js";

const PAGE = 50;
/** With more fields that have no value, they are put away. */
const MOST_UNSET = 8;
const MOST_OPEN = 16;
const MOST_OPEN_ITEMS = 3;
const DEEPEST_OPEN = 2;

interface Props {
  readonly handle: Handle;
  readonly path: Path;
  readonly depth: number;
  /** Why what holds it cannot be changed. */
  readonly lock: string | undefined;
  /** What holds it. */
  readonly owner?: Handle;
}

export function Row({ handle, path, depth, lock: outerLock, owner }: Props) {
  const grid = use(GridContext);
  const session = use(SessionContext);
  const look = lookOf(handle);
  const pointer = toPointer(path);
  const isGroup = handle.type.kind === "group";
  const isContainer = look.widget === "list" || look.widget === "object";
  const holds = (other: string | undefined) => other === pointer || !!other?.startsWith(`${pointer}/`);
  const isHere = (other: string | undefined) => !isGroup && (isContainer ? other === pointer : holds(other));
  const [chosenOpen, setOpen] = useState<boolean>();
  const [fault, setFault] = useState<string>();
  const element = useRef<HTMLDivElement>(null);
  const isRevealed = isHere(grid.revealed);
  const isSelected = isHere(grid.selected) && pointer !== "";
  useEffect(() => {
    if (isRevealed) element.current?.querySelector<HTMLElement>(FIRST_CONTROL)?.focus();
  }, [isRevealed]);
  useEffect(() => {
    if (isSelected) element.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);

  const isKey = path.length === 1 && path[0] === grid.keyField && !isGroup;
  const ownLock = isKey
    ? "This is the asset's key. Rename the asset to change it"
    : isGroup
      ? undefined
      : lockOf(handle);
  // An adapter may rebuild an object, and leave its fields as they were written.
  const lock = outerLock ?? (look.widget === "object" && handle.origin?.isReadOnly ? undefined : ownLock);
  const label = describePath(path) || "value";
  const field: GridField = {
    handle,
    path,
    label,
    isLocked: !!lock,
    isInvalid: !!fault,
    setFault,
    async send(commands) {
      const outcome = await grid.apply(commands);
      setFault(outcome.ok ? undefined : outcome.reason);
      if (!outcome.ok && !element.current) session?.tell(`${label} was not saved: ${outcome.reason}`, true);
      return outcome.ok;
    },
  };
  const isItem = typeof path.at(-1) === "number";
  const leadsOn = holds(grid.revealed) || (holds(grid.selected) && grid.selected !== pointer);
  if (leadsOn && isContainer && chosenOpen === undefined) setOpen(true);
  const isOpen = isContainer && (chosenOpen ?? (isGroup || path.length === 0 || isUsuallyOpen(handle, owner, depth)));
  const problems =
    grid.problems?.filter((each) => (isOpen || isGroup ? isHere(each.pointer) : holds(each.pointer))) ?? [];
  const { title, description, deprecated } = look.attributes;
  const name = path.length === 0 && !isGroup ? "value" : typeof title === "string" && !isItem ? title : handle.name;
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only follows the focus of its controls. */}
      <div
        ref={element}
        className={`row ${isGroup ? "heading" : kindOf(handle)}${isSelected ? " selected" : ""}`}
        data-widget={owner && hintOf(owner.attributes, "widget") === "tiles" ? "tiles" : look.widget}
        data-pointer={isGroup ? undefined : pointer}
        style={{ "--depth": depth } as CSSProperties}
        onFocus={() => isGroup || grid.onSelect?.(path)}
      >
        {isContainer ? (
          <button type="button" className="name" aria-expanded={isOpen} title={label} onClick={() => setOpen(!isOpen)}>
            <Icon name={isOpen ? "open" : "shut"} />
            <span>{name}</span>
          </button>
        ) : (
          <span className="name" title={label}>
            <span>{deprecated === true ? <s>{name}</s> : name}</span>
          </span>
        )}
        <div className="control">
          {!isGroup && <VariantMenu field={field} />}
          {look.widget === "method" ? (
            <CallButton field={field} />
          ) : isContainer ? (
            !isGroup && <Summary field={field} look={look} isOpen={isOpen} onAdded={() => setOpen(true)} />
          ) : (
            <Editor field={field} look={look} />
          )}
          {typeof hintOf(look.attributes, "unit") === "string" && (
            <span className="quiet">{String(hintOf(look.attributes, "unit"))}</span>
          )}
        </div>
        <div className="tools">
          {!isGroup && <OriginTag handle={handle} lock={lock} isItem={isItem} />}
          {!isGroup && !lock && look.widget !== "method" && path.length > 0 && (
            <RowButtons field={field} owner={owner} />
          )}
        </div>
        {typeof description === "string" && <p className="help">{description}</p>}
        {lock && !outerLock && !isKey && handle.origin?.isReadOnly && <p className="help">{lock}.</p>}
        {fault && (
          <p className="fault" role="alert">
            {fault}
          </p>
        )}
        {problems.map(({ problem }) => (
          <p key={JSON.stringify(problem)} className={problem.severity === "error" ? "fault" : "fault warning"}>
            {[problem, ...problem.notes].map(({ message }) => message).join("; ")}
          </p>
        ))}
      </div>
      {isOpen && <Children handle={handle} path={path} depth={isGroup ? depth : depth + 1} lock={lock} />}
      {isGroup && <div className="group-end" />}
    </>
  );
}

/** A small asset shows all at once. Of a large one, only what it writes itself is open. */
function isUsuallyOpen({ value, isMixed, origin }: Handle, owner: Handle | undefined, depth: number): boolean {
  const sizeOf = (each: unknown) => Object.keys(Object(each)).length;
  if (depth >= DEEPEST_OPEN || (value === undefined && !isMixed) || sizeOf(value) > MOST_OPEN) return false;
  const siblings = owner?.isMixed ? owner.children.length : sizeOf(owner?.value);
  if (Array.isArray(owner?.value)) return siblings <= MOST_OPEN_ITEMS;
  return siblings <= MOST_OPEN || (origin?.kind === "own" && owner?.type.kind === "object");
}

export function Children({ handle, path, depth, lock }: Omit<Props, "owner">) {
  const grid = use(GridContext);
  const [limit, setLimit] = useState(PAGE);
  const { type, value } = handle;
  const isList = lookOf(handle).type.kind === "list";
  const isTag = (name: string) => type.kind === "union" && name === type.tag && childOf(value, name) !== undefined;
  const all = handle.children.filter(
    ({ name, attributes, value: own, isMixed }) =>
      !isTag(name) &&
      !(attributes.readOnly === true && own === undefined && !isMixed) &&
      (grid.hasMethods || attributes["x-method"] !== true) &&
      !(path.length === 0 && name === grid.hidden),
  );
  const isUnset = (child: Handle) => !isList && kindOf(child) === "absent" && child.attributes["x-method"] !== true;
  const unset = all.filter(isUnset).length;
  // Decided once, so that no row goes away while it is looked at.
  const [showsUnset, setShowsUnset] = useState(unset <= MOST_UNSET || unset === all.length);
  const hidesUnset = unset > 0 && !showsUnset;
  const shown = hidesUnset ? all.filter((child) => !isUnset(child)) : all;
  const pathOf = (child: Handle) =>
    child.type.kind === "group" ? path : [...path, isList ? Number(child.name) : child.name];
  const wanted = grid.revealed
    ? shown.findIndex((child) => `${grid.revealed}/`.startsWith(`${toPointer(pathOf(child))}/`))
    : -1;
  const most = Math.max(limit, wanted + 1);
  const more = (text: string, onClick: () => void) => (
    <div className="row more" style={{ "--depth": depth } as CSSProperties}>
      <button type="button" className="link" onClick={onClick}>
        {text}
      </button>
    </div>
  );
  return (
    <>
      {shown.slice(0, most).map((child) => (
        <Row
          key={`${child.type.kind === "group"} ${child.name}`}
          handle={child}
          path={pathOf(child)}
          depth={depth}
          lock={lock}
          owner={handle}
        />
      ))}
      {shown.length > most && more(`Show more of the ${shown.length.toLocaleString("en")}`, () => setLimit(most * 2))}
      {hidesUnset && !lock && more(`Show ${unset} unset fields`, () => setShowsUnset(true))}
    </>
  );
}
