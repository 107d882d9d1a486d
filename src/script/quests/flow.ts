// Builds a control-flow graph for each function of a quest or a script. The graph keeps only what the quests' checks
// need: branches, calls, waits, changes of state and Finish. No condition is evaluated, so every branch may be taken.
import type { Range } from "../../diagnostics/source-text.js";
import type { Binding } from "../declarations.js";
import {
  type Call,
  type Expression,
  type FunctionNode,
  HOOKS,
  membersOf,
  partsOf,
  type Statement,
  type StateNode,
} from "../syntax/tree.js";
import type { ScriptUnit } from "./unit.js";

/** What happens at a point. An "end" is a function's return, and a "pass" only splits or joins paths. */
type PointEffect =
  | { readonly kind: "end" | "pass" | "finish" }
  /** A choice is one outcome of a condition. */
  | { readonly kind: "choice"; readonly holds: boolean }
  | { readonly kind: "native"; readonly binding: Binding }
  /** A wait may be skipped if it can be over at once, as WaitUntil and a waiting native can. */
  | { readonly kind: "wait"; readonly maySkip: boolean }
  /** A call runs in the caller's handler, and a send starts a new one. `callerState` is the state whose code calls. */
  | { readonly kind: "call" | "send"; readonly name: string; readonly callerState: StateNode | undefined }
  | { readonly kind: "change"; readonly state: StateNode };

/** The condition of a choice, or of a WaitUntil with no timeout, and the state in whose code it is written. */
interface Tested {
  readonly test?: { readonly condition: Expression; readonly state: StateNode | undefined } | undefined;
}

/** A node of the graph. `next` holds the points that may follow it. */
export type FlowPoint = PointEffect &
  Tested & { readonly id: number; readonly range: Range; readonly next: FlowPoint[] };

/** A way out of a state. If `to` is undefined, the quest finishes. */
export interface StateExit {
  readonly to: StateNode | undefined;
  /** The name of the handler that leaves the state. */
  readonly by: string;
}

/** What encloses a statement: its state, the end of its function, and its innermost loop. */
interface Enclosing {
  readonly callerState: StateNode | undefined;
  readonly end: FlowPoint;
  readonly loop?: { readonly start: FlowPoint; readonly after: FlowPoint };
}

export class FlowGraph {
  /** Every point of the graph, whether or not it can be reached. */
  readonly points: FlowPoint[] = [];
  private readonly starts = new Map<FunctionNode | StateNode | undefined, FlowPoint>();
  /** The names of the functions that the script calls by their bare names. */
  private readonly called: ReadonlySet<string>;

  constructor(readonly unit: ScriptUnit) {
    for (const callerState of [undefined, ...unit.states]) {
      for (const node of unit.functionsOf(callerState).values()) {
        const end = this.point({ kind: "end" }, node);
        const defaults = node.parameters.flatMap(({ value }) => value ?? []);
        this.starts.set(
          node,
          this.values(defaults, this.block(node.body.statements, end, { callerState, end }), callerState),
        );
      }
      const values = membersOf(callerState ?? unit.owner, "variable").flatMap(({ value }) => value ?? []);
      this.starts.set(callerState, this.values(values, this.point({ kind: "end" }, { start: 0, end: 0 }), callerState));
    }
    this.called = new Set(this.points.flatMap((point) => (point.kind === "call" ? point.name : [])));
  }

  /** Returns the first point of a function, or of the initialisers of a state or (for undefined) the top level. */
  startOf(node: FunctionNode | StateNode | undefined): FlowPoint {
    return this.starts.get(node) as FlowPoint;
  }

  /** Returns the function that a name means: the one in the current state, the caller's state, or the top level. */
  findFunction(name: string, state: StateNode | undefined, callerState?: StateNode): FunctionNode | undefined {
    const inLevel = (level: StateNode | undefined) => this.unit.functionsOf(level).get(name);
    return (state && inLevel(state)) ?? (callerState && inLevel(callerState)) ?? inLevel(undefined);
  }

