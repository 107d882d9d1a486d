// The plugin for `vite build`. It bakes before Vite bundles, since the game imports the generated content.ts, and then
// adds the baked files to Vite's output.
import { constants, copyFile, mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Logger, Plugin, ResolvedConfig } from "vite";
import { buildOnce } from "../../bake/build.js";
import type { BuildRun } from "../../bake/result.js";
import { type Diagnostic, isError } from "../../diagnostics/diagnostic.js";
import { asFailure } from "../../diagnostics/failure.js";
import { count } from "../../diagnostics/phrases.js";
import { formatDiagnostic } from "../../diagnostics/print.js";
import { locateProject } from "../../repo/locate-project.js";
import { PublishedBuild } from "../published-build.js";
import { URL_PLACEHOLDER, urlExpressionOf } from "./built-url.js";
import { folderOf, type PluginOptions, pathOf, RESOLVED_MODULE, resolveModule } from "./options.js";
import { Rebuilds } from "./rebuilds.js";

/** Vite holds its assets in memory, so a linked file above this size is copied into its output instead. */
const MOST_EMITTED_BYTES = 2 ** 23;

export function production(options: PluginOptions): Plugin {
  let config: ResolvedConfig;
  let build: PublishedBuild | undefined;
  let rebuilds: Rebuilds | undefined;
  return {
    name: "gamebake:production",
    apply: "build",
    configResolved(resolved) {
      config = resolved;
    },
    async buildStart() {
      const { target, strict, frozen, poll } = options;
      const settings = { folder: folderOf(options, config.root), target, strict, frozen };
      const onNotice = (message: string) => config.logger.warn(`[gamebake] ${message}`);
      const bake = async () => {
        if (!this.meta.watchMode) return buildOnce(settings);
        rebuilds ??= new Rebuilds({ ...settings, poll, onNotice });
        this.addWatchFile(rebuilds.signalFile);
        return rebuilds.latest();
      };
      const { out } = (await checked(bake(), config.logger)).summary;
      build = PublishedBuild.open(resolve(locateProject(settings.folder), out));
    },
    async closeWatcher() {
      await rebuilds?.close();
      rebuilds = undefined;
    },
    resolveId: resolveModule,
    load(id) {
      if (id !== RESOLVED_MODULE) return undefined;
      return `export const contentUrl = ${URL_PLACEHOLDER};\nexport async function connect() {}\n`;
    },
    renderChunk(code, { fileName }, { format }) {
      if (!code.includes(URL_PLACEHOLDER)) return undefined;
      const url = urlExpressionOf(pathOf(options), fileName, format, this.environment);
      // No line moves, so the source map still holds.
      return { code: code.replaceAll(URL_PLACEHOLDER, () => url), map: null };
    },
    async generateBundle(_output, _bundle, isWrite) {
      if (!build) return this.error("the baked files are gone; build again");
      const copied = isWrite ? largeFilesOf(build) : undefined;
      for (const file of build.fileNames) {
        if (copied?.has(file)) continue;
        const source = await build.read(file);
        if (!source) return this.error("the content was baked again while Vite built; build again");
        this.emitFile({ type: "asset", fileName: pathOf(options) + file, source });
      }
    },
    // This runs before the same hook of other plugins, which may read the output.
    writeBundle: {
      order: "pre",
      sequential: true,
      async handler({ dir = "" }) {
        if (!build) return;
        for (const file of largeFilesOf(build)) {
          const copy = resolve(dir, pathOf(options), file);
          await mkdir(dirname(copy), { recursive: true });
          await copyFile(join(build.folder, file), copy, constants.COPYFILE_FICLONE);
        }
      },
    },
  };
}

function largeFilesOf({ manifest }: PublishedBuild): Set<string> {
  return new Set(manifest.files.filter(({ size }) => size > MOST_EMITTED_BYTES).map(({ file }) => file));
}

/** Waits for a bake and prints its warnings. Throws if the content has errors. */
async function checked(baking: Promise<BuildRun>, logger: Logger): Promise<BuildRun> {
  const run = await baking.catch((cause) => {
    const failure = asFailure(cause);
    throw failure ? withoutStack(failure.message, failure.diagnostics) : cause;
  });
  const errors = run.diagnostics.filter(isError);
  for (const each of run.diagnostics) if (!isError(each)) logger.warn(formatDiagnostic(each));
  if (!run.ok) throw withoutStack(`the content has ${count(errors.length, "error")}`, errors);
  return run;
}

/**
 * Makes an error that prints the diagnostics and no stack trace, since the user needs the position in the content and
 * not in the plugin.
 */
function withoutStack(message: string, diagnostics: readonly Diagnostic[]): Error {
  const text = [message, ...diagnostics.map((each) => formatDiagnostic(each))].join("\n\n");
  return Object.assign(new Error(text), { stack: text });
}
