// Generates the instructions of one checked function. Registers are allocated like a stack: each statement and
// expression frees the temporary ones that it took.
import { layOutCall, type TypedRegister } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING, widthOf } from "../../runtime/format/bytecode/types.js";
import {
  readVariable,
  type Term,
  type TypedFunction,
  type TypedLevel,
  type TypedStatement,
  type TypedVariable,
} from "../check/typed-tree.js";
import { generateDirectCall, generateNamedCall, signatureOf } from "./calls.js";
import { Emitter, Label, type Pools } from "./emitter.js";
import { superinstructionFor, withConstant } from "./superinstructions.js";

/** The numbers by which a script's instructions refer to its constants, functions, states and variables. */
export interface CodeTables {
  readonly pools: Pools;
  readonly functions: ReadonlyMap<TypedFunction, number>;
  readonly states: ReadonlyMap<TypedLevel, number>;
  /** The register of each variable. Local variables are added as their declarations are reached. */
  readonly registers: Map<TypedVariable, number>;
}

const VARIABLE_OPCODES = {
  entity: { get: Op.GetOwn, set: Op.SetOwn, getRef: Op.GetOwnRef, setRef: Op.SetOwnRef },
  state: { get: Op.GetState, set: Op.SetState, getRef: Op.GetStateRef, setRef: Op.SetStateRef },
};

/** For each comparison, the instruction that compares and jumps if the result is false. */
const JUMPS_UNLESS: Partial<Record<Op, Op>> = {
  [Op.Less]: Op.JumpUnlessLess,
  [Op.LessOrEqual]: Op.JumpUnlessLessOrEqual,
  [Op.Equal]: Op.JumpUnlessEqual,
};

export class FunctionWriter {
  readonly emitter = new Emitter();
  private readonly loops: { readonly start: Label; readonly end: Label }[] = [];
  private resultRegister = 0;

  constructor(readonly tables: CodeTables) {}

  write(typedFunction: TypedFunction): void {
    const { emitter } = this;
    emitter.line = typedFunction.line;
    emitter.scoped(() => {
      const { result, parameters } = layOutCall(signatureOf(typedFunction), emitter.registers);
      this.resultRegister = result.register;
      for (const parameter of parameters) {
        emitter.markLive(parameter);
        if (parameter.givenRegister >= 0)
          emitter.markLive({ name: parameter.name, type: "Bool", register: parameter.givenRegister });
      }
      for (const [i, { register, givenRegister }] of parameters.entries()) {
        const { variable, default: defaultValue } = typedFunction.parameters[i] as TypedFunction["parameters"][number];
        this.tables.registers.set(variable, register);
        if (!defaultValue) continue;
        // The callee evaluates a parameter's default, unless the caller gave the argument.
        const after = new Label();
        emitter.emit(Op.JumpIf, givenRegister, after);
        this.evaluateInto(defaultValue, register);
        emitter.bind(after);
      }
      for (const statement of typedFunction.body) this.writeStatement(statement);
      emitter.emit(Op.Return);
    });
  }

  /** Generates a statement. A declaration's register stays in use until the enclosing block ends. */
  writeStatement(statement: TypedStatement): void {
    this.emitter.atLine(statement.line, () =>
      statement.kind === "declare"
        ? this.declare(statement.variable, statement.value)
        : this.emitter.scoped(() => this.writeAction(statement)),
    );
  }

  /** Evaluates the term into a new register, which stays live until the end of the current scope. */
  evaluateToNewRegister(value: Term, name = ""): TypedRegister {
    const slot = this.emitter.reserve(value.type, name);
    this.evaluateInto(value, slot.register);
    return this.emitter.markLive(slot);
  }

  /** Returns a term that reads the register. */
  termReading(slot: TypedRegister): Term {
    const variable: TypedVariable = { ...slot, storage: "frame" };
    this.tables.registers.set(variable, slot.register);
    return readVariable(variable);
  }

  private declare(variable: TypedVariable, value: Term): void {
    this.tables.registers.set(
      variable,
      this.evaluateToNewRegister({ ...value, type: variable.type }, variable.name).register,
    );
  }

