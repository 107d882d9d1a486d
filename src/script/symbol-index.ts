// Holds all that a script can know of the other scripts and of the content's types. The checker reads the index through
// queries, which are recorded, so that a script is compiled again only when the answer to one of them changes.

import type { Position } from "../diagnostics/diagnostic.js";
import type { Type } from "../runtime/format/bytecode/types.js";
import type { Names } from "../runtime/format/data/name-index.js";
import type { Binding, Callable, Declarations, DescribedBinding } from "./declarations.js";

/** A field of an asset, as scripts see it. */
export interface ContentField {
  /** The name of the build target, if that target leaves the field out. */
  readonly strippedBy?: string | undefined;
  readonly type: Type;
  /** The types of asset that the field may refer to. */
  readonly targets: readonly string[];
  /** The field's current name, if it was looked up by a former one. */
  readonly currentName?: string | undefined;
  /** For an enum or a list of enums, each current or former member, paired with its current name. */
  readonly members?: readonly (readonly [string, string])[] | undefined;
}

export interface ContentTypes {
  readonly names: readonly string[];
  /** Looks up a field of `owner`. An undefined name stands for any member of a map. */
  field(owner: Type, name: string | undefined): ContentField | undefined;
  fieldNames(owner: Type): Names;
}

/** The queries. Their answers are plain data with no lines or columns, so moving code within a file changes none. */
export interface SymbolQueries {
  /** Returns the native or the event of that name. The two kinds share one namespace. */
  binding(name: string): Binding | undefined;
  /** Returns the types that scripts give their top-level variables of that name. */
  variable(name: string): Type[];
  /** Returns the distinct signatures of the functions of that name. */
  function(name: string): Callable[];
  /** Returns the file of the first quest of that name. */
  quest(name: string): string | undefined;
  /** Tells whether some script calls a function of that name through an entity, or broadcasts it. */
  isSent(name: string): boolean;
  /** Returns the names that any script may send before a call of `name` on an entity returns. */
  sentDuring(name: string): string[];
  isType(name: string): boolean;
  /** Looks up a field of content. A null name stands for any member of a map. */
  field(owner: Type, name: string | null): ContentField | undefined;
  /** Tells whether the name occurs in text that could not be parsed, and so may be declared there. */
  isSkippedName(name: string): boolean;
}

/** A recorded query: the name of the method, and then its arguments. */
export type SymbolQuery = readonly [kind: keyof SymbolQueries, ...args: (string | null)[]];

export class SymbolIndex implements SymbolQueries {
  /** The first declaration of each native and event, by name. */
  readonly bindings = new Map<string, DescribedBinding>();
  readonly variables = new Map<string, Set<Type>>();
  readonly functions = new Map<string, Map<string, Callable>>();
  readonly quests = new Map<string, Position>();
  /** The names of the native functions and of the native properties, for hints. */
  readonly bindingNames = { native: [] as string[], property: [] as string[] };
  private readonly sent = new Set<string>();
  private readonly sends = new Map<string, Set<string>>();
  private readonly skippedNames = new Set<string>();

  /** `scripts` must be sorted by file, since the first declaration of a name wins. */
  constructor(
    scripts: Iterable<Declarations>,
    readonly content: ContentTypes,
  ) {
    for (const { bindings, variables, functions, quests, sent, sends, skippedNames } of scripts) {
      for (const { name, position } of quests) if (!this.quests.has(name)) this.quests.set(name, position);
      for (const name of sent) this.sent.add(name);
      for (const [name, callees] of sends)
        for (const callee of callees) this.sends.set(name, (this.sends.get(name) ?? new Set<string>()).add(callee));
      for (const each of bindings)
        if (!this.bindings.has(each.binding.name)) this.bindings.set(each.binding.name, each);
      for (const { name, type } of variables)
        this.variables.set(name, (this.variables.get(name) ?? new Set<Type>()).add(type));
      for (const each of functions)
        this.functions.set(
          each.name,
          (this.functions.get(each.name) ?? new Map<string, Callable>()).set(JSON.stringify(each), each),
        );
      for (const name of skippedNames) this.skippedNames.add(name);
    }
    for (const [name, { binding }] of this.bindings)
      if (binding.kind !== "event") this.bindingNames[binding.kind].push(name);
  }

  binding(name: string): Binding | undefined {
    return this.bindings.get(name)?.binding;
  }

  variable(name: string): Type[] {
    return [...(this.variables.get(name) ?? [])].sort();
  }

  function(name: string): Callable[] {
    return [...(this.functions.get(name) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, each]) => each);
  }

  quest(name: string): string | undefined {
    return this.quests.get(name)?.file;
  }

  isSent(name: string): boolean {
    return this.sent.has(name);
  }

  sentDuring(name: string): string[] {
    const reached = new Set(this.sends.get(name));
    for (const each of reached) for (const callee of this.sends.get(each) ?? []) reached.add(callee);
    return [...reached].sort();
  }

  isType(name: string): boolean {
    return this.content.names.includes(name);
  }

  field(owner: Type, name: string | null): ContentField | undefined {
    return this.content.field(owner, name ?? undefined);
  }

  isSkippedName(name: string): boolean {
    return this.skippedNames.has(name);
  }

  /** Runs a recorded query. */
  answer([kind, ...args]: SymbolQuery): unknown {
    return (this[kind] as (...args: (string | null)[]) => unknown)(...args);
  }
}
