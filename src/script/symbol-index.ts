// All that a script can learn of the other scripts and of the content. It learns it by asking, and is compiled again
// only when an answer changes.
import type { Position } from "../diagnostics/diagnostic.js";
import type { Type } from "../runtime/format/bytecode/types.js";
import type { Binding, Callable, Declarations, DescribedBinding } from "./declarations.js";

export interface ContentField {
  /** The target that is being built, if it does not get the field. */
  readonly strippedBy?: string | undefined;
  readonly type: Type;
  /** The types of which it holds keys. */
  readonly targets: readonly string[];
  /** If it was asked for by a former name. */
  readonly now?: string | undefined;
  /** Of an enum or a list of one: each member, and each former member, with what it is called now. */
  readonly members?: readonly (readonly [string, string])[] | undefined;
}

export interface ContentTypes {
  readonly names: readonly string[];
  /** Without a name, that of any member of a map. */
  field(owner: Type, name: string | undefined): ContentField | undefined;
  fieldNames(owner: Type): readonly string[];
}

/** The answers are plain data, and say nothing of where a thing is declared. */
export interface SymbolQueries {
  /** Natives and events share their names. */
  binding(name: string): Binding | undefined;
  /** The types of the top-level variables of that name. */
  variable(name: string): Type[];
  /** The different headings of the functions of that name. */
  function(name: string): Callable[];
  /** The file of the first quest of that name. */
  quest(name: string): string | undefined;
  /** Whether some script calls a function of that name through an entity. */
  isSent(name: string): boolean;
  /** What may be sent in turn, by anyone, before a call of that name on an entity returns. */
  echoes(name: string): string[];
  isType(name: string): boolean;
  /** Null stands for any member of a map. */
  field(owner: Type, name: string | null): ContentField | undefined;
  /** Whether text with an error in it has this name. */
  isDoubtful(name: string): boolean;
}

export type SymbolQuery = readonly [kind: keyof SymbolQueries, ...subjects: (string | null)[]];

export class SymbolIndex implements SymbolQueries {
  /** The first of each name. */
  readonly bindings = new Map<string, DescribedBinding>();
  readonly variables = new Map<string, Set<Type>>();
  readonly functions = new Map<string, Map<string, Callable>>();
  readonly quests = new Map<string, Position>();
  private readonly sent = new Set<string>();
  private readonly sends = new Map<string, Set<string>>();
  private readonly doubtful = new Set<string>();

  /** `scripts` must be in the order of their files. */
  constructor(
    scripts: Iterable<Declarations>,
    readonly content: ContentTypes,
  ) {
    for (const { bindings, variables, functions, quests, sent, sends, doubtful } of scripts) {
      for (const { name, location } of quests) if (!this.quests.has(name)) this.quests.set(name, location);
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
      for (const name of doubtful) this.doubtful.add(name);
    }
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

  echoes(name: string): string[] {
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

  isDoubtful(name: string): boolean {
    return this.doubtful.has(name);
  }

  answer([kind, ...subjects]: SymbolQuery): unknown {
    return (this[kind] as (...subjects: (string | null)[]) => unknown)(...subjects);
  }
}
