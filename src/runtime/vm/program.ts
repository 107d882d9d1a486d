// A script as the machine runs it: verified bytecode, with its functions and variables indexed by name. These objects
// hold no state of any world, so worlds share them.
import {
  type Bytecode,
  type CallSite,
  closerSiteOf,
  type FunctionCode,
  layOutCall,
  NO_INDEX,
  type Parameter,
  type QuestCode,
  RegisterAllocator,
  type SuspendPoint,
  sectorOf,
  type TypedName,
  type TypedRegister,
  type VariableCode,
} from "../format/bytecode/bytecode.js";
import { NOTHING, widthOf } from "../format/bytecode/types.js";
import { verify } from "../format/bytecode/verify.js";

/**
 * The interpreter reads some operands before it looks at the opcode. Code is followed by this many zeros, so that those
 * reads stay inside the array at the last instruction too.
 */
const PADDING = 5;

export interface Variable extends TypedRegister {
  readonly initialiser: Routine | undefined;
}

export interface Site extends CallSite {
  /** For a call of a native that has `Until`, the call that undoes it. */
  readonly closer: CallSite | undefined;
  /** Whether the caller takes anything from the call: a result, or an argument that is read back. */
  readonly hasOutputs: boolean;
}

/** The variables and functions that one state, or the top level of a script, declares. A `Scope` holds the values. */
export class ScopeDefinition {
  readonly registers = new RegisterAllocator();
  readonly variables = new Map<string, Variable>();
  readonly functions = new Map<string, Routine>();
  onUpdate: Routine | undefined;
  onEnter: Routine | undefined;
  onExit: Routine | undefined;
  hasInitialisers = false;

  /** `name` is the state's name, or empty for the top level. */
  constructor(readonly name: string) {}
}

/** A function of a script, ready to run. `FunctionCode` describes the members that are copied from it. */
export class Routine {
  /** The name in stack traces and saves: `Function`, or `State.Function` for a function of a state. */
  readonly name: string;
  readonly hash: number;
  readonly numberCount: number;
  readonly refCount: number;
  readonly code: Int32Array;
  readonly lines: ArrayLike<number>;
  readonly suspendPoints: readonly SuspendPoint[];
  /** The reference registers that are needed after each suspend point, by the point's offset. */
  readonly liveRefs: ReadonlyMap<number, readonly number[]>;
  readonly result: TypedRegister;
  readonly parameters: readonly Parameter[];

  constructor(
    readonly script: Script,
    readonly state: ScopeDefinition | undefined,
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
    this.suspendPoints = stored.stops;
    this.liveRefs = new Map(
      stored.stops.map(({ offset, live }) => [
        offset,
        live.flatMap(({ type, register }) => (widthOf(type) === 0 ? register : [])),
      ]),
    );
    this.result = withInternedNames(result);
    this.parameters = parameters.map(withInternedNames);
  }
}

export class Script {
  readonly top = new ScopeDefinition("");
  readonly states: readonly ScopeDefinition[];
  readonly routines: readonly Routine[];
  readonly numbers: Float64Array;
  readonly texts: readonly string[];
  readonly sites: readonly Site[];
  /**
   * The most number registers that any state's variables take. One scope of this size can be reused for every state.
   */
  readonly maxStateNumbers: number;

  /** The quests that the script's file declares, each of which is a script of its own. */
  readonly quests: readonly Script[];

  /** Throws a `ContentError` if the bytecode is damaged. `quest` is given if this is the script of a quest. */
  constructor(
    readonly key: string,
    readonly stored: Bytecode,
    readonly quest?: QuestCode & { readonly sector: string },
    /** The key of the script whose file has this code, under which its texts are translated. */
    readonly fileKey = key,
  ) {
    verify(key, stored);
    const sector = sectorOf(key);
    this.quests = (stored.quests ?? []).map(
      (each) => new Script(questId(each.name), each.script, { ...each, sector }, key),
    );
    this.numbers = Float64Array.from(stored.numbers);
    this.texts = stored.texts.map(interned);
    this.sites = stored.sites.map((site, i) => ({
      name: interned(site.name),
      result: withInternedNames(site.result),
      arguments: site.arguments.map(({ name, type, register, isVariable }) => ({
        name: interned(name),
        type: interned(type),
        register,
        isVariable,
      })),
      hasOutputs: site.result.type !== NOTHING || site.arguments.some(({ isVariable }) => isVariable),
      closer: closerSiteOf(stored, i),
    }));
    this.states = stored.states.map(({ name }) => new ScopeDefinition(name));
    this.routines = stored.functions.map((each) => new Routine(this, this.states[each.state], each));
    for (const [i, { name, state }] of stored.functions.entries())
      (this.states[state] ?? this.top).functions.set(interned(name), this.routines[i] as Routine);
    this.declare(this.top, stored.variables);
    for (const [i, state] of this.states.entries()) this.declare(state, stored.states[i]?.variables ?? []);
    this.maxStateNumbers = this.states.reduce((most, { registers }) => Math.max(most, registers.numberCount), 0);
  }

  private declare(definition: ScopeDefinition, variables: readonly VariableCode[]): void {
    definition.onUpdate = definition.functions.get("OnUpdate");
    definition.onEnter = definition.functions.get("OnEnter");
    definition.onExit = definition.functions.get("OnExit");
    definition.hasInitialisers = variables.some(({ initialiser }) => initialiser !== NO_INDEX);
    for (const { name, type, initialiser } of variables) {
      const routine = initialiser === NO_INDEX ? undefined : this.routines[initialiser];
      definition.variables.set(
        interned(name),
        withInternedNames(definition.registers.add({ name, type, initialiser: routine })),
      );
    }
  }
}

/**
 * Returns the entity id of a quest. The id is also the key of the quest's script, so a save finds a quest that has
 * moved to another file.
 */
export function questId(name: string): string {
  return `quest:${name}`;
}

/**
 * Returns the engine's own copy of a string. Engines keep one copy of each property name, and compare such strings by
 * address and not character by character.
 */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0] as string;
}

function withInternedNames<T extends TypedName>(item: T): T {
  return { ...item, name: interned(item.name), type: interned(item.type) };
}
