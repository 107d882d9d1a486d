// Finds and imports the project's own widgets and previews, and words their errors.
import type { Attributes } from "../../runtime/format/model.js";
import type { StudioModule } from "../../server/studio/api.js";
import { hintOf } from "../grid/widgets.js";
import type { Widget } from "./api.js";

/** Matches the address of a project's file in a stack, with the file's path and a line. */
const PLACE_IN_STACK = /\/modules\/\d+\/(\S+?):(\d+)/;

const imports = new Map<string, Promise<Widget>>();

/** Returns the module that a schema's `x-ui` names, if bake.json has it. */
export function moduleFor(
  modules: readonly StudioModule[],
  kind: StudioModule["kind"],
  attributes: Attributes,
): StudioModule | undefined {
  return modules.find((module) => module.kind === kind && module.name === hintOf(attributes, kind));
}

/** Resolves to the module's default export. */
export function loadModule(module: StudioModule): Promise<Widget> {
  const loading = imports.get(module.url) ?? importWidget(module);
  imports.set(module.url, loading);
  return loading;
}

/** Words what a module threw, with the place in the project's code if the stack has one. */
export function describeFailure(cause: unknown): string {
  if (!(cause instanceof Error)) return String(cause);
  const [, file, line] = PLACE_IN_STACK.exec(cause.stack ?? "") ?? [];
  return file ? `${file.replaceAll("%20", " ")}:${line}: ${cause.message}` : cause.message;
}

async function importWidget({ file, url, error }: StudioModule): Promise<Widget> {
  if (error !== undefined) throw new Error(error);
  const { href } = new URL(url, location.href);
  const exported: { default?: unknown } = await import(href).catch(async (cause: unknown) => {
    if (cause instanceof SyntaxError) cause.stack = await placeOfSyntaxError(href, cause);
    throw cause;
  });
  if (typeof exported.default !== "function") throw new Error(`${file} must export a function as its default`);
  return exported.default as Widget;
}

/** `import()` does not say where a syntax error is. A script element with the same address reports that. */
function placeOfSyntaxError(href: string, cause: SyntaxError): Promise<string> {
  return new Promise((resolve) => {
    let place = "";
    const onError = (event: ErrorEvent) => {
      if (!event.message.includes(cause.message)) return;
      event.preventDefault();
      place = `${event.filename}:${event.lineno}`;
    };
    const onEnd = () => {
      removeEventListener("error", onError);
      script.remove();
      resolve(place);
    };
    const script = Object.assign(document.createElement("script"), { type: "module", src: href });
    for (const event of ["load", "error"]) script.addEventListener(event, onEnd);
    addEventListener("error", onError);
    document.head.append(script);
  });
}
