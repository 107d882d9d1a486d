// A `Library` is one build as scripts see it: the verified scripts, and the assets converted to script values. A world
// gets a new library at each reload.

import { type Bytecode, SCRIPT_TYPE } from "../format/bytecode/bytecode.js";
import { ANY, itemTypeOf, listOf, type Type } from "../format/bytecode/types.js";
import { isMembers } from "../format/data/members.js";
import { suggest } from "../format/data/nearest.js";
import { childOf, type Path, valueAt } from "../format/data/paths.js";
import { compareUtf8 } from "../format/data/utf8.js";
import { ContentError } from "../format/errors.js";
import { BRANCH_REFERENCE, type BranchReference } from "../format/model.js";
import { type BuildRef, buildRefOf } from "../loader/build-ref.js";
import type { Content } from "../loader/content.js";
import { innerType, variantOf } from "../loader/evolution/convert.js";
import type { TypeInfo } from "../loader/evolution/type-info.js";
import type { LoadedLanguage } from "../loader/language.js";
import type { LoadedBuild } from "../loader/loaded-build.js";
import { Script } from "./program.js";
import { asType, ContentObject, Fault, List, markShared, unsetValueOf, type Value } from "./values.js";
import { type WorldRegistry, worldRegistryOf } from "./world-registry.js";

/** An unchanged script is the same object after a live reload, so this cache saves verifying it again. */
const verified = new WeakMap<Bytecode, Script>();

/** The script type for each kind of schema type, which decides what an absent field reads as. */
const SCRIPT_TYPE_OF_KIND: Readonly<Record<string, Type>> = {
  number: "Number",
  boolean: "Bool",
  string: "String",
  enum: "String",
  list: listOf(ANY),
  tuple: listOf(ANY),
};

export class Library {
  readonly scripts = new Map<string, Script>();
  /** The quests by their keys, `quest:Name`, in the order of their names. */
  readonly quests: ReadonlyMap<string, Script>;
  /** The type of each native property that any script declares. */
  readonly properties = new Map<string, Type>();
  /** The worlds that run on this library's content. */
  readonly registry: WorldRegistry;
  private readonly buildRef: BuildRef;
  /** The build that was current when this library was made. */
  private readonly build: LoadedBuild;
  private readonly assets = new Map<string, ContentObject>();
  private readonly assetsByValue = new Map<unknown, ContentObject>();

  /** Throws a `ContentError` if a script is damaged. */
  constructor(readonly content: Content) {
    this.buildRef = buildRefOf(content);
    this.build = this.buildRef.current;
    this.registry = worldRegistryOf(this.buildRef);
    for (const key of this.keysOf(SCRIPT_TYPE)) {
      const stored = this.baked.get(SCRIPT_TYPE, key) as Bytecode;
      const script = verified.get(stored) ?? new Script(key, stored);
      verified.set(stored, script);
      this.scripts.set(key, script);
      for (const { name, type, isProperty } of stored.natives) if (isProperty) this.properties.set(name, type);
    }
    const quests = [...this.scripts.values()].flatMap((script) => script.quests);
    this.quests = new Map(quests.sort((a, b) => compareUtf8(a.key, b.key)).map((quest) => [quest.key, quest]));
  }

  /** Whether a live link has given the content another build since this library was made. */
  get isOutdated(): boolean {
    return this.build !== this.buildRef.current;
  }

  /** The assets under the build's own names, which its scripts use even if the game was compiled with older ones. */
  private get baked(): LoadedBuild {
    return this.build.asBaked ?? this.build;
  }

  get language(): LoadedLanguage {
    return this.build.language;
  }

  /** The tag of the current language, or undefined for the source language. */
  private get tag(): string | undefined {
    return this.language.translated?.tag;
  }

  /** Returns the script or the quest that has this key. */
  findScript(key: string): Script | undefined {
    return this.scripts.get(this.baked.currentKey(SCRIPT_TYPE, key)) ?? this.quests.get(key);
  }

  /** Returns the keys that a script had before it was renamed. */
  formerKeysOf(key: string): string[] {
    const redirects = this.baked.manifest.redirects?.[SCRIPT_TYPE] ?? {};
    return Object.keys(redirects).filter((former) => redirects[former] === key);
  }

  /** Returns a script that can be spawned, which a quest cannot. Throws a `ContentError` if there is none. */
  script(key: string): Script {
    const script = this.findScript(key);
    if (script && !script.quest) return script;
    const hint = suggest(String(key), [...this.scripts.keys()]);
    throw new ContentError("unknown-key", `no script is called ${JSON.stringify(key)}${hint}`);
  }

  /** Returns an asset as a script value, the same object each time. Throws a `ContentError` if there is none. */
  asset(type: string, key: string): ContentObject {
    const address = `${type}:${key}`;
    let asset = this.assets.get(address);
    if (!asset) {
      asset = new ContentObject(type, this.baked.currentKey(type, key), [], this.baked.get(type, key), this.tag);
      this.assets.set(address, asset);
      this.assetsByValue.set(this.valueForGame(asset), asset);
    }
    return asset;
  }

  /** Returns the plain value to give to the game. A whole asset is the very object that `content.get` returns. */
  valueForGame(object: ContentObject): unknown {
    return object.path.length > 0 ? this.inCurrentLanguage(object).value : this.content.get(object.type, object.key);
  }

