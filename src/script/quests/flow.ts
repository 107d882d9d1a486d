// Each function as a graph of the points that matter to a story. No condition is evaluated, so every branch may be taken.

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
import type { Unit } from "./unit.js";

type Deed =
  | { readonly kind: "end" | "pass" | "finish" }
  /** One side of a condition. */
  | { readonly kind: "choice"; readonly holds: boolean }
  | { readonly kind: "native"; readonly binding: Binding }
  | { readonly kind: "wait"; readonly maySkip: boolean }
  /** A send starts a handler of its own. `home` is the state whose code it is in. */
  | { readonly kind: "call" | "send"; readonly name: string; readonly home: StateNode | undefined }
  | { readonly kind: "change"; readonly state: StateNode };

export type Point = Deed & { readonly id: number; readonly at: Range; readonly next: Point[] };

/** A way out of a state. Without `to`, the quest finishes. */
export interface Exit {
  readonly to: StateNode | undefined;
  /** The handler that takes it. */
  readonly by: string;
}

interface Around {
  readonly home: StateNode | undefined;
  readonly end: Point;
  readonly loop?: { readonly start: Point; readonly after: Point };
}

export class Flow {
  /** All of them, whether or not they can be reached. */
  readonly points: Point[] = [];
  private readonly starts = new Map<FunctionNode | StateNode | undefined, Point>();
  private readonly called: ReadonlySet<string>;

  constructor(readonly unit: Unit) {
    for (const home of [undefined, ...unit.states]) {
      for (const node of unit.functionsOf(home).values()) {
        const end = this.point({ kind: "end" }, node);
        const defaults = node.parameters.flatMap(({ value }) => value ?? []);
        this.starts.set(node, this.values(defaults, this.block(node.body.statements, end, { home, end }), home));
      }
      const values = membersOf(home ?? unit.owner, "variable").flatMap(({ value }) => value ?? []);
      this.starts.set(home, this.values(values, this.point({ kind: "end" }, { start: 0, end: 0 }), home));
    }
    this.called = new Set(this.points.flatMap((point) => (point.kind === "call" ? point.name : [])));
  }

  /** Of a function, or of the values that a state's variables, or the top level's, start with. */
  startOf(node: FunctionNode | StateNode | undefined): Point {
    return this.starts.get(node) as Point;
  }

  /** The function that a name means while in `state`. */
  find(name: string, state: StateNode | undefined, home?: StateNode): FunctionNode | undefined {
    const { unit } = this;
    return [state, home, undefined]
      .map((level, i) => (level || i === 2 ? unit.functionsOf(level).get(name) : undefined))
      .find(Boolean);
  }

  /** Those that may start at any time in that state. One that only the script itself calls, by its bare name, does not. */
  handlersIn(state: StateNode | undefined): FunctionNode[] {
    const { unit } = this;
    const isHandler = (name: string) =>
      name === "OnUpdate" ||
      (!HOOKS.includes(name) &&
        (!this.called.has(name) || unit.lookups.binding(name)?.kind === "event" || unit.lookups.isSent(name)));
    const visible = new Map([...unit.functionsOf(undefined), ...(state ? unit.functionsOf(state) : [])]);
    return [...visible].flatMap(([name, node]) => (isHandler(name) ? node : []));
  }

  /** All that can be reached from a point, through calls too. After a change of state, callers go on in the new one. */
  reach(start: Point, state: StateNode | undefined): Set<Point> {
    const reached = new Set([start]);
    const states = new Set([state]);
    for (let known = 0; known < reached.size + states.size; ) {
      known = reached.size + states.size;
      for (const point of reached) {
        for (const next of point.next) reached.add(next);
        if (point.kind !== "call" && point.kind !== "send") continue;
        for (const each of states) {
          const callee = this.find(point.name, each, point.home);
          if (callee) reached.add(this.startOf(callee));
        }
        for (const inner of reached) if (inner.kind === "change") states.add(inner.state);
      }
    }
    return reached;
  }

  exitsBy(node: FunctionNode, state: StateNode | undefined): Exit[] {
    const targets = [...this.reach(this.startOf(node), state)].flatMap((point) =>
      point.kind === "finish" ? [undefined] : point.kind === "change" && point.state !== state ? [point.state] : [],
    );
    return [...new Set(targets)].map((to) => ({ to, by: node.name.text }));
  }

  exitsOf(state: StateNode | undefined): Exit[] {
    const onEnter = state && this.unit.functionsOf(state).get("OnEnter");
    return [...(onEnter ? [onEnter] : []), ...this.handlersIn(state)].flatMap((node) => this.exitsBy(node, state));
  }

