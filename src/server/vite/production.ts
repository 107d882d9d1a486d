// The plugin for `vite build`. It bakes before Vite bundles, since the game imports the generated content.ts, and then
// adds the baked files to Vite's output.
import { resolve } from "node:path";
import type { Plugin, ResolvedConfig } from "vite";
import { buildOnce } from "../../bake/build.js";
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { asFailure } from "../../diagnostics/failure.js";
import { count } from "../../diagnostics/phrases.js";
import { formatDiagnostic } from "../../diagnostics/print.js";
import { locateProject } from "../../repo/locate-project.js";
import { PublishedBuild } from "../published-build.js";
import { folderOf, type PluginOptions, pathOf, RESOLVED_MODULE, resolveModule } from "./options.js";

export function production(options: PluginOptions): Plugin {
  let config: ResolvedConfig;
  let build: PublishedBuild | undefined;
  return {
    name: "gamebake:production",
    apply: "build",
    configResolved(resolved) {
      config = resolved;
    },
    async buildStart() {
      build = PublishedBuild.open(await bake(options, config));
    },
    resolveId: resolveModule,
    load(id) {
      if (id !== RESOLVED_MODULE) return undefined;
      const url = JSON.stringify(config.base + pathOf(options));
      return `export const contentUrl = ${url};\nexport async function connect() {}\n`;
    },
    async generateBundle() {
      if (!build) return this.error("the baked files are gone; build again");
      for (const file of build.fileNames) {
        const source = await build.read(file);
        if (!source) return this.error("the content was baked again while Vite built; build again");
        this.emitFile({ type: "asset", fileName: pathOf(options) + file, source });
      }
    },
  };
}

/** Bakes the project and returns the build's folder. Throws if the content has errors. */
async function bake(options: PluginOptions, { root, logger }: ResolvedConfig): Promise<string> {
  const { target, strict, frozen } = options;
  const folder = folderOf(options, root);
  const run = await buildOnce({ folder, target, strict, frozen }).catch((cause) => {
    const failure = asFailure(cause);
    throw failure ? withoutStack(failure.message, failure.diagnostics) : cause;
  });
  const errors = run.diagnostics.filter(isError);
  for (const each of run.diagnostics) if (!isError(each)) logger.warn(formatDiagnostic(each));
  if (!run.ok) throw withoutStack(`the content has ${count(errors.length, "error")}`, errors);
  return resolve(locateProject(folder), run.summary.out);
}

/**
 * Makes an error that prints the diagnostics and no stack trace, since the user needs the position in the content and
 * not in the plugin.
 */
function withoutStack(message: string, diagnostics: readonly Diagnostic[]): Error {
  const text = [message, ...diagnostics.map((each) => formatDiagnostic(each))].join("\n\n");
  return Object.assign(new Error(text), { stack: text });
}
