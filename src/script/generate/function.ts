// A checked function to instructions.
import { layOutCall, type TypedRegister } from "../../runtime/format/bytecode/bytecode.js";
import { Op } from "../../runtime/format/bytecode/opcodes.js";
import { NOTHING, widthOf } from "../../runtime/format/bytecode/types.js";
import {
  read,
  type Term,
  type TypedFunction,
  type TypedLevel,
  type TypedStatement,
  type TypedVariable,
} from "../check/typed.js";
import { generateCall, generateSite, signatureOf } from "./calls.js";
import { Emitter, Label, type Pools } from "./emitter.js";
import { shortened, withConstant } from "./shortcuts.js";

export interface CodeTables {
  readonly pools: Pools;
  readonly functions: ReadonlyMap<TypedFunction, number>;
  readonly states: ReadonlyMap<TypedLevel, number>;
  /** Of variables in frames too, while they are in scope. */
  readonly registers: Map<TypedVariable, number>;
}

const ACCESS = {
  entity: { get: Op.GetOwn, set: Op.SetOwn, getRef: Op.GetOwnRef, setRef: Op.SetOwnRef },
  state: { get: Op.GetState, set: Op.SetState, getRef: Op.GetStateRef, setRef: Op.SetStateRef },
};

const JUMPS_UNLESS: Partial<Record<Op, Op>> = {
  [Op.Less]: Op.JumpUnlessLess,
  [Op.LessOrEqual]: Op.JumpUnlessLessOrEqual,
  [Op.Equal]: Op.JumpUnlessEqual,
};

export class FunctionWriter {
  readonly out = new Emitter();
  private readonly loops: { readonly start: Label; readonly end: Label }[] = [];
  private result = 0;

  constructor(readonly addresses: CodeTables) {}

  write(own: TypedFunction): void {
    const { out } = this;
    out.line = own.line;
    out.scoped(() => {
      const { result, parameters } = layOutCall(signatureOf(own), out.layout);
      this.result = result.register;
      for (const parameter of parameters) {
        out.keep(parameter);
        if (parameter.given >= 0) out.keep({ name: parameter.name, type: "Bool", register: parameter.given });
      }
      for (const [i, { register, given }] of parameters.entries()) {
        const { variable, default: usual } = own.parameters[i] as TypedFunction["parameters"][number];
        this.addresses.registers.set(variable, register);
        if (!usual) continue;
        const after = new Label();
        out.emit(Op.JumpIf, given, after);
        this.into(usual, register);
        out.place(after);
      }
      for (const step of own.body) this.step(step);
      out.emit(Op.Return);
    });
  }

  step(step: TypedStatement): void {
    this.out.atLine(step.line, () =>
      step.kind === "declare" ? this.declare(step.variable, step.value) : this.out.scoped(() => this.act(step)),
    );
  }

  /** Puts the value in a register of its own, which lasts to the end of the scope. */
  hold(value: Term, name = ""): TypedRegister {
    const slot = this.out.reserve(value.type, name);
    this.into(value, slot.register);
    return this.out.keep(slot);
  }

  /** A term that reads a register. */
  termAt(slot: TypedRegister): Term {
    const variable: TypedVariable = { ...slot, home: "frame" };
    this.addresses.registers.set(variable, slot.register);
    return read(variable);
  }

  private declare(variable: TypedVariable, value: Term): void {
    this.addresses.registers.set(variable, this.hold({ ...value, type: variable.type }, variable.name).register);
  }

  private act(step: TypedStatement): void {
    const { out } = this;
    switch (step.kind) {
      case "do":
        this.into(step.value, out.reserve(step.value.type).register);
        break;
      case "set":
        this.set(step.variable, step.value);
        break;
      case "block":
        for (const inner of step.steps) this.step(inner);
        break;
      case "if": {
        const end = new Label();
        for (const [i, { condition, body }] of step.arms.entries()) {
          const next = new Label();
          this.jump(condition, false, next);
          this.step(body);
          if (step.otherwise || i < step.arms.length - 1) out.emit(Op.Jump, end);
          out.place(next);
        }
        if (step.otherwise) this.step(step.otherwise);
        out.place(end);
        break;
      }
      case "loop": {
        const loop = { start: new Label(), end: new Label() };
        out.place(loop.start);
        this.jump(step.condition, false, loop.end);
        const body = new Label();
        out.place(body);
        this.loops.push(loop);
        this.step(step.body);
        this.loops.pop();
        if (!this.loopWhile(step.condition, body)) out.emit(Op.Loop, loop.start);
        out.place(loop.end);
        break;
      }
      case "break":
        out.emit(Op.Jump, this.loops.at(-1)?.end as Label);
        break;
      case "continue":
        out.emit(Op.Loop, this.loops.at(-1)?.start as Label);
        break;
      case "return":
        if (step.value) this.into(step.value, this.result);
        out.emit(Op.Return);
        break;
      case "changeState":
        out.emit(Op.ChangeState, this.addresses.states.get(step.state) as number);
        out.emit(Op.Return);
        break;
    }
  }

  /** A counter's test is made again at the loop's end, which saves an instruction a pass. False for any other. */
  private loopWhile(condition: Term, body: Label): boolean {
    if (condition.kind !== "operation" || condition.op !== Op.Less) return false;
    const [counter, bound] = condition.operands.map((each) => this.inPlace(each));
    const limit = condition.operands[1] as Term;
    if (counter === undefined) return false;
    if (bound !== undefined) this.out.emit(Op.LoopWhileLess, counter, bound, body);
    else if (limit.kind !== "constant") return false;
    else this.out.emit(Op.LoopWhileBelow, counter, this.addresses.pools.numbers.indexOf(Number(limit.value)), body);
    return true;
  }

