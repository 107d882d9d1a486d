// The studio's widget for a curve: a list of points `{ at, value }`, both from 0 to 1, joined by straight lines.
// Drag a point, or press elsewhere to add one. A double click removes one. From the keyboard, Tab chooses a point,
// arrows move it (further with Shift), Enter adds one beside it, and Delete removes it.
import { clamp, pointsOf, svg } from "./drawing.js";

const LINE = [{ at: 0, value: 1 }, { at: 1, value: 0 }];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HELP = "Drag to move or add · double-click to remove";

// The studio's policy allows no <style> element, but it allows a sheet that a script makes.
const STYLE = new CSSStyleSheet();
STYLE.replaceSync(`
  .frame { padding: 10px; border: 1px solid var(--line); border-radius: 5px; background: var(--field); }
  .plot { display: block; width: 100%; height: 110px; overflow: visible; cursor: crosshair; touch-action: none; }
  line { stroke: var(--line); }
  polygon { fill: var(--accent); opacity: 0.14; }
  polyline { fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke; }
  circle { fill: var(--field); stroke: var(--accent); stroke-width: 2; outline: 0; cursor: grab; }
  circle:is(:hover, :focus) { fill: var(--accent); }
  circle:focus-visible { stroke: var(--text); }
  .unset polyline { stroke-dasharray: 4 4; }
  .unset, .locked { --accent: var(--quiet); }
  .locked, .locked * { cursor: default; }
  output { display: block; overflow: hidden; margin-top: 2px; color: var(--quiet); font-size: 11.5px;
    font-variant-numeric: tabular-nums; text-overflow: ellipsis; white-space: nowrap; }
`);

const percent = (share) => `${share * 100}%`;
const rounded = (share) => Math.round(share * 100) / 100;

/** @type {import("gamebake/studio").Widget<{ at: number, value: number }[]>} */
export default function curve(element, property) {
  const root = element.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [STYLE];
  root.innerHTML = `<div class="frame"></div><output></output>`;
  const rules = [0, 0.25, 0.5, 0.75, 1].map(percent).flatMap((at) => [
    svg("line", { x1: at, x2: at, y2: "100%" }),
    svg("line", { y1: at, y2: at, x2: "100%" }),
  ]);
  const [area, line, dots] = [svg("polygon"), svg("polyline"), svg("g")];
  const stretched = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", overflow: "visible" }, area, line);
  const plot = svg("svg", { class: "plot" }, ...rules, stretched, dots);
  root.firstChild.append(plot);

  // A curve that is absent, or that differs between the selected assets, is edited starting from a straight line.
  const points = () => pointsOf(property.value?.length ? property.value : LINE);
  const focused = () => [...dots.children].indexOf(root.activeElement);
  let dragged;

  function draw() {
    const all = points();
    const corners = [{ ...all[0], at: 0 }, ...all, { ...all.at(-1), at: 1 }];
    const outline = corners.map(({ at, value }) => `${at},${1 - value}`).join(" ");
    svg(line, { points: outline });
    svg(area, { points: `0,1 ${outline} 1,1` });
    plot.classList.toggle("unset", !property.value);
    plot.classList.toggle("locked", property.readOnly);
    // The circles are kept from one drawing to the next, so that one of them can keep the focus.
    while (dots.children.length > all.length) dots.lastChild.remove();
    while (dots.children.length < all.length) dots.append(svg("circle", { r: 5, tabindex: 0, role: "slider" }));
    for (const [i, { at, value }] of all.entries())
      svg(dots.children[i], {
        cx: percent(at),
        cy: percent(1 - value),
        "aria-label": `Point ${i + 1} of ${property.name}`,
        "aria-valuenow": value,
        "aria-valuetext": `${value} at ${at}`,
      });
    const chosen = dots.children[focused()];
    const state = property.mixed ? "Mixed: an edit gives all one curve" : property.value ? HELP : "Not set";
    root.lastChild.textContent = chosen?.getAttribute("aria-valuetext") ?? (property.readOnly ? "" : state);
  }

  function change(all, focus) {
    property.set(all);
    draw();
    dots.children[focus]?.focus({ preventScroll: true });
  }

  /** A point stays between its neighbours. */
  function move(i, { at, value }) {
    const all = points();
    if (!all[i]) return;
    all[i] = { at: clamp(rounded(at), all[i - 1]?.at ?? 0, all[i + 1]?.at ?? 1), value: clamp(rounded(value), 0, 1) };
    change(all, i);
  }

  function add({ at, value }) {
    const point = { at: clamp(rounded(at), 0, 1), value: clamp(rounded(value), 0, 1) };
    const i = points().filter((each) => each.at <= point.at).length;
    change(points().toSpliced(i, 0, point), i);
    return i;
  }

  function remove(i) {
    if (i >= 0 && points().length > 2) change(points().toSpliced(i, 1), Math.max(0, i - 1));
  }

  function pointAt({ clientX, clientY }) {
    const { left, top, width, height } = plot.getBoundingClientRect();
    return { at: (clientX - left) / width, value: 1 - (clientY - top) / height };
  }

  const listen = (type, listener) => plot.addEventListener(type, (event) => property.readOnly || listener(event));
  listen("pointerdown", (event) => {
    if (event.button !== 0) return;
    const pressed = [...dots.children].indexOf(event.target);
    dragged = pressed < 0 ? add(pointAt(event)) : pressed;
    dots.children[dragged].focus({ preventScroll: true });
    plot.setPointerCapture(event.pointerId);
  });
  // The browser would take the focus from a point that the press has just added.
  listen("mousedown", (event) => event.preventDefault());
  listen("pointermove", (event) => plot.hasPointerCapture(event.pointerId) && move(dragged, pointAt(event)));
  listen("dblclick", () => remove(focused()));
  listen("keydown", (event) => {
    const [all, i] = [points(), focused()];
    const [point, next = point] = [all[i], all[i + 1] ?? all[i - 1]];
    const [right, up] = ARROWS[event.key] ?? [];
    const step = event.shiftKey ? 0.1 : 0.01;
    if (!point) return;
    if (right !== undefined) move(i, { at: point.at + right * step, value: point.value + up * step });
    else if (event.repeat) return;
    else if (event.key === "Enter") add({ at: (point.at + next.at) / 2, value: (point.value + next.value) / 2 });
    else if (event.key === "Delete" || event.key === "Backspace") remove(i);
    else return;
    event.preventDefault();
  });
  // Removing the focused circle moves the focus, and the drawing must not start again in the middle of that.
  for (const type of ["focusin", "focusout"]) root.addEventListener(type, () => queueMicrotask(draw));

  draw();
  return property.subscribe(draw);
}
