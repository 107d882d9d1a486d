// Writes the notice that goes with a bundle: the licences of the packages in it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** `inputs` are the paths of the bundled files. */
export function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}`;
  });
  return `gamebake's bundle includes these packages.\n\n${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