  /** Generates any statement other than a declaration. */
  private writeAction(statement: TypedStatement): void {
    const { emitter } = this;
    switch (statement.kind) {
      case "do":
        this.evaluateInto(statement.value, emitter.reserve(statement.value.type).register);
        break;
      case "set":
        this.assign(statement.variable, statement.value);
        break;
      case "block":
        for (const inner of statement.steps) this.writeStatement(inner);
        break;
      case "if": {
        const end = new Label();
        for (const [i, { condition, body }] of statement.arms.entries()) {
          const next = new Label();
          this.jumpWhen(condition, false, next);
          this.writeStatement(body);
          if (statement.otherwise || i < statement.arms.length - 1) emitter.emit(Op.Jump, end);
          emitter.bind(next);
        }
        if (statement.otherwise) this.writeStatement(statement.otherwise);
        emitter.bind(end);
        break;
      }
      case "loop": {
        const loop = { start: new Label(), end: new Label() };
        emitter.bind(loop.start);
        this.jumpWhen(statement.condition, false, loop.end);
        const body = new Label();
        emitter.bind(body);
        this.loops.push(loop);
        this.writeStatement(statement.body);
        this.loops.pop();
        if (!this.tryLoopWhile(statement.condition, body)) emitter.emit(Op.Loop, loop.start);
        emitter.bind(loop.end);
        break;
      }
      case "break":
        emitter.emit(Op.Jump, this.loops.at(-1)?.end as Label);
        break;
      case "continue":
        emitter.emit(Op.Loop, this.loops.at(-1)?.start as Label);
        break;
      case "return":
        if (statement.value) this.evaluateInto(statement.value, this.resultRegister);
        emitter.emit(Op.Return);
        break;
      case "changeState":
        emitter.emit(Op.ChangeState, this.tables.states.get(statement.state) as number);
        emitter.emit(Op.Return);
        break;
    }
  }

  /**
   * Ends a loop with one instruction that tests its condition again and jumps to the body, which saves an instruction
   * on each pass. The condition must be `a < b`, where `a` is a local variable and `b` is one or is a constant. For any
   * other, this emits nothing and returns false.
   */
  private tryLoopWhile(condition: Term, body: Label): boolean {
    if (condition.kind !== "operation" || condition.op !== Op.Less) return false;
    const [counter, bound] = condition.operands.map((each) => this.existingRegister(each));
    const limit = condition.operands[1] as Term;
    if (counter === undefined) return false;
    if (bound !== undefined) this.emitter.emit(Op.LoopWhileLess, counter, bound, body);
    else if (limit.kind !== "constant") return false;
    else this.emitter.emit(Op.LoopWhileBelow, counter, this.tables.pools.numbers.intern(Number(limit.value)), body);
    return true;
  }

  private assign(variable: TypedVariable, value: Term): void {
    const register = this.tables.registers.get(variable) as number;
    const width = widthOf(variable.type);
    if (variable.storage === "frame") this.evaluateInto(value, register);
    else if (width > 0)
      this.emitter.emit(VARIABLE_OPCODES[variable.storage].set, register, ...this.operandRegisters([value]), width);
    else this.emitter.emit(VARIABLE_OPCODES[variable.storage].setRef, register, ...this.operandRegisters([value]));
  }

  /** Generates a jump to `to` that is taken if the condition's value equals `when`. */
  private jumpWhen(condition: Term, when: boolean, to: Label): void {
    const { emitter } = this;
    const write = () => {
      const fused = condition.kind === "operation" && !when ? JUMPS_UNLESS[condition.op] : undefined;
      const bound = fused === Op.JumpUnlessLess ? withConstant(condition) : undefined;
      if (condition.kind === "constant") {
        if (!!condition.value === when) emitter.emit(Op.Jump, to);
      } else if (condition.kind === "and" || condition.kind === "or") {
        // The left side decides the result alone if it is true in an `or`, or false in an `and`.
        const deciding = condition.kind === "or";
        const after = new Label();
        this.jumpWhen(condition.left, deciding, deciding === when ? to : after);
        this.jumpWhen(condition.right, when, to);
        emitter.bind(after);
      } else if (condition.kind === "operation" && condition.op === Op.Not) {
        this.jumpWhen(condition.operands[0] as Term, !when, to);
      } else if (bound) {
        emitter.emit(
          bound.op,
          ...this.operandRegisters([bound.term]),
          this.tables.pools.numbers.intern(bound.constant),
          to,
        );
      } else if (condition.kind === "operation" && fused !== undefined) {
        emitter.emit(fused, ...this.operandRegisters(condition.operands), to);
      } else {
        emitter.emit(when ? Op.JumpIf : Op.JumpUnless, ...this.operandRegisters([condition]), to);
      }
    };
    emitter.atLine(condition.line, () => emitter.scoped(write));
  }

