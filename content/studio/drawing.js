// What the curve editor and the light's preview both draw with.

/** Makes an SVG element, or with an element in place of a tag, changes that one. */
export function svg(tag, attributes = {}, ...children) {
  const element = typeof tag === "string" ? document.createElementNS("http://www.w3.org/2000/svg", tag) : tag;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** A file may list its points in any order, and a dialog's new value may lack some of their fields. */
export function pointsOf(curve) {
  return (curve ?? []).map(({ at = 0, value = 0 }) => ({ at, value })).sort((a, b) => a.at - b.at);
}
