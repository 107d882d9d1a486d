// Finds a path on which a native with `Until` is not undone. It walks every order in which a quest's handlers can run,
// breadth first, so that the path which it shows is a shortest one.

import type { Range } from "../../diagnostics/source-text.js";
import type { FunctionNode, StateNode } from "../syntax/tree.js";
import type { Flow, Point } from "./flow.js";

export interface Mark {
  readonly at: Range;
  readonly text: string;
}

export interface OpenPair {
  readonly opening: Point & { readonly kind: "native" };
  /** From there on. The last is where it is too late. */
  readonly path: readonly Mark[];
}

/** What the machine does once the handler above it has ended. */
type Chore =
  { readonly kind: "enter"; readonly state: StateNode | undefined } | { readonly kind: "finished"; readonly at: Range };

interface Handler {
  readonly kind: "handler";
  /** Where each of its calls is, the innermost last. */
  readonly points: readonly Point[];
  /** It is a state's, and ends with that state. */
  readonly isOwned: boolean;
  /** That state has been left, so it ends at its next wait. */
  readonly isLeft: boolean;
  readonly isUpdate: boolean;
}

interface Moment {
  readonly state: StateNode | undefined;
  readonly opening: OpenPair["opening"] | undefined;
  /** The last runs, and the others wait for it to end or be suspended. */
  readonly running: readonly (Handler | Chore)[];
  readonly suspended: readonly Handler[];
  readonly from?: Moment;
  readonly mark?: Mark | undefined;
}

/** These bound the search, which would otherwise grow exponentially with the waits. */
const MOST_SUSPENDED = 3;
const MOST_NESTED = 24;
const MOST_MOMENTS = 300_000;

/** `closer` is the native that ends the pairs. `isWhole` is false if there were too many orders to try. */
export function findOpenPairs(flow: Flow, closer: string): { found: OpenPair[]; isWhole: boolean } {
  const search = new Search(flow, closer);
  return { isWhole: search.run(), found: [...search.found.values()] };
}

class Search {
  readonly found = new Map<Point, OpenPair>();
  private readonly moments = new Map<string, Moment>();
  private readonly handlers = new Map<StateNode | undefined, FunctionNode[]>();
  private readonly deadEnds = new Map<StateNode | undefined, boolean>();

  constructor(
    private readonly flow: Flow,
    private readonly closer: string,
  ) {}

  run(): boolean {
    const { flow } = this;
    const first: Chore = { kind: "enter", state: flow.unit.states[0] };
    const running = [first, handlerAt(flow.startOf(undefined), false)];
    this.moments.set("", { state: undefined, opening: undefined, running, suspended: [] });
    for (const moment of this.moments.values()) {
      if (this.moments.size > MOST_MOMENTS) return false;
      const top = moment.running.at(-1);
      const below = moment.running.slice(0, -1);
      if (!top) this.rest(moment);
      else if (top.kind === "handler") this.step(moment, top, below);
      else if (top.kind === "finished") this.fault(moment, { at: top.at, text: "the quest finishes here" });
      else this.enter(moment, top.state, below);
    }
    return true;
  }

  private add(from: Moment, changes: Partial<Moment>, mark?: Mark): void {
    const moment = { ...from, ...changes, from, mark };
    const running = moment.running.flatMap((each): (Handler | Chore)[] => {
      if (each.kind !== "handler") return [each];
      const points = each.points.filter(({ kind }) => kind !== "end");
      return points.length > 0 ? [{ ...each, points }] : [];
    });
    const suspended = new Map(moment.suspended.map((each) => [keyOf(each), each]));
    if (running.length > MOST_NESTED || suspended.size > MOST_SUSPENDED) return;
    const key = `${moment.state?.start} ${moment.opening?.id} ${running.map(keyOf)} | ${[...suspended.keys()].sort()}`;
    if (!this.moments.has(key)) this.moments.set(key, { ...moment, running, suspended: [...suspended.values()] });
  }

  private rest(moment: Moment): void {
    const { state, suspended } = moment;
    const { unit } = this.flow;
    if (suspended.length === 0 && this.isDeadEnd(state)) {
      const text = state ? `the quest stays in ${state.name.text}, which has no way out` : "the quest never finishes";
      this.fault(moment, { at: (state ?? unit.quest)?.name as Range, text });
    }
    for (const handler of suspended)
      this.add(moment, { running: [handler], suspended: suspended.filter((each) => each !== handler) });
    for (const node of this.handlersIn(state)) {
      if (node.name.text === "OnUpdate" && suspended.some(({ isUpdate }) => isUpdate)) continue;
      const text = `${node.name.text} runs${suspended.length > 0 ? " during a wait" : ""}`;
      this.add(moment, { running: [this.start(node, state)] }, { at: node.name, text });
    }
  }

