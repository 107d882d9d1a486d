// `bake dump` prints baked assets as the loader gives them to a game.
import { toIni } from "../formats/ini/write.js";
import { toJson } from "../formats/json/write.js";
import { splitAddress } from "../runtime/format/data/address.js";
import { type LanguageFlag, withBuild } from "./open-build.js";
import type { CommonFlags } from "./report.js";
import { EXIT, print } from "./terminal.js";

export function dump(
  what: string | undefined,
  flags: CommonFlags & LanguageFlag & { format: "json" | "ini" },
): Promise<number> {
  return withBuild(flags, ({ content, model }) => {
    const assetsOf = (type: string) => {
      const values = content.all(type);
      return Object.fromEntries(content.keys(type).map((key, i) => [key, values[i]]));
    };
    const { type, key } = what === undefined ? { type: undefined, key: undefined } : splitAddress(what);
    const everything = () =>
      Object.fromEntries(model.types.filter(({ isBytecode }) => !isBytecode).map(({ name }) => [name, assetsOf(name)]));
    const value = type === undefined ? everything() : key === undefined ? assetsOf(type) : content.get(type, key);
    print(flags.format === "ini" ? toIni(value) : toJson(value));
    return EXIT.done;
  });
}
