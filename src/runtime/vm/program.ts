// Verified bytecode in the form that the machine runs. It holds nothing of any one world.
import {
  type Bytecode,
  type CallSite,
  type FunctionCode,
  layOutCall,
  NONE,
  type Parameter,
  type QuestCode,
  RegisterAllocator,
  type Stop,
  sectorOf,
  type Typed,
  type TypedRegister,
  type VariableCode,
} from "../format/bytecode/bytecode.js";
import { verify } from "../format/bytecode/verify.js";

/** The interpreter reads this many operands of every instruction, the last one too. */
const PADDING = 5;

export interface Variable extends TypedRegister {
  readonly initialiser: Routine | undefined;
}

/** What the top level of a script, or a state, declares. */
export class Level {
  readonly layout = new RegisterAllocator();
  readonly variables = new Map<string, Variable>();
  readonly functions = new Map<string, Routine>();
  onUpdate: Routine | undefined;
  onEnter: Routine | undefined;
  onExit: Routine | undefined;
  hasInitialisers = false;

  constructor(readonly name: string) {}
}

export class Routine {
  readonly name: string;
  readonly hash: number;
  readonly numberCount: number;
  readonly refCount: number;
  readonly code: Int32Array;
  readonly lines: ArrayLike<number>;
  readonly stops: readonly Stop[];
  readonly result: TypedRegister;
  readonly parameters: readonly Parameter[];

  constructor(
    readonly script: Script,
    readonly state: Level | undefined,
    stored: FunctionCode,
  ) {
    const { result, parameters } = layOutCall(stored);
    this.name = state ? `${state.name}.${stored.name}` : stored.name;
    this.hash = stored.hash;
    this.numberCount = stored.numberCount;
    this.refCount = stored.refCount;
    this.code = new Int32Array(stored.code.length + PADDING);
    this.code.set(stored.code);
    this.lines = stored.lines;
    this.stops = stored.stops;
    this.result = withInternedNames(result);
    this.parameters = parameters.map(withInternedNames);
  }
}

export class Script {
  readonly top = new Level("");
  readonly states: readonly Level[];
  readonly routines: readonly Routine[];
  readonly numbers: Float64Array;
  readonly texts: readonly string[];
  readonly sites: readonly CallSite[];
  /** The numbers of the state that has most. */
  readonly stateRoom: number;

  /** Each is a script of its own. */
  readonly quests: readonly Script[];

  /** Throws a `ContentError` if it is damaged. */
  constructor(
    readonly key: string,
    readonly stored: Bytecode,
    readonly quest?: QuestCode & { readonly sector: string },
  ) {
    verify(key, stored);
    const sector = sectorOf(key);
    this.quests = (stored.quests ?? []).map(
      (each) => new Script(idOfQuest(each.name), each.script, { ...each, sector }),
    );
    this.numbers = Float64Array.from(stored.numbers);
    this.texts = stored.texts.map(interned);
    this.sites = stored.sites.map((site) => ({
      name: interned(site.name),
      result: withInternedNames(site.result),
      arguments: site.arguments.map(withInternedNames),
    }));
    this.states = stored.states.map(({ name }) => new Level(name));
    this.routines = stored.functions.map((each) => new Routine(this, this.states[each.state], each));
    for (const [i, { name, state }] of stored.functions.entries())
      (this.states[state] ?? this.top).functions.set(interned(name), this.routines[i] as Routine);
    this.declare(this.top, stored.variables);
    for (const [i, state] of this.states.entries()) this.declare(state, stored.states[i]?.variables ?? []);
    this.stateRoom = this.states.reduce((most, { layout }) => Math.max(most, layout.numberCount), 0);
  }

  private declare(level: Level, variables: readonly VariableCode[]): void {
    level.onUpdate = level.functions.get("OnUpdate");
    level.onEnter = level.functions.get("OnEnter");
    level.onExit = level.functions.get("OnExit");
    level.hasInitialisers = variables.some(({ initialiser }) => initialiser !== NONE);
    for (const { name, type, initialiser } of variables) {
      const routine = initialiser === NONE ? undefined : this.routines[initialiser];
      level.variables.set(interned(name), withInternedNames(level.layout.add({ name, type, initialiser: routine })));
    }
  }
}

/** It is the key of the quest's script too, so a save finds a quest in whichever file it now is. */
export function idOfQuest(name: string): string {
  return `quest:${name}`;
}

/** Engines keep one copy of a property's name, which then compares by address. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0] as string;
}

function withInternedNames<T extends Typed>(item: T): T {
  return { ...item, name: interned(item.name), type: interned(item.type) };
}