  private enter(moment: Moment, state: StateNode | undefined, below: Moment["running"]): void {
    const left = below.map((each) => (each.kind === "handler" && each.isOwned ? { ...each, isLeft: true } : each));
    const variables = state ? [handlerAt(this.flow.startOf(state), true)] : [];
    const suspended = moment.suspended.filter(({ isOwned }) => !isOwned);
    this.add(moment, { state, suspended, running: [...left, ...this.hook("OnEnter", state), ...variables] });
  }

  private step(moment: Moment, handler: Handler, below: Moment["running"]): void {
    const point = handler.points.at(-1) as Point;
    const { state, opening } = moment;
    const callers = handler.points.slice(0, -1);
    const at = (...points: Point[]): Handler => ({ ...handler, points: [...callers, ...points] });
    const goOn = (changes: Partial<Moment> = {}, mark?: Mark) => {
      for (const next of point.next) this.add(moment, { ...changes, running: [...below, at(next)] }, mark);
    };
    const marked = (text: string) => ({ at: point.at, text });
    switch (point.kind) {
      case "end":
        this.add(moment, { running: [...below, at()] });
        break;
      case "choice":
        goOn({}, marked(`this is ${point.holds}`));
        break;
      case "native":
        if (point.binding.name === this.closer) goOn({ opening: undefined });
        else goOn(point.binding.until === this.closer ? { opening: opening ?? point } : {});
        break;
      case "wait":
        if (point.maySkip) goOn();
        this.add(moment, {
          running: below,
          suspended: [...moment.suspended, ...(handler.isLeft ? [] : [at(...point.next)])],
        });
        break;
      case "call":
      case "send": {
        const callee = this.flow.find(point.name, state, point.home);
        const [next] = point.next as [Point];
        // A function that calls itself does nothing the third time that it has not done before.
        const isAgain = callers.filter((each) => each === next && next.kind !== "end").length > 1;
        const inner =
          callee &&
          (point.kind === "call" ? [at(next, this.flow.startOf(callee))] : [at(next), this.start(callee, state)]);
        if (!inner || isAgain) goOn();
        else this.add(moment, { running: [...below, ...inner] }, marked(`${point.name} is called`));
        break;
      }
      case "change": {
        const change =
          point.state === state ? [] : [{ kind: "enter", state: point.state } as const, ...this.hook("OnExit", state)];
        this.add(
          moment,
          { running: [...below, at(), ...change] },
          marked(`the quest goes to ${point.state.name.text}`),
        );
        break;
      }
      case "finish":
        this.add(moment, {
          suspended: [],
          running: [{ kind: "finished", at: point.at }, ...this.hook("OnExit", state)],
        });
        break;
      default:
        goOn();
    }
  }

  private hook(name: string, state: StateNode | undefined): Handler[] {
    const node = state && this.flow.unit.functionsOf(state).get(name);
    return node ? [this.start(node, state)] : [];
  }

  private start(node: FunctionNode, state: StateNode | undefined): Handler {
    const isOwned = !!state?.members.includes(node);
    return { ...handlerAt(this.flow.startOf(node), isOwned), isUpdate: node.name.text === "OnUpdate" };
  }

  /** Without those that can do nothing to the pair or to the quest's course. */
  private handlersIn(state: StateNode | undefined): FunctionNode[] {
    const { flow, closer } = this;
    const matters = (point: Point) =>
      point.kind === "native"
        ? [point.binding.name, point.binding.until].includes(closer)
        : ["change", "finish"].includes(point.kind);
    const known =
      this.handlers.get(state) ??
      flow.handlersIn(state).filter((node) => [...flow.reach(flow.startOf(node), state)].some(matters));
    this.handlers.set(state, known);
    return known;
  }

  /** For a state whose `OnEnter` is over. */
  private isDeadEnd(state: StateNode | undefined): boolean {
    const isDead = this.deadEnds.get(state) ?? this.flow.exitsOf(state).every(({ by }) => by === "OnEnter");
    this.deadEnds.set(state, isDead);
    return isDead;
  }

  private fault(moment: Moment, last: Mark): void {
    const { opening } = moment;
    if (!opening || this.found.has(opening)) return;
    const path = [last];
    for (let each: Moment | undefined = moment; each?.opening; each = each.from) if (each.mark) path.unshift(each.mark);
    this.found.set(opening, { opening, path });
  }
}

function handlerAt(point: Point, isOwned: boolean): Handler {
  return { kind: "handler", points: [point], isOwned, isLeft: false, isUpdate: false };
}

function keyOf(each: Handler | Chore): string {
  if (each.kind !== "handler") return each.kind === "enter" ? `>${each.state?.start}` : "finished";
  return `${each.points.map(({ id }) => id).join(".")}:${+each.isOwned}${+each.isLeft}${+each.isUpdate}`;
}
