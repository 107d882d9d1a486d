// Draws one field of the grid as a row and, for a list or an object, the rows inside it.
import { type CSSProperties, use, useEffect, useRef, useState } from "react";
import { type Path, toPointer } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { Icon } from "../icons.js";
import { moduleFor } from "../modules/load.js";
import { ModuleView } from "../modules/module-view.js";
import { SessionContext } from "../session/hooks.js";
import { FieldTranslations } from "../texts/field-translations.js";
import { CallButton } from "./call-button.js";
import { ContainerControl } from "./containers.js";
import { GridContext } from "./context.js";
import { Editor } from "./editors.js";
import { useField } from "./field.js";
import { OriginTag, originKindOf } from "./origin.js";
import { FIRST_CONTROL, RowButtons } from "./row-buttons.js";
import { useShownChildren } from "./shown-children.js";
import { VariantMenu } from "./variant-menu.js";
import { hintOf, readOnlyReasonOf, widgetSpecOf } from "./widgets.js";

const MOST_OPEN = 16;
const MOST_OPEN_ITEMS = 3;
const DEEPEST_OPEN = 2;

interface Props {
  readonly handle: Handle;
  readonly path: Path;
  readonly depth: number;
  /** The reason why an enclosing value is read-only, if one is. */
  readonly readOnlyReason: string | undefined;
  /** The list or object that holds this value. */
  readonly owner?: Handle;
}

export function Row({ handle, path, depth, readOnlyReason: outerReason, owner }: Props) {
  const grid = use(GridContext);
  const spec = widgetSpecOf(handle);
  const pointer = toPointer(path);
  const isGroup = handle.type.kind === "group";
  const isContainer = spec.widget === "list" || spec.widget === "object";
  const modules = use(SessionContext)?.modules ?? [];
  const module = spec.widget === "method" ? undefined : moduleFor(modules, "widget", spec.attributes);
  const [hasModuleFailed, setModuleFailed] = useState(false);
  const showsBuiltIn = !module || hasModuleFailed;
  const contains = (other: string | undefined) => other === pointer || !!other?.startsWith(`${pointer}/`);
  const isHere = (other: string | undefined) => !isGroup && (isContainer ? other === pointer : contains(other));
  const [openedByUser, setOpen] = useState<boolean>();
  const element = useRef<HTMLDivElement>(null);
  const isRevealed = isHere(grid.revealed);
  const isSelected = isHere(grid.selected) && pointer !== "";
  useEffect(() => {
    if (isRevealed) element.current?.querySelector<HTMLElement>(FIRST_CONTROL)?.focus();
  }, [isRevealed]);
  useEffect(() => {
    // A press in a project's widget selects its row, which must not move under the drag that follows.
    if (isSelected && !element.current?.querySelector(".module:active"))
      element.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);

  const isKey = path.length === 1 && path[0] === grid.keyField && !isGroup;
  const ownReason = isKey
    ? "This is the asset's key. Rename the asset to change it"
    : isGroup
      ? undefined
      : readOnlyReasonOf(handle);
  // An adapter may rebuild an object and leave its fields as they were written, so such an object does not make its
  // fields read-only.
  const readOnlyReason = outerReason ?? (spec.widget === "object" && handle.origin?.isReadOnly ? undefined : ownReason);
  const { field, error, rowProps } = useField(handle, path, !!readOnlyReason, element);
  const { label } = field;
  const isItem = typeof path.at(-1) === "number";
  const leadsToTarget = contains(grid.revealed) || (contains(grid.selected) && grid.selected !== pointer);
  if (leadsToTarget && isContainer && openedByUser === undefined) setOpen(true);
  const opensItself = () =>
    module ? hasModuleFailed : isGroup || path.length === 0 || startsOpen(handle, owner, depth);
  const isOpen = isContainer && (openedByUser ?? opensItself());
  const diagnostics =
    grid.diagnostics?.filter((each) => (isOpen || isGroup ? isHere(each.pointer) : contains(each.pointer))) ?? [];
  const { title, description, deprecated } = spec.attributes;
  const name = path.length === 0 && !isGroup ? "value" : typeof title === "string" && !isItem ? title : handle.name;
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the row only follows the focus of its controls. */}
      <div
        ref={element}
        className={`row ${isGroup ? "heading" : originKindOf(handle)}${isSelected ? " selected" : ""}`}
        data-widget={owner && hintOf(owner.attributes, "widget") === "tiles" ? "tiles" : spec.widget}
        data-pointer={isGroup ? undefined : pointer}
        style={{ "--depth": depth } as CSSProperties}
        onFocus={() => isGroup || grid.onSelect?.(path)}
        {...rowProps}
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
          {module && <ModuleView key={module.name} module={module} field={field} onFailure={setModuleFailed} />}
          {spec.widget === "method" ? (
            <CallButton field={field} />
          ) : isContainer ? (
            !isGroup &&
            (showsBuiltIn || isOpen) && (
              <ContainerControl field={field} spec={spec} isOpen={isOpen} onAdded={() => setOpen(true)} />
            )
          ) : (
            showsBuiltIn && <Editor field={field} spec={spec} />
          )}
          {typeof hintOf(spec.attributes, "unit") === "string" && (
            <span className="quiet">{String(hintOf(spec.attributes, "unit"))}</span>
          )}
        </div>
        <div className="tools">
          {!isGroup && <OriginTag handle={handle} readOnlyReason={readOnlyReason} isItem={isItem} />}
          {!isGroup && !readOnlyReason && spec.widget !== "method" && path.length > 0 && (
            <RowButtons field={field} owner={owner} />
          )}
        </div>
        {typeof description === "string" && <p className="help">{description}</p>}
        {readOnlyReason && !outerReason && !isKey && handle.origin?.isReadOnly && (
          <p className="help">{readOnlyReason}.</p>
        )}
        {error && (
          <p className="fault" role="alert">
            {error}
          </p>
        )}
        {diagnostics.map(({ diagnostic }) => (
          <p key={JSON.stringify(diagnostic)} className={diagnostic.severity === "error" ? "fault" : "fault warning"}>
            {[diagnostic, ...diagnostic.notes].map(({ message }) => message).join("; ")}
          </p>
        ))}
        {grid.translatedId && typeof handle.value === "string" && handle.value !== "" && (
          <FieldTranslations id={grid.translatedId} path={path} source={handle.value} />
        )}
      </div>
      {isOpen && (
        <Children handle={handle} path={path} depth={isGroup ? depth : depth + 1} readOnlyReason={readOnlyReason} />
      )}
      {isGroup && <div className="group-end" />}
    </>
  );
}

