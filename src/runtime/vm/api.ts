// These are the public types of `gamebake/script`: what a game sees of running scripts.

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

/** The arguments of each event, by the event's name. */
export type AnyEvents = Record<string, Record<string, unknown>>;

/** A running script. `Data` is the game's own object. */
export interface Entity<Data = unknown, Events = AnyEvents> {
  readonly id: string;
  /** The key of the entity's script. */
  readonly script: string;
  data: Data;
  readonly state: string | undefined;
  /** Whether the entity has not been destroyed. */
  readonly exists: boolean;
  /** The error that stopped the entity. A reload clears it and lets the entity run again. */
  readonly error: ScriptError | undefined;
  /**
   * Calls the function of that name, if the entity's state or its script's top level has one, and returns the result.
   */
  send<Name extends keyof Events & string>(event: Name, args?: Events[Name]): unknown;
  /** Returns the value of a top-level variable. */
  get(variable: string): unknown;
  set(variable: string, value: unknown): void;
  destroy(): void;
}

/** A quest, whether or not it has started. The object stays valid across reloads. */
export interface Quest<Events = AnyEvents> {
  readonly name: string;
  /** The folder in the key of the script that declares the quest. */
  readonly sector: string;
  /** The quest's `///` comment. */
  readonly description: string;
  readonly status: "waiting" | "active" | "finished" | "off";
  readonly state: string | undefined;
  /** The `///` comment of the quest's current state. */
  readonly step: string | undefined;
  /** The error that stopped the quest or its `When`. A reload clears it. */
  readonly error: ScriptError | undefined;
  /** Sends an event as `Entity.send` does, but does nothing unless the quest is active. */
  send<Name extends keyof Events & string>(event: Name, args?: Events[Name]): unknown;
  /** Returns the value of a top-level variable, or undefined if the quest has not started. */
  get(variable: string): unknown;
}

/** The object that a `Waits` native is given, with which it ends the script's wait. */
export interface Task<Result = void> {
  /** Ends the wait with a result. The call does nothing if the wait is already over. */
  finish(value: Result): void;
  /**
   * Registers a listener that runs if the handler ends before the task does. Either call `onCancel` or assign to it.
   */
  get onCancel(): (listener: () => void) => void;
  set onCancel(listener: () => void);
}

/** The game's implementation of a native property. */
export interface Property<Self, Value, Given = Value> {
  get(self: Self): Given;
  set?(self: Self, value: Value): void;
}

export interface Limits {
  /**
   * The most steps that an entity may take in one update, or in one call from the game. A step is about one pass of a
   * loop, or one call.
   */
  readonly steps: number;
  readonly callDepth: number;
  /** The longest chain of state changes in which each is made by the `OnEnter` of the state before. */
  readonly stateChanges: number;
  readonly textLength: number;
  /** The most items in a list, counting the items of its inner lists. */
  readonly listLength: number;
  /** The most suspended handlers that one entity may have. */
  readonly handlers: number;
  /** The number of entities in the world beyond which scripts cannot spawn more. */
  readonly entities: number;
  /**
   * The most steps that all entities together may take in one update, or in one call from the game, beyond the first
   * 1,000 of each. The entities of one script may take half of them.
   */
  readonly worldSteps?: number;
  /** The most bytes that the world's texts, lists, waiting handlers and open pairs may hold together. */
  readonly worldMemory?: number;
}

export interface WorldOptions<Data = unknown, Events = AnyEvents> {
  /** The game's native functions and properties. The generated content.ts gives their type as `ScriptHost`. */
  readonly host?: object;
  readonly seed?: number;
  /** A result of `World.save`, to restore. */
  readonly saved?: SavedWorld;
  readonly limits?: Partial<Limits>;
  /** Receives what scripts print. The default is `console.log`. */
  print?(text: string): void;
  /**
   * Receives script errors. By default they go to `console.error`. If one line raises more than ten in one call from
   * the game, the rest come as one.
   */
  onError?(error: ScriptError): void;
  /** Called for every entity that is spawned or restored, before its script runs. Give the entity its `data` here. */
  onSpawn?(entity: Entity<Data, Events>): void;
  onDestroy?(entity: Entity<Data, Events>): void;
}

export interface SpawnOptions<Data = unknown> {
  /** The entity's id. The default is the script's key and a number. */
  readonly id?: string;
  readonly data?: Data;
  /** Values for top-level variables. An entity may be given by its id, even before it is spawned. */
  readonly variables?: object;
}

export interface World<Data = unknown, Events = AnyEvents> {
  spawn(script: string, options?: SpawnOptions<Data>): Entity<Data, Events>;
  update(seconds: number): void;
  entity(id: string): Entity<Data, Events> | undefined;
  /** Returns the entities in the order in which they were spawned. */
  entities(): Entity<Data, Events>[];
  /** Returns the quest. Throws a `ContentError` that lists the nearest names if there is none. */
  quest(name: string): Quest<Events>;
  /** Returns the quests in the order of their names. */
  quests(): Quest<Events>[];
  /** Sends an event to every entity, and every active quest. */
  broadcast<Name extends keyof Events & string>(event: Name, args?: Events[Name]): void;
  save(): SavedWorld;
  /** Switches the world to other scripts and content, lets stopped entities run again, and returns `lost`. */
  reload(content: AnyContent): readonly Loss[];
  /** The things that the last restore or reload could not keep. */
  readonly lost: readonly Loss[];
}

/** A saved world, as plain data that survives JSON. Games must not read or change its members. */
export interface SavedWorld {
  readonly format: number;
}

/** Something that a restore or a reload could not keep. */
export interface Loss {
  /** The id of the entity that lost it. */
  readonly entity: string;
  readonly kind: "script" | "state" | "variable" | "handler";
  readonly name: string;
  readonly message: string;
}

/** The error that stopped an entity. `stack` lists the script's calls, and `cause` is what a native threw. */
export interface ScriptError extends Error {
  /** The id of the stopped entity. */
  readonly entity: string;
  /** The script's file, relative to bake.json. */
  readonly file: string;
  readonly line: number;
}