  /** The states that can be entered, and whether it can finish. */
  course(): { entered: Set<StateNode | undefined>; canFinish: boolean } {
    const entered = new Set<StateNode | undefined>([this.unit.states[0]]);
    let canFinish = false;
    for (const state of entered) {
      const first = [undefined, state].flatMap((level) => [...this.reach(this.startOf(level), state)]);
      for (const point of first) if (point.kind === "change") entered.add(point.state);
      canFinish ||= first.some(({ kind }) => kind === "finish");
      for (const { to } of this.exitsOf(state)) {
        if (to) entered.add(to);
        else canFinish = true;
      }
    }
    return { entered, canFinish };
  }

  private point(deed: Deed, { start, end }: Range, ...next: Point[]): Point {
    const point = { ...deed, id: this.points.length, at: { start, end }, next };
    this.points.push(point);
    return point;
  }

  /** The graph is built from its end, so each of these takes what comes after, and gives its own start. */
  private block(statements: readonly Statement[], after: Point, around: Around): Point {
    return statements.reduceRight((next, node) => this.statement(node, next, around), after);
  }

  private statement(node: Statement, after: Point, around: Around): Point {
    const { home, end, loop } = around;
    switch (node.kind) {
      case "expression":
        return this.value(node.expression, after, home);
      case "variable":
      case "return":
        return this.values(node.value ? [node.value] : [], node.kind === "return" ? end : after, home);
      case "if":
        return node.arms.reduceRight(
          (otherwise, { condition, body }) =>
            this.value(condition, this.fork(condition, this.block(body.statements, after, around), otherwise), home),
          this.block(node.otherwise?.statements ?? [], after, around),
        );
      case "while":
      case "for": {
        const start = this.point({ kind: "pass" }, node);
        const body = this.block(node.body.statements, start, { ...around, loop: { start, after } });
        if (node.kind === "while")
          start.next.push(this.value(node.condition, this.fork(node.condition, body, after), home));
        else start.next.push(body, after);
        return node.kind === "for" ? this.value(node.list, start, home) : start;
      }
      // Nothing leads there, but what it calls is still no handler.
      case "off":
        this.statement(node.statement, after, around);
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

  private fork(condition: Expression, met: Point, unmet: Point): Point {
    const sides = [met, unmet].map((next, i) => this.point({ kind: "choice", holds: i === 0 }, condition, next));
    return this.point({ kind: "pass" }, condition, ...sides);
  }

  private values(nodes: readonly Expression[], after: Point, home: StateNode | undefined): Point {
    return nodes.reduceRight((next, node) => this.value(node, next, home), after);
  }

  private value(node: Expression, after: Point, home: StateNode | undefined): Point {
    if (node.kind === "binary" && ["&&", "||"].includes(node.operator.text)) {
      const right = this.value(node.right, after, home);
      return this.value(node.left, right === after ? after : this.point({ kind: "pass" }, node, right, after), home);
    }
    if (node.kind !== "call") return this.values(partsOf(node), after, home);
    const [event] = partsOf(node);
    if (event?.kind === "call" && this.unit.isBuiltIn(node, "Broadcast", home))
      return this.values(
        partsOf(event),
        this.point({ kind: "send", name: event.name.text, home: undefined }, event, this.echoes(event, after)),
        home,
      );
    return this.values(partsOf(node), this.call(node, after, home), home);
  }

  /** Whoever is called may answer with an event, which is handled before the call returns. */
  private echoes(node: Call, after: Point): Point {
    const { unit } = this;
    const isOwn = (name: string) => [undefined, ...unit.states].some((level) => unit.functionsOf(level).has(name));
    const names = unit.quest ? unit.lookups.echoes(node.name.text).filter(isOwn) : [];
    if (names.length === 0) return after;
    const start = this.point({ kind: "pass" }, node, after);
    start.next.push(...names.map((name) => this.point({ kind: "send", name, home: undefined }, node, start)));
    return start;
  }

  private call(node: Call, after: Point, home: StateNode | undefined): Point {
    const { unit } = this;
    const { target, name } = node;
    if (target) {
      const binding = unit.lookups.binding(name.text);
      if (binding?.kind === "native" && unit.lookups.function(name.text).length === 0)
        return this.point({ kind: "native", binding }, node, after);
      const isSelf = target.kind === "name" && target.text === "parentEntity";
      return isSelf
        ? this.point({ kind: "send", name: name.text, home: undefined }, node, after)
        : this.echoes(node, after);
    }
    const meaning = unit.meaningOf(name.text, home);
    const wait = (maySkip: boolean) => this.point({ kind: "wait", maySkip }, node, after);
    if (meaning.kind === "own") return this.point({ kind: "call", name: name.text, home }, node, after);
    if (meaning.kind === "native") return this.point(meaning, node, meaning.binding.waits ? wait(true) : after);
    if (meaning.kind === "other") return after;
    if (name.text === "Finish") return this.point({ kind: "finish" }, node);
    return ["Wait", "WaitUntil"].includes(name.text) ? wait(name.text !== "Wait") : after;
  }
}
