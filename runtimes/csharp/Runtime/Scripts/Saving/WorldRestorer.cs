// Rebuilds a world from a snapshot, under scripts that may have changed since it was taken. A reload does the same,
// into the entity objects that already exist. docs/specification/worlds.md says what is kept and what is lost.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class WorldRestorer
    {
        private readonly Machine machine;

        /// <summary>With initial values, as in a live link's reload, variables follow those that changed.</summary>
        public WorldRestorer(Machine machine, bool isReload, InitialValues? initialValues = null)
        {
            (this.machine, IsReload, InitialValues) = (machine, isReload, initialValues);
            Values = new SavedValues(machine);
        }

        public bool IsReload { get; }

        public InitialValues? InitialValues { get; }

        public SavedValues Values { get; }

        public List<Loss> Lost { get; } = new List<Loss>();

        /// <summary>The work that runs script or game code, and so must wait until every entity is restored.</summary>
        public LinkedList<Action> Deferred { get; } = new LinkedList<Action>();

        /// <summary>Restores the world, and returns what could not be kept.</summary>
        public IReadOnlyList<Loss> Restore(JsonValue snapshot)
        {
            try
            {
                RestoreWorld(snapshot);
            }
            catch (Exception cause) when (cause is not ContentException)
            {
                throw Snapshot.Damaged("the saved world is damaged", cause);
            }

            if (!IsReload && machine.Options.OnSpawn != null)
            {
                Array.ForEach(machine.Population.Entities(), machine.Options.OnSpawn);
            }

            foreach (Action work in Deferred)
            {
                machine.Meter.StartBudget();
                work();
            }

            return Lost;
        }

        private static IEnumerable<JsonValue> ItemsIfAny(JsonValue list) =>
            list.IsAbsent ? Enumerable.Empty<JsonValue>() : list.Items;

        private static long CountIn(JsonValue saved) =>
            saved.AsDouble() is >= 0 and <= NumberText.MaxSafeInteger
                ? saved.AsInt64()
                : throw new FormatException("a bad count");

        private void RestoreWorld(JsonValue snapshot)
        {
            machine.Scheduler.Time = snapshot["time"].AsDouble();
            machine.Scheduler.DeltaTime = snapshot["deltaTime"].AsDouble();
            machine.Random.Restore(snapshot["random"].Items.Select(word => checked((uint)word.AsInt64())).ToArray());
            machine.Population.SpawnCount = CountIn(snapshot["spawned"]);
            machine.Meter.RunawaySteps = ItemsIfAny(IsReload ? JsonValue.Absent : snapshot["runawaySteps"])
                .Select(each => new KeyValuePair<string, long>(each[0].AsString(), CountIn(each[1])))
                .ToArray();
            machine.Memory.ForgetEstimate();
            machine.Quests.Reset();
            IReadOnlyList<JsonValue> entities = snapshot["entities"].Items;
            Values.GoneIds.UnionWith(
                entities.Where(each => ScriptOf(each) is null).Select(each => each["id"].AsString()));
            foreach (JsonValue saved in entities)
            {
                if (ScriptOf(saved) is not Script script) DropEntity(saved);
                else EntityFor(saved).Restore(script, CountIn(saved["rank"]));
            }
        }

        private Script? ScriptOf(JsonValue entity) => machine.Library.Find(entity["script"].AsString());

        private EntityRestorer EntityFor(JsonValue saved) =>
            new EntityRestorer(this, machine.Population.GetOrReserve(saved["id"].AsString()), saved);

        private void DropEntity(JsonValue saved)
        {
            (string id, string script) = (saved["id"].AsString(), saved["script"].AsString());
            string message = $"the script {script} is gone, and the entity with it";
            if (saved["isFinished"].IsTrue) machine.Quests.FinishedButUnloaded.Set(id, saved);
            else Lost.Add(new Loss(id, LossKind.Script, script, message));
            if (machine.Population.ById.Find(id) is Entity old)
            {
                Deferred.AddFirst(() => machine.Population.Remove(old));
            }
            else if (!saved["openPairs"].IsAbsent)
            {
                // The closers get an entity that does not exist.
                var gone = new Entity(machine, id) { Program = new Script(script, "", 0, null) };
                new EntityRestorer(this, gone, saved).RestorePairs(Array.Empty<Handler>());
                Deferred.AddFirst(() => machine.Pairs.CloseAll(gone));
            }
        }
    }
}
