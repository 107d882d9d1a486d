// One build, as scripts see it: its scripts, verified, and its assets as values.

import { type Bytecode, SCRIPT_TYPE } from "../format/bytecode/bytecode.js";
import { ANY, itemOf, listOf, type Type } from "../format/bytecode/types.js";
import { isMembers } from "../format/data/members.js";
import { suggest } from "../format/data/nearest.js";
import { childOf, type Path, valueAt } from "../format/data/paths.js";
import { compareUtf8 } from "../format/data/utf8.js";
import { ContentError } from "../format/errors.js";
import { BRANCH_REFERENCE, type BranchReference } from "../format/model.js";
import { type Content, currentKey, type Internals, internalsOf } from "../loader/content.js";
import { innerType, variantOf } from "../loader/evolution/convert.js";
import type { TypeInfo } from "../loader/evolution/reflection.js";
import { Script } from "./program.js";
import { asType, Data, Fault, List, shared, unsetOf, type Value } from "./values.js";

const verified = new WeakMap<Bytecode, Script>();

const PLAIN: Readonly<Record<string, Type>> = {
  number: "Number",
  boolean: "Bool",
  string: "String",
  enum: "String",
  list: listOf(ANY),
  tuple: listOf(ANY),
};

export class Library {
  readonly scripts = new Map<string, Script>();
  /** By id, in the order of their names. */
  readonly quests: ReadonlyMap<string, Script>;
  /** The types of the native properties. */
  readonly properties = new Map<string, Type>();
  private readonly build: Internals;
  private readonly content: Content;
  private readonly assets = new Map<string, Data>();
  private readonly assetsByValue = new Map<unknown, Data>();

  /** Throws a `ContentError` if a script is damaged. */
  constructor(readonly forGame: Content) {
    this.build = internalsOf(forGame);
    const content = internalsOf(forGame).asBaked ?? forGame;
    this.content = content;
    for (const key of this.keysOf(SCRIPT_TYPE)) {
      const stored = content.get(SCRIPT_TYPE, key) as Bytecode;
      const script = verified.get(stored) ?? new Script(key, stored);
      verified.set(stored, script);
      this.scripts.set(key, script);
      for (const { name, type, isProperty } of stored.natives) if (isProperty) this.properties.set(name, type);
    }
    const quests = [...this.scripts.values()].flatMap((script) => script.quests);
    this.quests = new Map(quests.sort((a, b) => compareUtf8(a.key, b.key)).map((quest) => [quest.key, quest]));
  }

  /** A live link has swapped another build into its content. */
  get isOutdated(): boolean {
    return this.build !== internalsOf(this.forGame);
  }

  findScript(key: string): Script | undefined {
    return this.scripts.get(currentKey(internalsOf(this.content), SCRIPT_TYPE, key)) ?? this.quests.get(key);
  }

  script(key: string): Script {
    const script = this.findScript(key);
    if (script && !script.quest) return script;
    const hint = suggest(String(key), [...this.scripts.keys()]);
    throw new ContentError("unknown-key", `no script is called ${JSON.stringify(key)}${hint}`);
  }

  /** Throws a `ContentError` if there is none. */
  asset(type: string, key: string): Data {
    const address = `${type}:${key}`;
    let asset = this.assets.get(address);
    if (!asset) {
      asset = new Data(type, currentKey(internalsOf(this.content), type, key), [], this.content.get(type, key));
      this.assets.set(address, asset);
      this.assetsByValue.set(this.valueForGame(asset), asset);
    }
    return asset;
  }

  valueForGame({ type, key, path, value }: Data): unknown {
    return path.length > 0 ? value : this.forGame.get(type, key);
  }

  /** The asset that the loader gave as this value. */
  assetWithValue(type: string, value: unknown): Data | undefined {
    if (!this.assetsByValue.has(value)) for (const key of this.keysOf(type)) this.asset(type, key);
    const asset = this.assetsByValue.get(value);
    return asset?.type === type ? asset : undefined;
  }

  /** Undefined if the build has no such asset, or the asset no such object. */
  find(type: string, key: string, path: Path): Data | undefined {
    const asset = unlessUnknownType(() => this.content.find(type, key));
    const value = valueAt(asset, path);
    if (path.length === 0) return asset === undefined ? undefined : this.asset(type, key);
    return isMembers(value) ? new Data(type, this.asset(type, key).key, path, value) : undefined;
  }

  /** `targets` are the types of which the field holds keys, joined by colons. */
  field(owner: Data, name: string, type: Type, targets: string): Value {
    const known = type === ANY ? undefined : owner.fields.get(name);
    if (known !== undefined) return known;
    const written = childOf(owner.value, name);
    const info = innerType(this.typeOf(owner), owner.value, name);
    const value = shared(
      this.convert(written, type, info, targets ? targets.split(":") : [], owner, [...owner.path, name]),
    );
    if (type !== ANY && written !== undefined) owner.fields.set(name, value);
    return value;
  }

  private typeOf({ type, key, path }: Data): TypeInfo | undefined {
    const asset = this.content.get(type, key);
    return path.reduce(
      (info: TypeInfo | undefined, step, i) => innerType(info, valueAt(asset, path.slice(0, i)), step),
      this.content.types[type],
    );
  }

  /** `info` tells what `type` and `named` do not, where the way to the value was known only as it ran. */
  private convert(
    value: unknown,
    type: Type,
    info: TypeInfo | undefined,
    named: readonly string[],
    owner: Data,
    path: Path,
  ): Value {
    const referred =
      variantOf(info, value)?.annotations["x-ref"] ?? info?.annotations["x-ref"] ?? this.typesInBranch(info, value);
    const targets = (named.length > 0 ? named : [referred].flat()) as readonly string[];
    if (value === undefined || value === null)
      return unsetOf(type !== ANY ? type : targets.length > 0 ? "Entity" : (PLAIN[info?.kind ?? "any"] ?? ANY));
    if (isMembers(value)) return new Data(owner.type, owner.key, path, value);
    if (typeof value === "object") {
      const item = itemOf(type) ?? ANY;
      return new List(
        Array.from(value as unknown[], (each, i) =>
          this.convert(each, item, innerType(info, value, i), named, owner, [...path, i]),
        ),
      );
    }
    if (targets.length > 0 && (type === ANY || type.startsWith("@"))) {
      const key = String(value);
      const target = targets.find((each) => this.content.find(each, key) !== undefined) ?? (targets[0] as string);
      return target === SCRIPT_TYPE && this.scripts.has(key) ? key : this.asset(target, key);
    }
    if (typeof value === "bigint" && !Number.isSafeInteger(Number(value)))
      throw new Fault(`${value} has too many digits for a Number`);
    return asType(typeof value === "bigint" ? Number(value) : (value as Value), type, `the field "${path.at(-1)}"`);
  }

  /** Where `x-ref` holds in only some branches: the types of which the value is a key, if it is one. */
  private typesInBranch(info: TypeInfo | undefined, value: unknown): readonly string[] {
    const inBranch = (variantOf(info, value) ?? info)?.annotations[BRANCH_REFERENCE] as BranchReference | undefined;
    if (!inBranch || inBranch.except.includes(String(value))) return [];
    if (value === undefined || value === null) return inBranch.types;
    return inBranch.types.filter(
      (type) => unlessUnknownType(() => this.content.find(type, String(value))) !== undefined,
    );
  }

  private keysOf(type: string): string[] {
    return unlessUnknownType(() => this.content.keys(type)) ?? [];
  }
}

function unlessUnknownType<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch (cause) {
    if (cause instanceof ContentError && cause.code === "unknown-type") return undefined;
    throw cause;
  }
}
