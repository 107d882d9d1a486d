// A World runs a build's scripts. It is the game's side of a Machine.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>A set of entities and quests that are updated together. Use it from one thread at a time.</summary>
    public sealed partial class World
    {
        /// <summary>
        /// Makes a world that runs the content's scripts, and restores it if the options have a save.
        /// </summary>
        /// <exception cref="ContentException">The bytecode or the save is damaged, or of a newer format.</exception>
        /// <exception cref="ArgumentException">Natives that scripts declare are missing. It names them all.</exception>
        public World(Content content, WorldOptions? options = null)
            : this(Library.Of(content), options ?? new WorldOptions())
        {
        }

        internal World(Library library, WorldOptions options)
        {
            Machine = new Machine(library, options.Copy());
            Machine.Natives.Check(library);
            Machine.ErrorRaised += error => Content.OnScriptError?.Invoke(error);
            if (options.Saved != null)
            {
                using Machine.GameCall call = Machine.EnterFromGame();
                Lost = new WorldRestorer(Machine, isReload: false).Restore(Snapshot.Unseal(options.Saved));
            }

            ReplaceListedWorlds();
        }

        /// <summary>The things that the last restore or reload could not keep.</summary>
        public IReadOnlyList<Loss> Lost { get; private set; } = Array.Empty<Loss>();

        internal Machine Machine { get; }

        /// <summary>Makes an entity, runs its initialisers, and then sets the given top-level variables.</summary>
        /// <param name="script">The script's key.</param>
        /// <param name="id">The entity's id. The default is the script's key and a number.</param>
        /// <param name="data">The game's own object for the entity.</param>
        /// <param name="variables">Their values. An entity may be given by its id, even before it is spawned.</param>
        public Entity Spawn(
            string script, string? id = null, object? data = null, in ScriptArguments variables = default)
        {
            FollowContent();
            using Machine.GameCall call = Machine.EnterFromGame();
            return Machine.Population.Spawn(script, id, data, variables);
        }

        /// <summary>
        /// Moves the world's time on, starts the quests that are due, and gives each entity its turn.
        /// </summary>
        public void Update(double seconds)
        {
            if (!(double.IsFinite(seconds) && seconds >= 0))
            {
                throw new ArgumentOutOfRangeException(
                    nameof(seconds), $"an update cannot take {NumberText.Format(seconds)} seconds");
            }

            FollowContent();
            using Machine.GameCall call = EnterWhenIdle(nameof(Update));

            // Scripts must not see a time of -0.
            Machine.Scheduler.Update(Math.Abs(seconds));
        }

        /// <summary>Returns the entity with an id, or null.</summary>
        public Entity? FindEntity(string id) =>
            Machine.Population.ById.Find(id) is { IsQuest: false } entity ? entity : null;

        /// <summary>Returns a new list of the entities, in the order in which they were spawned.</summary>
        public IReadOnlyList<Entity> GetEntities() => Machine.Population.Entities();

        /// <summary>Returns a quest, whether or not it has started.</summary>
        /// <exception cref="ContentException">There is none. The message lists the nearest names.</exception>
        public Quest GetQuest(string name) => new Quest(Machine, Machine.Library.QuestNamed(name));

        /// <summary>Returns a new list of the quests, in the order of their names.</summary>
        public IReadOnlyList<Quest> GetQuests() =>
            Machine.Library.Quests.Values.Select(each => new Quest(Machine, each)).ToArray();

        /// <summary>Sends an event to every entity, and every active quest.</summary>
        public void Broadcast(string name, in ScriptArguments arguments = default)
        {
            // A native's broadcast is paid for by the entity that called the native.
            bool isNested = Machine.IsBusy;
            using Machine.GameCall call = Machine.EnterFromGame();
            using Population.Roll roll = Machine.Population.TakeRoll();
            for (int i = 0; i < roll.Count; i++)
            {
                if (!isNested) Machine.Meter.StartBudget();
                Machine.Calls.SendFromGame(roll[i], name, arguments);
            }
        }

        /// <summary>
        /// Returns the world as JSON, for <see cref="WorldOptions.Saved"/> or the JavaScript runtime.
        /// </summary>
        public string Save()
        {
            using Machine.GameCall call = EnterWhenIdle(nameof(Save));
            return Snapshot.Seal(Snapshot.Of(Machine));
        }

        /// <summary>
        /// Switches to other scripts and content, revives stopped entities, and returns what is lost.
        /// </summary>
        public IReadOnlyList<Loss> Reload(Content content)
        {
            Reload(Library.Of(content, Machine.Library), followsInitialValues: false);
            return Lost;
        }

        /// <summary>
        /// Reloads, and returns a warning for each loss. A live link lets initial values be followed.
        /// </summary>
        internal IReadOnlyList<string> Reload(Library library, bool followsInitialValues)
        {
            using Machine.GameCall call = EnterWhenIdle(nameof(Reload));
            Machine.Natives.Check(library);
            InitialValues? initialValues = followsInitialValues ? new InitialValues(Machine) : null;
            JsonValue snapshot = Snapshot.Of(Machine);
            FollowUndoneRenames(snapshot, library);
            SavedValues.ReadContent(snapshot, library.Assets);
            Machine.Library = library;
            Lost = new WorldRestorer(Machine, isReload: true, initialValues).Restore(snapshot);
            return Lost.Select(loss => loss.Message)
                .Concat(initialValues?.Warnings ?? Enumerable.Empty<string>())
                .ToArray();
        }

        /// <summary>Undoing a rename removes its redirect, so only the old build knows that two keys are one.</summary>
        private void FollowUndoneRenames(JsonValue snapshot, Library next)
        {
            foreach (JsonValue entity in snapshot["entities"].Items)
            {
                string key = entity["script"].AsString();
                if (next.Find(key) != null) continue;
                IEnumerable<string> formerKeys =
                    Machine.Library.Assets.Build.Manifest.FormerKeys(ScriptReader.AssetType, key);
                entity["script"] = formerKeys.FirstOrDefault(former => next.Find(former) != null) ?? key;
            }
        }

        private Machine.GameCall EnterWhenIdle(string method) => Machine.IsBusy
            ? throw new InvalidOperationException($"{method} cannot be called while scripts are running")
            : Machine.EnterFromGame();
    }
}
