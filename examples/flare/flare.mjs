// Flare's text files: sections of name=value, where `INCLUDE path` stands for the lines of another file.

/** A later mod's file replaces an earlier one's, or adds to it if it says APPEND. */
const MODS = ["mods/fantasycore", "mods/empyrean_campaign"];
/** An item may have many of these. Of any other name, the last one counts, which is how an item overrides its base. */
const REPEATING = ["bonus", "bonus_power_level", "requires_stat", "loot_animation", "replace_power"];

/** An item has one `dmg` for each kind of damage, as in `dmg=melee,85,90`. */
const slotOf = ({ name, text }) => (name === "dmg" ? `dmg=${text.split(",")[0]}` : name);

/** @type {import("gamebake").Importer} */
export default (context) => {
  const root = { children: [] };
  let section = root;
  const readLines = (file, within) => {
    for (const { 1: line, indices } of context.read(file).matchAll(/^[ \t]*([^#\s].*?)[ \t]*$/dgm)) {
      const [start, end] = indices[1];
      const at = { file, start, end };
      const [, header] = /^\[(.+)\]$/.exec(line) ?? [];
      const [, path] = /^INCLUDE\s+(.+)/.exec(line) ?? [];
      const [, name, text] = /^(.+?)\s*=\s*(.*)/.exec(line) ?? [];
      if (header) {
        section = { name: header, children: [], at };
        root.children.push(section);
      } else if (path) {
        const found = MODS.map((mod) => `${mod}/${path}`).filter((each) => context.read(each) !== undefined);
        const first = found.findLastIndex((each) => !/^APPEND\s*$/m.test(context.read(each)));
        if (found.length === 0) context.error(at, `no mod has ${path}`);
        else if (found.some((each) => within.includes(each))) context.error(at, `${path} includes itself`);
        else for (const each of found.slice(Math.max(0, first))) readLines(each, [...within, each]);
      } else if (name) {
        const field = { name, text, at: { ...at, start: end - text.length } };
        const earlier = section.children.find((child) => !REPEATING.includes(name) && slotOf(child) === slotOf(field));
        if (earlier?.at.file === file && earlier.text !== text)
          context.warning(earlier.at, `${name} is given again below, so this is not used`);
        section.children = [...section.children.filter((child) => child !== earlier), field];
      } else if (line !== "APPEND") {
        context.error(at, "this is no section, INCLUDE or name=value");
      }
    }
  };
  readLines(context.file, [context.file]);
  return root;
};