  private set(variable: TypedVariable, value: Term): void {
    const register = this.addresses.registers.get(variable) as number;
    const width = widthOf(variable.type);
    if (variable.home === "frame") this.into(value, register);
    else if (width > 0) this.out.emit(ACCESS[variable.home].set, register, ...this.operands([value]), width);
    else this.out.emit(ACCESS[variable.home].setRef, register, ...this.operands([value]));
  }

  /** Jumps if the condition is `when`. */
  private jump(condition: Term, when: boolean, to: Label): void {
    const { out } = this;
    const write = () => {
      const fused = condition.kind === "operation" && !when ? JUMPS_UNLESS[condition.op] : undefined;
      const bound = fused === Op.JumpUnlessLess ? withConstant(condition) : undefined;
      if (condition.kind === "constant") {
        if (!!condition.value === when) out.emit(Op.Jump, to);
      } else if (condition.kind === "and" || condition.kind === "or") {
        const deciding = condition.kind === "or";
        const after = new Label();
        this.jump(condition.left, deciding, deciding === when ? to : after);
        this.jump(condition.right, when, to);
        out.place(after);
      } else if (condition.kind === "operation" && condition.op === Op.Not) {
        this.jump(condition.operands[0] as Term, !when, to);
      } else if (bound) {
        out.emit(bound.op, ...this.operands([bound.term]), this.addresses.pools.numbers.indexOf(bound.constant), to);
      } else if (condition.kind === "operation" && fused !== undefined) {
        out.emit(fused, ...this.operands(condition.operands), to);
      } else {
        out.emit(when ? Op.JumpIf : Op.JumpUnless, ...this.operands([condition]), to);
      }
    };
    out.atLine(condition.line, () => out.scoped(write));
  }

  /** The registers of the values. A variable's own is used, unless a later value could change it first. */
  private operands(terms: readonly Term[]): number[] {
    const lastEffect = terms.findLastIndex(({ hasEffects }) => hasEffects);
    return terms.map((term, i) => (i >= lastEffect ? this.inPlace(term) : undefined) ?? this.hold(term).register);
  }

  private inPlace(term: Term): number | undefined {
    if (term.kind === "variable")
      return term.variable.home === "frame" ? this.addresses.registers.get(term.variable) : undefined;
    const whole = term.kind === "part" ? this.inPlace(term.vector) : undefined;
    return term.kind === "part" && whole !== undefined ? whole + term.axis : undefined;
  }

  /** `to` is written last, so the term may read it. */
  into(term: Term, to: number): void {
    this.out.atLine(term.line, () => this.out.scoped(() => this.compute(term, to)));
  }

  private compute(term: Term, to: number): void {
    const { out } = this;
    const { pools, registers } = this.addresses;
    const width = widthOf(term.type);
    switch (term.kind) {
      case "constant":
        if (typeof term.value === "number") out.emit(Op.Constant, to, pools.numbers.indexOf(term.value));
        else if (term.value !== null) out.emit(Op.Text, to, pools.texts.indexOf(term.value));
        else if (term.type !== NOTHING) out.emit(Op.Null, to);
        break;
      case "variable": {
        const { home } = term.variable;
        const from = registers.get(term.variable) as number;
        if (home === "frame") this.move(to, { name: "", type: term.type, register: from });
        else if (width > 0) out.emit(ACCESS[home].get, to, from, width);
        else out.emit(ACCESS[home].getRef, to, from);
        break;
      }
      case "part":
        out.emit(Op.Move, to, (this.operands([term.vector])[0] as number) + term.axis);
        break;
      case "operation": {
        const short = shortened(term);
        if (short) {
          out.emit(
            short.op,
            to,
            ...this.operands(short.terms),
            ...short.constants.map((each) => pools.numbers.indexOf(each)),
          );
          break;
        }
        const immediates = term.immediates.map((each) => (typeof each === "string" ? pools.texts.indexOf(each) : each));
        out.emit(term.op, ...(term.type === NOTHING ? [] : [to]), ...this.operands(term.operands), ...immediates);
        break;
      }
      case "and":
      case "or": {
        const [isFalse, end] = [new Label(), new Label()];
        this.jump(term, false, isFalse);
        out.emit(Op.Constant, to, pools.numbers.indexOf(1));
        out.emit(Op.Jump, end);
        out.place(isFalse);
        out.emit(Op.Constant, to, pools.numbers.indexOf(0));
        out.place(end);
        break;
      }
      case "sequence":
        for (const step of term.steps) this.step(step);
        this.into(term.result, to);
        break;
      case "suspend": {
        const operands = this.operands(term.operands);
        out.stop(term.stop);
        out.emit(term.op, ...operands);
        break;
      }
      case "call":
        this.move(to, generateCall(this, term));
        break;
      case "site":
        this.move(to, generateSite(this, term));
        break;
    }
  }

  move(to: number, { type, register }: TypedRegister): void {
    const width = widthOf(type);
    if (type === NOTHING || to === register) return;
    if (width > 1) this.out.emit(Op.MoveVector, to, register, width);
    else this.out.emit(width ? Op.Move : Op.MoveRef, to, register);
  }
}