  /** Returns the asset for an object that the game got from `content.get`. It is the reverse of `valueForGame`. */
  assetWithValue(type: string, value: unknown): ContentObject | undefined {
    const keptKey = this.build.translatedAssets.get(type)?.keyOf(value);
    if (keptKey !== undefined) return this.asset(type, keptKey);
    if (!this.assetsByValue.has(value))
      for (const key of this.keysOf(type)) this.assetsByValue.set(this.content.get(type, key), this.asset(type, key));
    const asset = this.assetsByValue.get(value);
    return asset?.type === type ? asset : undefined;
  }

  /** Returns an asset, or the object at `path` inside it. Returns undefined if the build has neither. */
  find(type: string, key: string, path: Path): ContentObject | undefined {
    const asset = unlessUnknownType(() => this.baked.find(type, key));
    const value = valueAt(asset, path);
    if (path.length === 0) return asset === undefined ? undefined : this.asset(type, key);
    return isMembers(value) ? new ContentObject(type, this.asset(type, key).key, path, value, this.tag) : undefined;
  }

  /** Reads a field as a script value. `targets` names the asset types that the field refers to, joined by colons. */
  field(owner: ContentObject, name: string, type: Type, targets: string): Value {
    this.inCurrentLanguage(owner);
    const cached = type === ANY ? undefined : owner.fields.get(name);
    if (cached !== undefined) return cached;
    const written = childOf(owner.value, name);
    const info = innerType(this.typeOf(owner), owner.value, name);
    const value = markShared(
      this.convert(written, type, info, targets ? targets.split(":") : [], owner, [...owner.path, name]),
    );
    if (type !== ANY && written !== undefined) owner.fields.set(name, value);
    return value;
  }

  /** Brings an object up to date that a script has held since before the game changed its language. */
  private inCurrentLanguage(object: ContentObject): ContentObject {
    if (object.language === this.tag) return object;
    // The asset's package may have been unloaded, and the script then goes on with what it has.
    const asset = this.baked.find(object.type, object.key);
    if (asset === undefined) return object;
    object.value = valueAt(asset, object.path);
    object.language = this.tag;
    object.fields.clear();
    return object;
  }

  private typeOf({ type, key, path }: ContentObject): TypeInfo | undefined {
    const asset = this.baked.get(type, key);
    return path.reduce(
      (info: TypeInfo | undefined, step, i) => innerType(info, valueAt(asset, path.slice(0, i)), step),
      this.baked.types[type],
    );
  }

  /**
   * Converts plain data to a script value. `type` and `declaredTargets` come from the compiler. Where it could not know
   * which field would be read, `info` supplies the same facts from the schema.
   */
  private convert(
    value: unknown,
    type: Type,
    info: TypeInfo | undefined,
    declaredTargets: readonly string[],
    owner: ContentObject,
    path: Path,
  ): Value {
    const referred =
      variantOf(info, value)?.annotations["x-ref"] ?? info?.annotations["x-ref"] ?? this.typesInBranch(info, value);
    const targets = (declaredTargets.length > 0 ? declaredTargets : [referred].flat()) as readonly string[];
    if (value === undefined || value === null)
      return unsetValueOf(
        type !== ANY ? type : targets.length > 0 ? "Entity" : (SCRIPT_TYPE_OF_KIND[info?.kind ?? "any"] ?? ANY),
      );
    if (isMembers(value)) return new ContentObject(owner.type, owner.key, path, value, owner.language);
    if (typeof value === "object") {
      const item = itemTypeOf(type) ?? ANY;
      return new List(
        Array.from(value as unknown[], (each, i) =>
          this.convert(each, item, innerType(info, value, i), declaredTargets, owner, [...path, i]),
        ),
      );
    }
    if (targets.length > 0 && (type === ANY || type.startsWith("@"))) {
      const key = String(value);
      const target = targets.find((each) => unlessUnknownType(() => this.baked.find(each, key)) !== undefined);
      // The key may be that of an external asset, or one that `severity` let pass. It then reads as an absent field.
      if (target === undefined) return null;
      return target === SCRIPT_TYPE && this.scripts.has(key) ? key : this.asset(target, key);
    }
    if (typeof value === "bigint" && !Number.isSafeInteger(Number(value)))
      throw new Fault(`${value} has too many digits for a Number`);
    return asType(typeof value === "bigint" ? Number(value) : (value as Value), type, `the field "${path.at(-1)}"`);
  }

  /**
   * Returns the asset types that have this value as a key, for a field with `x-ref` in only some of its schema's
   * branches.
   */
  private typesInBranch(info: TypeInfo | undefined, value: unknown): readonly string[] {
    const inBranch = (variantOf(info, value) ?? info)?.annotations[BRANCH_REFERENCE] as BranchReference | undefined;
    if (!inBranch || inBranch.except.includes(String(value))) return [];
    if (value === undefined || value === null) return inBranch.types;
    return inBranch.types.filter((type) => unlessUnknownType(() => this.baked.find(type, String(value))) !== undefined);
  }

  private keysOf(type: string): string[] {
    return unlessUnknownType(() => this.baked.keys(type)) ?? [];
  }
}

function unlessUnknownType<T>(lookUp: () => T): T | undefined {
  try {
    return lookUp();
  } catch (cause) {
    if (cause instanceof ContentError && cause.code === "unknown-type") return undefined;
    throw cause;
  }
}
