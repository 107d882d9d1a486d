// A transform that gives each state of a sprite the path of its image. The game's files only imply it: a state called
// "icon" is drawn from icon.png, beside meta.json.
import { posix } from "node:path";

/** @type {import("gamebake").Transform} */
export default (record, { file }) => {
  const withImage = (state) => {
    const name = state.children?.find((child) => child.name === "name");
    if (!name) return state;
    const image = { name: "image", value: posix.join(posix.dirname(file), `${name.value}.png`), at: name.at };
    return { ...state, children: [...state.children, image] };
  };
  const children = record.children.map((child) =>
    child.name === "states" && child.items ? { ...child, items: child.items.map(withImage) } : child,
  );
  return { ...record, children };
};