  /**
   * Returns the functions that may start at any time in a state. That leaves out OnEnter, OnExit and helpers. A helper
   * is a function that the script calls by its bare name, that is no event, and that no script sends.
   */
  handlersIn(state: StateNode | undefined): FunctionNode[] {
    const { unit } = this;
    const isHandler = (name: string) =>
      name === "OnUpdate" ||
      (!HOOKS.includes(name) &&
        (!this.called.has(name) || unit.queries.binding(name)?.kind === "event" || unit.queries.isSent(name)));
    const visible = new Map([...unit.functionsOf(undefined), ...(state ? unit.functionsOf(state) : [])]);
    return [...visible].flatMap(([name, node]) => (isHandler(name) ? node : []));
  }

  /**
   * Returns every point that can be reached from `start`, following calls. A caller goes on after a change of state, so
   * calls are also looked up in each state that is entered.
   */
  reachableFrom(start: FlowPoint, state: StateNode | undefined): Set<FlowPoint> {
    const reached = new Set([start]);
    const states = new Set([state]);
    for (let count = 0; count < reached.size + states.size; ) {
      count = reached.size + states.size;
      for (const point of reached) {
        for (const next of point.next) reached.add(next);
        if (point.kind !== "call" && point.kind !== "send") continue;
        for (const each of states) {
          const callee = this.findFunction(point.name, each, point.callerState);
          if (callee) reached.add(this.startOf(callee));
        }
        for (const inner of reached) if (inner.kind === "change") states.add(inner.state);
      }
    }
    return reached;
  }

  exitsBy(node: FunctionNode, state: StateNode | undefined): StateExit[] {
    const targets = [...this.reachableFrom(this.startOf(node), state)].flatMap((point) =>
      point.kind === "finish" ? [undefined] : point.kind === "change" && point.state !== state ? [point.state] : [],
    );
    return [...new Set(targets)].map((to) => ({ to, by: node.name.text }));
  }

  exitsOf(state: StateNode | undefined): StateExit[] {
    const onEnter = state && this.unit.functionsOf(state).get("OnEnter");
    return [...(onEnter ? [onEnter] : []), ...this.handlersIn(state)].flatMap((node) => this.exitsBy(node, state));
  }

  /** Returns the states that can be entered, and whether any path leads to Finish. */
  reachableStates(): { entered: Set<StateNode | undefined>; canFinish: boolean } {
    const entered = new Set<StateNode | undefined>([this.unit.states[0]]);
    let canFinish = false;
    for (const state of entered) {
      const first = [undefined, state].flatMap((level) => [...this.reachableFrom(this.startOf(level), state)]);
      for (const point of first) if (point.kind === "change") entered.add(point.state);
      canFinish ||= first.some(({ kind }) => kind === "finish");
      for (const { to } of this.exitsOf(state)) {
        if (to) entered.add(to);
        else canFinish = true;
      }
    }
    return { entered, canFinish };
  }

  private point(effect: PointEffect & Tested, { start, end }: Range, ...next: FlowPoint[]): FlowPoint {
    const point = { ...effect, id: this.points.length, range: { start, end }, next };
    this.points.push(point);
    return point;
  }

  /**
   * Adds the points of a block. The graph is built backwards, so this method and the ones below take the point that
   * follows their code, and return the point at which it starts.
   */
  private block(statements: readonly Statement[], after: FlowPoint, enclosing: Enclosing): FlowPoint {
    return statements.reduceRight((next, node) => this.statement(node, next, enclosing), after);
  }