  /**
   * Evaluates the terms from left to right, and returns their registers. A local variable is not copied, unless a later
   * term has effects that could change it before the instruction reads it.
   */
  private operandRegisters(terms: readonly Term[]): number[] {
    const lastEffect = terms.findLastIndex(({ hasEffects }) => hasEffects);
    return terms.map(
      (term, i) =>
        (i >= lastEffect ? this.existingRegister(term) : undefined) ?? this.evaluateToNewRegister(term).register,
    );
  }

  /** Returns the register that already holds the term's value, if it is a local variable or a component of one. */
  private existingRegister(term: Term): number | undefined {
    if (term.kind === "variable")
      return term.variable.storage === "frame" ? this.tables.registers.get(term.variable) : undefined;
    const whole = term.kind === "part" ? this.existingRegister(term.vector) : undefined;
    return term.kind === "part" && whole !== undefined ? whole + term.axis : undefined;
  }

  /** Evaluates the term into the register `to`. That register is written last, so the term may read it. */
  evaluateInto(term: Term, to: number): void {
    this.emitter.atLine(term.line, () => this.emitter.scoped(() => this.writeTerm(term, to)));
  }

  private writeTerm(term: Term, to: number): void {
    const { emitter } = this;
    const { pools, registers } = this.tables;
    const width = widthOf(term.type);
    switch (term.kind) {
      case "constant":
        if (typeof term.value === "number") emitter.emit(Op.Constant, to, pools.numbers.intern(term.value));
        else if (term.value !== null) emitter.emit(Op.Text, to, pools.texts.intern(term.value));
        else if (term.type !== NOTHING) emitter.emit(Op.Null, to);
        break;
      case "variable": {
        const { storage: home } = term.variable;
        const from = registers.get(term.variable) as number;
        if (home === "frame") this.move(to, { name: "", type: term.type, register: from });
        else if (width > 0) emitter.emit(VARIABLE_OPCODES[home].get, to, from, width);
        else emitter.emit(VARIABLE_OPCODES[home].getRef, to, from);
        break;
      }
      case "part":
        emitter.emit(Op.Move, to, (this.operandRegisters([term.vector])[0] as number) + term.axis);
        break;
      case "operation": {
        const fused = superinstructionFor(term);
        if (fused) {
          emitter.emit(
            fused.op,
            to,
            ...this.operandRegisters(fused.terms),
            ...fused.constants.map((each) => pools.numbers.intern(each)),
          );
          break;
        }
        const immediates = term.immediates.map((each) => (typeof each === "string" ? pools.texts.intern(each) : each));
        emitter.emit(
          term.op,
          ...(term.type === NOTHING ? [] : [to]),
          ...this.operandRegisters(term.operands),
          ...immediates,
        );
        break;
      }
      case "and":
      case "or": {
        const [isFalse, end] = [new Label(), new Label()];
        this.jumpWhen(term, false, isFalse);
        emitter.emit(Op.Constant, to, pools.numbers.intern(1));
        emitter.emit(Op.Jump, end);
        emitter.bind(isFalse);
        emitter.emit(Op.Constant, to, pools.numbers.intern(0));
        emitter.bind(end);
        break;
      }
      case "sequence":
        for (const statement of term.steps) this.writeStatement(statement);
        this.evaluateInto(term.result, to);
        break;
      case "suspend": {
        const operands = this.operandRegisters(term.operands);
        emitter.markSuspendPoint(term.stop);
        emitter.emit(term.op, ...operands);
        break;
      }
      case "call":
        this.move(to, generateDirectCall(this, term));
        break;
      case "site":
        this.move(to, generateNamedCall(this, term));
        break;
    }
  }

  move(to: number, { type, register }: TypedRegister): void {
    const width = widthOf(type);
    if (type === NOTHING || to === register) return;
    if (width > 1) this.emitter.emit(Op.MoveVector, to, register, width);
    else this.emitter.emit(width ? Op.Move : Op.MoveRef, to, register);
  }
}
