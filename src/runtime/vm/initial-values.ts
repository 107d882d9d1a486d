// Lets a live link's reload carry changed initial values into a running world: a variable that still has its old
// initial value gets the new one.
//
// Entities do not remember what their variables started as, since that would slow every spawn and change of state. The
// values are computed again instead, on a scratch entity, by the initialisers that have no effects.

import { inputsOf } from "./effects.js";
import { ScriptInstance } from "./entity.js";
import { execute } from "./interpreter.js";
import type { Machine } from "./machine.js";
import type { Routine, ScopeDefinition, Variable } from "./program.js";
import { Scope } from "./registers.js";
import { areSame, markShared, type Value } from "./values.js";

/** The initial value of each variable of a scope, without those whose initialisers have effects or fail. */
type Computed = ReadonlyMap<Variable, Value>;

/** A scope as it was before the reload. */
interface OldScope {
  readonly initial: Computed;
  readonly values: Scope;
}

export class InitialValues {
  /** A message for each changed initialiser that running entities could not follow. */
  readonly warnings = new Set<string>();
  private readonly oldTops = new Map<ScriptInstance, OldScope>();
  private readonly oldStates = new Map<ScriptInstance, OldScope>();
  /** The initial values of a top level are the same for all of a script's entities, so they are computed once. */
  private readonly computedTops = new Map<ScopeDefinition, Computed>();
  private readonly inputs = new Map<Variable, ReadonlySet<Variable> | undefined>();

  /** Computes the old initial values, so the machine must still have its old library. */
  constructor(private readonly machine: Machine) {
    for (const entity of machine.population.byId.values()) {
      const before = (values: Scope) => ({ initial: this.of(entity, values), values });
      this.oldTops.set(entity, before(entity.variables));
      if (entity.scope) this.oldStates.set(entity, before(entity.scope));
    }
    // An unchanged script keeps its definitions, but the content that it reads may change.
    this.computedTops.clear();
  }

  /** Updates the variables of a reloaded entity's top level or current state. */
  follow(entity: ScriptInstance, scope: Scope): void {
    const isTop = scope === entity.variables;
    const old = (isTop ? this.oldTops : this.oldStates).get(entity);
    if (!old || old.values.definition.name !== scope.definition.name) return;
    const initial = this.of(entity, scope);
    for (const variable of scope.definition.variables.values()) {
      const { name } = variable;
      const before = old.values.definition.variables.get(name);
      if (before?.type !== variable.type) continue;
      if (isTop && (entity.supplied.includes(name) || entity.uninitialised.includes(name))) continue;
      const from = old.initial.get(before);
      const to = initial.get(variable);
      if (from !== undefined && !areSame(old.values.get(before), from)) continue;
      if (from === undefined || to === undefined) {
        if (before.initialiser?.hash !== variable.initialiser?.hash) this.warn(entity, scope, name);
      } else if (!areSame(from, to)) {
        scope.set(variable, this.machine.memory.noteStore(markShared(to)));
      }
    }
  }

  private warn({ script }: ScriptInstance, { definition }: Scope, name: string): void {
    const qualifiedName = definition.name ? `${definition.name}.${name}` : name;
    this.warnings.add(
      `${script}: the variable ${qualifiedName} keeps its value until it is next initialised, since its old or new ` +
        "initial value cannot be computed apart from the running game",
    );
  }

  /** Returns the initial values of an entity's scope. Those of a state may depend on its top-level variables now. */
  private of(entity: ScriptInstance, { definition }: Scope): Computed {
    const isTop = definition === entity.program.top;
    const computed = this.computedTops.get(definition) ?? this.compute(entity, definition, isTop);
    if (isTop) this.computedTops.set(definition, computed);
    return computed;
  }

  private compute({ id, program, variables }: ScriptInstance, definition: ScopeDefinition, isTop: boolean): Computed {
    const computed = new Map<Variable, Value>();
    if (definition.variables.size === 0) return computed;
    const scope = new Scope(definition, new Float64Array(definition.registers.numberCount), 0);
    const scratch = new ScriptInstance(this.machine, id);
    Object.assign(scratch, { program, isRunning: true }, isTop ? { variables: scope } : { variables, scope });
    const isKnown = (input: Variable) => computed.has(input) || definition.variables.get(input.name) !== input;
    for (const variable of definition.variables.values()) {
      if (!this.inputs.has(variable)) this.inputs.set(variable, inputsOf(variable));
      const inputs = this.inputs.get(variable);
      if (!inputs || ![...inputs].every(isKnown)) continue;
      if (!variable.initialiser || this.tryToRun(scratch, variable.initialiser))
        computed.set(variable, scope.get(variable));
    }
    return computed;
  }

  /** Runs an initialiser, and returns whether it ended. A fault is not the game's error, so it is not reported. */
  private tryToRun(scratch: ScriptInstance, initialiser: Routine): boolean {
    const { stack, meter } = this.machine;
    const floor = stack.depth;
    meter.startBudget();
    try {
      stack.open(initialiser, scratch.scope);
      execute(this.machine, scratch, floor);
      return true;
    } catch {
      return false;
    } finally {
      stack.depth = floor;
    }
  }
}