  private statement(node: Statement, after: FlowPoint, enclosing: Enclosing): FlowPoint {
    const { callerState, end, loop } = enclosing;
    switch (node.kind) {
      case "expression":
        return this.value(node.expression, after, callerState);
      case "variable":
      case "return":
        return this.values(node.value ? [node.value] : [], node.kind === "return" ? end : after, callerState);
      case "if":
        return node.arms.reduceRight(
          (otherwise, { condition, body }) =>
            this.branch(condition, this.block(body.statements, after, enclosing), otherwise, callerState),
          this.block(node.otherwise?.statements ?? [], after, enclosing),
        );
      case "while":
      case "for": {
        const start = this.point({ kind: "pass" }, node);
        const body = this.block(node.body.statements, start, { ...enclosing, loop: { start, after } });
        if (node.kind === "while") start.next.push(this.branch(node.condition, body, after, callerState));
        else start.next.push(body, after);
        return node.kind === "for" ? this.value(node.list, start, callerState) : start;
      }
      // A statement that is switched off gets points that nothing leads to, so that its callees still count as helpers.
      case "off":
        this.statement(node.statement, after, enclosing);
        return after;
      case "break":
        return loop?.after ?? after;
      case "continue":
        return loop?.start ?? after;
      case "changeState": {
        const state = this.unit.state(node.state.text);
        return state ? this.point({ kind: "change", state }, node) : end;
      }
      default:
        return after;
    }
  }

  private branch(condition: Expression, met: FlowPoint, unmet: FlowPoint, state: StateNode | undefined): FlowPoint {
    const test = { condition, state };
    const sides = [met, unmet].map((next, i) => this.point({ kind: "choice", holds: i === 0, test }, condition, next));
    return this.value(condition, this.point({ kind: "pass" }, condition, ...sides), state);
  }

  private values(nodes: readonly Expression[], after: FlowPoint, callerState: StateNode | undefined): FlowPoint {
    return nodes.reduceRight((next, node) => this.value(node, next, callerState), after);
  }

  private value(node: Expression, after: FlowPoint, callerState: StateNode | undefined): FlowPoint {
    if (node.kind === "binary" && ["&&", "||"].includes(node.operator.text)) {
      const right = this.value(node.right, after, callerState);
      return this.value(
        node.left,
        right === after ? after : this.point({ kind: "pass" }, node, right, after),
        callerState,
      );
    }
    if (node.kind !== "call") return this.values(partsOf(node), after, callerState);
    const [event] = partsOf(node);
    if (event?.kind === "call" && this.unit.isBuiltIn(node, "Broadcast", callerState))
      return this.values(
        partsOf(event),
        this.point({ kind: "send", name: event.name.text, callerState: undefined }, event, this.replies(event, after)),
        callerState,
      );
    return this.values(partsOf(node), this.call(node, after, callerState), callerState);
  }

  /**
   * Adds a loop over the quest's handlers that the callee may send back to, since those run before the call returns.
   */
  private replies(node: Call, after: FlowPoint): FlowPoint {
    const { unit } = this;
    const isOwn = (name: string) => [undefined, ...unit.states].some((level) => unit.functionsOf(level).has(name));
    const names = unit.quest ? unit.queries.sentDuring(node.name.text).filter(isOwn) : [];
    if (names.length === 0) return after;
    const start = this.point({ kind: "pass" }, node, after);
    start.next.push(...names.map((name) => this.point({ kind: "send", name, callerState: undefined }, node, start)));
    return start;
  }

  private call(node: Call, after: FlowPoint, callerState: StateNode | undefined): FlowPoint {
    const { unit } = this;
    const { target, name } = node;
    if (target) {
      const binding = unit.queries.binding(name.text);
      if (binding?.kind === "native" && unit.queries.function(name.text).length === 0)
        return this.point({ kind: "native", binding }, node, after);
      const isSelf = target.kind === "name" && target.text === "parentEntity";
      return isSelf
        ? this.point({ kind: "send", name: name.text, callerState: undefined }, node, after)
        : this.replies(node, after);
    }
    const meaning = unit.meaningOf(name.text, callerState);
    const wait = (maySkip: boolean, test?: Tested["test"]) => this.point({ kind: "wait", maySkip, test }, node, after);
    if (meaning.kind === "own") return this.point({ kind: "call", name: name.text, callerState }, node, after);
    if (meaning.kind === "native") return this.point(meaning, node, meaning.binding.waits ? wait(true) : after);
    if (meaning.kind === "asset") return after;
    if (name.text === "Finish") return this.point({ kind: "finish" }, node);
    if (name.text !== "WaitUntil") return name.text === "Wait" ? wait(false) : after;
    const [first, timeout] = node.arguments;
    return wait(true, first && !timeout ? { condition: first.value, state: callerState } : undefined);
  }
}
