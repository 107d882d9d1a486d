// Keeps the entities of a world by id, and spawns and destroys them.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class Population
    {
        private readonly Machine machine;

        /// <summary>The entities that the game or a save referred to by id before they were spawned.</summary>
        private readonly Dictionary<string, Entity> reserved = new Dictionary<string, Entity>();

        /// <summary>The entities of the broadcasts that are in progress, the innermost last.</summary>
        private readonly List<Entity> rolls = new List<Entity>();

        public Population(Machine machine) => this.machine = machine;

        /// <summary>The entities that exist and the quests that have started, in the order of spawning.</summary>
        public OrderedMap<Entity> ById { get; } = new OrderedMap<Entity>();

        /// <summary>The rank of the next entity to be spawned, which is also the number in its default id.</summary>
        public long SpawnCount { get; set; }

        /// <summary>Returns a top-level variable that the game asks for by name.</summary>
        public static Variable VariableOf(Script script, string name) =>
            script.Top.FindVariable(name)
            ?? throw new ArgumentException(
                $"{script.Key} has no top-level variable {JsonWriter.Quote(name)}"
                + Names.Suggest(name, script.Top.Variables.Select(variable => variable.Name)));

        /// <summary>Returns the entities that exist, without the quests.</summary>
        public Entity[] Entities() => ById.Values.Where(entity => !entity.IsQuest).ToArray();

        /// <summary>Returns the entity with an id, or an object that is null to scripts until one is spawned.</summary>
        public Entity GetOrReserve(string id) =>
            ById.Find(id) ?? reserved.GetValueOrDefault(id) ?? (reserved[id] = new Entity(machine, id));

        public bool IsReserved(Entity entity) => reserved.GetValueOrDefault(entity.Id) == entity;

        public Roll TakeRoll() => new Roll(rolls, ById.Values);

        public Entity Spawn(string key, string? id, object? data, in ScriptArguments variables)
        {
            Script script = machine.Library.ScriptToSpawn(key);
            if (id != null && (ById.Contains(id) || machine.Library.Quests.Contains(id)))
            {
                throw new ArgumentException($"there is an entity called {JsonWriter.Quote(id)} already");
            }

            // The variables are converted first, so that a mistake in them is thrown before the entity is in the world.
            var given = new List<(Variable Variable, Boxed Value)>(variables.Count);
            for (int i = 0; i < variables.Count; i++)
            {
                (string name, ScriptValue value) = variables.At(i);
                Variable variable = VariableOf(script, name);
                if (!value.IsNone) given.Add((variable, machine.Marshaller.FromGame(value, variable.Type, name)));
            }

            Entity entity = Register(id ?? FreeId(script.Key), script, SpawnCount++);
            entity.Data = data;
            try
            {
                machine.Options.OnSpawn?.Invoke(entity);
            }
            catch
            {
                Destroy(entity);
                throw;
            }

            machine.States.Initialise(entity);
            foreach ((Variable variable, Boxed value) in given)
            {
                entity.Variables[variable] = machine.Memory.NoteStore(value);
                entity.MarkSupplied(variable.Name);
                if (entity.Uninitialised.Count > 0)
                {
                    entity.Uninitialised = entity.Uninitialised.FindAll(each => each != variable);
                }
            }

            return entity;
        }

        /// <summary>Puts an entity into the world with every variable unset. A reload resets the old object.</summary>
        public Entity Register(string id, Script script, long rank)
        {
            Entity entity = GetOrReserve(id);
            reserved.Remove(id);
            ById.Set(id, entity);
            (entity.Rank, entity.Exists, entity.IsRunning, entity.Error) = (rank, true, true, null);
            entity.Program = script;
            entity.Variables = machine.States.Arena.Allocate(script.Top, script.Top.Layout.NumberCount);
            entity.Uninitialised = script.Top.Variables;
            (entity.Scope, entity.PendingState) = (null, script.States.FirstOrDefault());
            if (entity.PendingState != null) machine.Scheduler.RunQueue.Wake(entity);
            return entity;
        }

        public void Destroy(Entity entity)
        {
            if (entity.Exists && entity.IsQuest)
            {
                throw new FaultException("a quest cannot be destroyed; it ends with Finish()");
            }

            Remove(entity);
        }

        /// <summary>Takes an entity or a quest out of the world, ends its handlers, and closes its pairs.</summary>
        public void Remove(Entity entity)
        {
            if (entity.OpenPairs != null)
            {
                // The closers are called while the entity still exists, since it may be among their arguments.
                entity.IsRunning = false;
                machine.Scheduler.Cancel(entity);
                machine.Pairs.CloseAll(entity);
            }

            if (!entity.Exists) return;
            (entity.Exists, entity.IsRunning) = (false, false);
            ById.Remove(entity.Id);
            machine.Scheduler.Cancel(entity);
            if (!entity.IsQuest) machine.Options.OnDestroy?.Invoke(entity);
        }

        private string FreeId(string key)
        {
            while (ById.Contains($"{key}#{SpawnCount}")) SpawnCount++;
            return $"{key}#{SpawnCount}";
        }

        /// <summary>The entities and quests at one moment, for a broadcast. Taking it allocates nothing.</summary>
        public readonly struct Roll : IDisposable
        {
            private readonly List<Entity> storage;
            private readonly int start;

            public Roll(List<Entity> storage, LinkedList<Entity> entities)
            {
                (this.storage, start, Count) = (storage, storage.Count, entities.Count);
                foreach (Entity entity in entities) storage.Add(entity);
            }

            public int Count { get; }

            public Entity this[int index] => storage[start + index];

            public void Dispose() => storage.RemoveRange(start, Count);
        }
    }
}