/**
 * Tells whether a row starts expanded. A small asset shows everything at once. In a large one, only the values that the
 * asset itself writes are expanded.
 */
function startsOpen({ value, isMixed, origin }: Handle, owner: Handle | undefined, depth: number): boolean {
  const sizeOf = (each: unknown) => Object.keys(Object(each)).length;
  if (depth >= DEEPEST_OPEN || (value === undefined && !isMixed) || sizeOf(value) > MOST_OPEN) return false;
  const siblings = owner?.isMixed ? owner.children.length : sizeOf(owner?.value);
  if (Array.isArray(owner?.value)) return siblings <= MOST_OPEN_ITEMS;
  return siblings <= MOST_OPEN || (origin?.kind === "own" && owner?.type.kind === "object");
}

export function Children({ handle, path, depth, readOnlyReason }: Omit<Props, "owner">) {
  const { children, pathOf, links } = useShownChildren(handle, path, !!readOnlyReason);
  return (
    <>
      {children.map((child) => (
        <Row
          key={`${child.type.kind === "group"} ${child.name}`}
          handle={child}
          path={pathOf(child)}
          depth={depth}
          readOnlyReason={readOnlyReason}
          owner={handle}
        />
      ))}
      {links.map(({ key, text, onClick }) => (
        <div key={key} className="row more" style={{ "--depth": depth } as CSSProperties}>
          <button type="button" className="link" onClick={onClick}>
            {text}
          </button>
        </div>
      ))}
    </>
  );
}
