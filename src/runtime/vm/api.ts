// What a game sees of running scripts.

/** A loaded build, whatever its types. */
export interface AnyContent {
  keys(type: never): string[];
}

export interface Vec2 {
  x: number;
  y: number;
}

export interface Vec3 extends Vec2 {
  z: number;
}

/** Each event's arguments, by its name. */
export type AnyEvents = Record<string, Record<string, unknown>>;

/** A running script. `Data` is the game's own object. */
export interface Entity<Data = unknown, Events = AnyEvents> {
  readonly id: string;
  /** Its script's key. */
  readonly script: string;
  data: Data;
  readonly state: string | undefined;
  /** False once it is destroyed. */
  readonly exists: boolean;
  /** What stopped it, until a reload revives it. */
  readonly error: ScriptError | undefined;
  /** Calls the function of that name, if its state or its top level has one, and gives its result. */
  send<Name extends keyof Events & string>(event: Name, args?: Events[Name]): unknown;
  /** A top-level variable. */
  get(variable: string): unknown;
  set(variable: string, value: unknown): void;
  destroy(): void;
}

/** A quest, at whatever point it is. It stays good through reloads. */
export interface Quest<Events = AnyEvents> {
  readonly name: string;
  /** The folder in its script's key. */
  readonly sector: string;
  /** Its `///` comment. */
  readonly description: string;
  readonly status: "waiting" | "active" | "finished" | "off";
  readonly state: string | undefined;
  /** The `///` comment of that state. */
  readonly step: string | undefined;
  /** What stopped it or its `When`, until a reload revives it. */
  readonly error: ScriptError | undefined;
  /** It does nothing unless the quest is active. */
  send<Name extends keyof Events & string>(event: Name, args?: Events[Name]): unknown;
  /** A top-level variable. Undefined until the quest has started. */
  get(variable: string): unknown;
}

/** What a `Waits` native is given, to end the wait with. */
export interface Task<Result = void> {
  /** It does nothing if the wait is over. */
  finish(value: Result): void;
  /** Call it with a function, or assign one. That runs if the handler ends before the task does. */
  get onCancel(): (listener: () => void) => void;
  set onCancel(listener: () => void);
}

/** A native property. */
export interface Property<Self, Value, Given = Value> {
  get(self: Self): Given;
  set?(self: Self, value: Value): void;
}

export interface Limits {
  /** For an entity in one update, or in one call from the game. A step is about one pass of a loop, or one call. */
  readonly steps: number;
  readonly callDepth: number;
  /** Changes of state, each made by the `OnEnter` of the one before. */
  readonly stateChanges: number;
  readonly textLength: number;
  /** With the items of inner lists. */
  readonly listLength: number;
  /** The suspended ones of an entity. */
  readonly handlers: number;
  /** Past this many in the world, scripts cannot spawn. */
  readonly entities: number;
}

export interface WorldOptions<Data = unknown, Events = AnyEvents> {
  /** The natives: `ScriptHost` in content.ts. */
  readonly host?: object;
  readonly seed?: number;
  /** What `save` gave. */
  readonly saved?: SavedWorld;
  readonly limits?: Partial<Limits>;
  /** Default: `console.log`. */
  print?(text: string): void;
  /** Default: `console.error`. */
  onError?(error: ScriptError): void;
  /** For every entity that is spawned or restored, before its script runs: the place to give it `data`. */
  onSpawn?(entity: Entity<Data, Events>): void;
  onDestroy?(entity: Entity<Data, Events>): void;
}

export interface SpawnOptions<Data = unknown> {
  /** Default: the script's key and a number. */
  readonly id?: string;
  readonly data?: Data;
  /** Values for top-level variables. An entity may be given by its id, even before it is spawned. */
  readonly variables?: object;
}

export interface World<Data = unknown, Events = AnyEvents> {
  spawn(script: string, options?: SpawnOptions<Data>): Entity<Data, Events>;
  update(seconds: number): void;
  entity(id: string): Entity<Data, Events> | undefined;
  /** In the order of spawning. */
  entities(): Entity<Data, Events>[];
  /** Throws a `ContentError` that names the nearest, if there is no such quest. */
  quest(name: string): Quest<Events>;
  /** In the order of their names. */
  quests(): Quest<Events>[];
  /** Sends an event to every entity, and every active quest. */
  broadcast<Name extends keyof Events & string>(event: Name, args?: Events[Name]): void;
  save(): SavedWorld;
  /** Goes on with other scripts and content, revives stopped entities, and returns `lost`. */
  reload(content: AnyContent): readonly Loss[];
  /** What the last restore or reload could not keep. */
  readonly lost: readonly Loss[];
}

/** Plain data, fit for JSON. Its members are not for games to read or change. */
export interface SavedWorld {
  readonly format: number;
}

export interface Loss {
  /** Its id. */
  readonly entity: string;
  readonly kind: "script" | "state" | "variable" | "handler";
  readonly name: string;
  readonly message: string;
}

/** What stopped an entity. `stack` lists the script's calls, and `cause` is what a native threw. */
export interface ScriptError extends Error {
  /** Its id. */
  readonly entity: string;
  /** Relative to bake.json. */
  readonly file: string;
  readonly line: number;
}
