// Shows the project's own previews of an asset's values in the side panel.
import { useRef } from "react";
import { toPointer } from "../../runtime/format/data/paths.js";
import type { Handle } from "../../tree/handle.js";
import { useField } from "../grid/field.js";
import { AssetFields } from "../grid/grid.js";
import { readOnlyReasonAt } from "../grid/widgets.js";
import { ModuleView } from "../modules/module-view.js";
import type { PreviewedValue } from "./find-previews.js";

export function ProjectPreviews({ asset, values }: { asset: Handle; values: readonly PreviewedValue[] }) {
  return (
    <AssetFields asset={asset}>
      <div className="project-previews">
        {values.map((value) => (
          <Preview key={`${value.module.name} ${toPointer(value.path)}`} asset={asset} {...value} />
        ))}
      </div>
    </AssetFields>
  );
}

function Preview({ asset, handle, path, module }: PreviewedValue & { asset: Handle }) {
  const figure = useRef<HTMLElement>(null);
  const { field, error } = useField(handle, path, !!readOnlyReasonAt(asset, path), figure);
  return (
    <figure ref={figure}>
      {path.length > 0 && <figcaption className="quiet">{field.label}</figcaption>}
      <ModuleView module={module} field={field} />
      {error && (
        <p className="fault" role="alert">
          {error}
        </p>
      )}
    </figure>
  );
}
