// The studio's preview of a falloff: a lamp in the dark, whose light fades as the curve says.
import { pointsOf } from "./drawing.js";

/** @type {import("gamebake/studio").Widget<{ at: number, value: number }[]>} */
export default function light(element, property) {
  Object.assign(element, { role: "img", ariaLabel: "A lamp with this falloff" });
  Object.assign(element.style, { height: "84px", borderRadius: "5px", backgroundColor: "#0b0f22" });
  function draw() {
    const stops = pointsOf(property.value).map(({ at, value }) => `rgb(255 205 130 / ${value}) ${at * 100}%`);
    element.style.backgroundImage = `radial-gradient(circle 80px, ${[...stops, "transparent 100%"].join(", ")})`;
  }
  draw();
  return property.subscribe(draw);
}
