// Flare's text files: sections of name=value, where `INCLUDE path` stands for the lines of another file.

/** A later mod's file replaces an earlier one's, or adds to it if it says APPEND. */
const MODS = ["mods/fantasycore", "mods/empyrean_campaign"];
/** An item may have many of these. Of any other name, the last one counts, which is how an item overrides its base. */
const REPEATING = ["bonus", "requires_stat", "loot_animation", "replace_power"];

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
        if (!REPEATING.includes(name)) section.children = section.children.filter((child) => child.name !== name);
        section.children.push({ name, text, at: { ...at, start: end - text.length } });
      } else if (line !== "APPEND") {
        context.error(at, "this is no section, INCLUDE or name=value");
      }
    }
  };
  readLines(context.file, [context.file]);
  return root;
};
