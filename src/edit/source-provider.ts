// A workspace's assets and templates, as a provider for the property tree.

import { addressOf, recordsOf } from "../analysis/find.js";
import { traceForTool } from "../analysis/origins.js";
import { Failure } from "../diagnostics/failure.js";
import type { Setup } from "../repo/setup.js";
import { splitAddress } from "../runtime/format/data/address.js";
import type { Model } from "../runtime/format/model.js";
import { layOut } from "../schema/layout/layout.js";
import { emptyLock } from "../schema/layout/lock.js";
import type { Command, CommandResult } from "../tree/commands.js";
import type { ObjectState, Provider, ProviderIndex } from "../tree/provider.js";
import { CausesErrors, Refused } from "./refused.js";
import type { FileChange } from "./save.js";
import type { Rewrite, Workspace } from "./workspace.js";

const MOST_TOLD = 5;

export class SourceProvider implements Provider {
  private readonly listeners = new Set<() => void>();
  private readonly models = new WeakMap<Setup, Model>();

  /** A tool that pages through the assets has no use for a list of them all. */
  constructor(
    private readonly workspace: Workspace,
    private readonly listsIds = true,
  ) {}

  index(): Promise<ProviderIndex> {
    const { project } = this.workspace;
    return this.workspace.inTurn(() => ({
      model: this.modelOf(project.setup),
      ids: this.listsIds ? recordsOf(project).map(addressOf) : [],
      isReadOnly: false,
    }));
  }

  read(ids: readonly string[]): Promise<(ObjectState | null)[]> {
    const { project } = this.workspace;
    return this.workspace.inTurn(() =>
      ids.map(splitAddress).map(({ type, key }) => {
        const entry =
          key === undefined || project.setup.kinds.get(type)?.textFiles
            ? undefined
            : project.catalogs.get(type)?.get(key);
        return (entry && traceForTool(project, { type, entry })) ?? null;
      }),
    );
  }

  /** The result of it, and of `undo` and `redo`, lists the files that changed. */
  apply(commands: readonly (Command | Rewrite)[]): Promise<CommandResult> {
    return this.outcomeOf(this.workspace.apply(commands));
  }

  undo(): Promise<CommandResult> {
    return this.outcomeOf(this.workspace.undo());
  }

  redo(): Promise<CommandResult> {
    return this.outcomeOf(this.workspace.redo());
  }

  /** For when files may have been changed by someone else. */
  reload(paths?: readonly string[]): Promise<CommandResult> {
    return this.outcomeOf(this.workspace.reload(paths).then(() => []));
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Even a refusal may have found that files changed. */
  private async outcomeOf(work: Promise<FileChange[]>): Promise<CommandResult> {
    try {
      return { ok: true, result: (await work).map(({ file }) => file) };
    } catch (cause) {
      if (!(cause instanceof Refused || cause instanceof Failure)) throw cause;
      const told = cause.diagnostics.slice(0, MOST_TOLD).map(({ message, notes, file, line }) => {
        return `${[message, ...notes.map((note) => note.message)].join("; ")} (${file}:${line})`;
      });
      const saysMore = !(cause instanceof CausesErrors) || cause.diagnostics.length > MOST_TOLD;
      return { ok: false, reason: [...(saysMore ? [cause.message] : []), ...told].join("\n") };
    } finally {
      for (const listener of this.listeners) listener();
    }
  }

  /** A tool needs no slots, so the lock is left out. */
  private modelOf(setup: Setup): Model {
    const shapes = [...setup.types.values()]
      .filter(({ schema }) => schema)
      .map(({ name, shape }) => [name, shape] as const);
    const model =
      this.models.get(setup) ?? layOut(new Map(shapes), emptyLock(), setup.schemas.defaults, () => {}).model;
    this.models.set(setup, model);
    return model;
  }
}
