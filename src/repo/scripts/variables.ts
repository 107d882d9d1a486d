// `x-variables-of`: the script says which members the object may have, and what text in it means.
import { didYouMean, quote } from "../../diagnostics/phrases.js";
import { splitText, type TextNode } from "../../formats/document.js";
import { nearestNames } from "../../runtime/nearest.js";
import { SCRIPT_TYPE } from "../../runtime/script/bytecode.js";
import { aType, contentPathOf, itemOf, type Type, widthOf } from "../../runtime/script/types.js";
import { isMembers, type Members, type Path, setMember, valueAt } from "../../runtime/values.js";
import type { Places } from "../../schema/bind/places.js";
import { beforeComment, readBoolean, readNumber } from "../../schema/bind/text.js";
import type { Link } from "../../schema/finish/finish.js";
import { INVALID, type Problem, subjectOf } from "../../schema/problem.js";
import type { Checked } from "../../schema/schemas.js";
import type { Catalog } from "../catalog.js";
import { factsOf } from "./scripts.js";

/** The text that the value at a path was read from, if its format has no types of its own. */
type TextAt = (path: Path) => TextNode | undefined;

/** Without `places`, text is not converted, and so is a problem wherever it would be. */
export function withVariables(
  checked: Checked,
  written: unknown,
  scripts: Catalog | undefined,
  places?: Places,
): Checked {
  const textAt: TextAt = (path) => {
    const sites = places?.along(written, path) ?? [];
    const site = sites.length === path.length ? sites.at(-1) : undefined;
    const node = site?.node.kind === "element" && site.node.members.length === 0 ? site.node.text : site?.node;
    return node?.kind === "text" && !site?.operation ? node : undefined;
  };
  const reader = new VariableReader(textAt, [...checked.problems], [...checked.links]);
  let { value } = checked;
  for (const { path, of } of checked.variables) {
    const object = valueAt(value, path);
    const scriptPath = [...path.slice(0, -1), of];
    if (isMembers(object))
      value = replaced(value, path, reader.object(object, path, valueAt(value, scriptPath), scriptPath, scripts));
  }
  return { ...checked, value, problems: reader.problems, links: reader.links };
}

class VariableReader {
  constructor(
    private readonly textAt: TextAt,
    readonly problems: Problem[],
    readonly links: Link[],
  ) {}

  object(object: Members, path: Path, key: unknown, scriptPath: Path, scripts: Catalog | undefined): Members {
    if (typeof key !== "string") {
      const message = `these are a script's variables, and ${subjectOf(scriptPath)} names no script`;
      if (key !== INVALID && Object.keys(object).length > 0)
        this.problems.push({ code: "missing-field", path, atName: true, message });
      return object;
    }
    this.link(scriptPath, key, SCRIPT_TYPE);
    const owner = scripts?.get(key.normalize("NFC"))?.owner;
    if (!owner) return object;
    const { variables, doubtful } = factsOf(owner).declarations;
    const read: Members = {};
    for (const [name, member] of Object.entries(object)) {
      const type = variables.find((variable) => variable.name === name)?.type;
      setMember(read, name, type === undefined ? member : this.value(member, type, [...path, name]));
      if (type !== undefined || doubtful.includes(name)) continue;
      const hint = didYouMean(
        nearestNames(
          name,
          variables.map((variable) => variable.name),
        )[0],
      );
      this.problems.push({
        code: "unknown-field",
        path: [...path, name],
        atName: true,
        message: `the script ${quote(key)} has no top-level variable ${quote(name)}`,
        hint,
      });
    }
    return read;
  }

  private value(given: unknown, type: Type, path: Path, text = this.textAt(path)): unknown {
    if (given === INVALID) return given;
    const value = typeof given === "object" ? this.composite(given, type, path) : this.scalar(given, type, path, text);
    if (value !== undefined) return value;
    const hint = type === "Entity" ? "give its id" : widthOf(type) > 1 ? `give ${widthOf(type)} numbers` : undefined;
    this.problems.push({
      code: "wrong-type",
      path,
      message: `${subjectOf(path)} is ${aType(type)} in the script, and cannot be ${quote(given)}`,
      hint,
    });
    return given;
  }

  /** Undefined if it does not fit. */
  private scalar(given: unknown, type: Type, path: Path, text: TextNode | undefined): unknown {
    const bare = text && beforeComment(text).trim();
    const item = widthOf(type) > 1 ? "Number" : itemOf(type);
    if (item) {
      const whole = text && item !== "String" ? { ...text, text: bare as string, split: undefined } : text;
      const items = whole && (whole.quoted ? [whole] : whole.text === "" ? [] : splitText(whole, ","));
      const fits = items && (widthOf(type) === 0 || items.length === widthOf(type));
      return fits ? items.map((each, i) => this.value(each.text, item, [...path, i], each)) : undefined;
    }
    if (type === "Number" || type === "Bool") {
      const value = bare === undefined ? given : type === "Bool" ? readBoolean(bare) : readNumber(bare, true);
      return (type === "Bool" ? typeof value === "boolean" : Number.isFinite(value)) ? value : undefined;
    }
    const [target] = contentPathOf(type);
    const name = text?.text ?? (target && Number.isInteger(given) ? String(given) : given);
    if (typeof name !== "string") return undefined;
    if (text && name === "" && type !== "String") return null;
    if (target) this.link(path, name, target);
    return name;
  }

  private composite(given: object | null, type: Type, path: Path): unknown {
    if (given === null) return type === "Entity" || type.startsWith("@") ? null : undefined;
    const width = widthOf(type);
    const item = width > 1 ? "Number" : itemOf(type);
    if (item && Array.isArray(given) && (width === 0 || given.length === width))
      return given.map((each, i) => this.value(each, item, [...path, i]));
    const axes = ["x", "y", "z"].slice(0, width);
    if (width < 2 || String(Object.keys(given).sort()) !== String(axes)) return undefined;
    return Object.fromEntries(
      Object.entries(given).map(([axis, part]) => [axis, this.value(part, "Number", [...path, axis])]),
    );
  }

  private link(path: Path, text: string, target: string): void {
    if (!this.links.some((link) => link.targets && String(link.path) === String(path)))
      this.links.push({ path, atName: false, text, targets: [target] });
  }
}

/** A copy, since a value shares parts with its parents. */
function replaced(value: unknown, [step, ...rest]: Path, inner: unknown): unknown {
  if (step === undefined) return inner;
  const copy = (Array.isArray(value) ? [...value] : { ...(value as Members) }) as Members;
  setMember(copy, String(step), replaced(copy[step], rest, inner));
  return copy;
}
