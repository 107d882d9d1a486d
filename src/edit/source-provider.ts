// A `SourceProvider` offers a workspace's assets and templates to the property tree, which is how the studio reads and
// edits sources.

import { addressOf, recordsOf } from "../analysis/find.js";
import { traceForTool } from "../analysis/origins.js";
import { Failure } from "../diagnostics/failure.js";
import { formatLine } from "../diagnostics/print.js";
import type { FileChange } from "../files/journal/plan.js";
import type { Setup } from "../repo/setup.js";
import { splitAddress } from "../runtime/format/data/address.js";
import type { Model } from "../runtime/format/model.js";
import { layOut } from "../schema/layout/layout.js";
import { emptyLock } from "../schema/layout/lock.js";
import type { Command, CommandResult } from "../tree/commands.js";
import type { ObjectState, Provider, ProviderIndex } from "../tree/provider.js";
import { withDroppedValues } from "./dropped-values.js";
import { BreakingEditError, EditError } from "./edit-error.js";
import type { EditFunction, Workspace } from "./workspace.js";

const MAX_DIAGNOSTICS = 5;

export class SourceProvider implements Provider {
  private readonly listeners = new Set<() => void>();
  private readonly models = new WeakMap<Setup, Model>();

  /** `listsIds` is false for a tool that pages through the assets, and has no use for a list of them all. */
  constructor(
    private readonly workspace: Workspace,
    private readonly listsIds = true,
  ) {}

  index(): Promise<ProviderIndex> {
    const { project } = this.workspace;
    return this.workspace.runExclusive(() => ({
      model: this.modelOf(project.setup),
      ids: this.listsIds ? recordsOf(project).map(addressOf) : [],
      isReadOnly: false,
    }));
  }

  read(ids: readonly string[]): Promise<(ObjectState | null)[]> {
    const { project } = this.workspace;
    return this.workspace.runExclusive(() =>
      ids.map(splitAddress).map(({ type, key }) => {
        const entry =
          key === undefined || project.setup.kinds.get(type)?.textFiles
            ? undefined
            : project.catalogs.get(type)?.names.addressed(key);
        const traced = entry && traceForTool(project, { type, entry });
        if (!traced) return null;
        const state = withDroppedValues(project, { type, entry }, traced);
        return project.catalogs.get(type)?.isExternal(entry.key) ? { ...state, isReadOnly: true } : state;
      }),
    );
  }

  /** The results of `apply`, `undo` and `redo` list the files that changed. */
  apply(commands: readonly (Command | EditFunction)[]): Promise<CommandResult> {
    return this.resultOf(this.workspace.apply(commands));
  }

  undo(): Promise<CommandResult> {
    return this.resultOf(this.workspace.undo());
  }

  redo(): Promise<CommandResult> {
    return this.resultOf(this.workspace.redo());
  }

  /** Reads again the files that another program may have changed. */
  reload(paths?: readonly string[]): Promise<CommandResult> {
    return this.resultOf(this.workspace.reload(paths).then(() => []));
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Turns an error into a refusal. Listeners are called either way, since even a refused edit may reload files. */
  private async resultOf(work: Promise<FileChange[]>): Promise<CommandResult> {
    try {
      return { ok: true, result: (await work).map(({ file }) => file) };
    } catch (cause) {
      if (!(cause instanceof EditError || cause instanceof Failure)) throw cause;
      const lines = cause.diagnostics.slice(0, MAX_DIAGNOSTICS).map(({ message, notes, ...position }) => {
        return `${[message, ...notes.map((note) => note.message)].join("; ")} (${formatLine(position)})`;
      });
      const needsMessage = !(cause instanceof BreakingEditError) || cause.diagnostics.length > MAX_DIAGNOSTICS;
      return { ok: false, reason: [...(needsMessage ? [cause.message] : []), ...lines].join("\n") };
    } finally {
      for (const listener of this.listeners) listener();
    }
  }

  /**
   * Returns the type model. It is laid out without bake.lock, since a tool needs no slot numbers. It describes sources,
   * which may leave out a field that has a default, so only a required field is `always` there.
   */
  private modelOf(setup: Setup): Model {
    const shapes = [...setup.types.values()]
      .filter(({ schema }) => schema)
      .map(({ name, shape }) => [name, shape] as const);
    const noDefaults = { fills: () => false };
    const model = this.models.get(setup) ?? layOut(new Map(shapes), emptyLock(), noDefaults, () => {}).model;
    this.models.set(setup, model);
    return model;
  }
}
