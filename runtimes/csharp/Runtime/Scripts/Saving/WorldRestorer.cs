// Rebuilds a world from a snapshot, under scripts that may have changed since it was taken. A reload does the same, into
// the entity objects that already exist. docs/worlds.md says what is kept and what is lost.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class WorldRestorer
    {
        private readonly Machine machine;
        private readonly bool isReload;
        private readonly InitialValues? initialValues;
        private readonly SavedValues values;
        private readonly List<Loss> lost = new List<Loss>();

        /// <summary>The work that runs script or game code, and so must wait until every entity is restored.</summary>
        private readonly LinkedList<Action> deferred = new LinkedList<Action>();

        /// <summary>With initial values, as in a live link's reload, variables follow those that have changed.</summary>
        public WorldRestorer(Machine machine, bool isReload, InitialValues? initialValues = null)
        {
            (this.machine, this.isReload, this.initialValues) = (machine, isReload, initialValues);
            values = new SavedValues(machine);
        }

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

            if (!isReload && machine.Options.OnSpawn != null) Array.ForEach(machine.Population.Entities(), machine.Options.OnSpawn);
            foreach (Action work in deferred)
            {
                machine.Meter.StartBudget();
                work();
            }

            return lost;
        }

        private static IEnumerable<JsonValue> ItemsIfAny(JsonValue list) => list.IsAbsent ? Enumerable.Empty<JsonValue>() : list.Items;

        private static long CountIn(JsonValue saved) =>
            saved.AsDouble() is >= 0 and <= NumberText.MaxSafeInteger ? saved.AsInt64() : throw new FormatException("a bad count");

        private static string FirstFunctionOf(JsonValue handler) => handler["frames"][0]["function"].AsString();

        /// <summary>A state's function is saved as <c>State.Function</c>.</summary>
        private static bool BeganInState(JsonValue handler) => FirstFunctionOf(handler).Contains('.');

        private void RestoreWorld(JsonValue snapshot)
        {
            machine.Scheduler.Time = snapshot["time"].AsDouble();
            machine.Scheduler.DeltaTime = snapshot["deltaTime"].AsDouble();
            machine.Random.Restore(snapshot["random"].Items.Select(word => checked((uint)word.AsInt64())).ToArray());
            machine.Population.SpawnCount = CountIn(snapshot["spawned"]);
            machine.Meter.RunawaySteps = ItemsIfAny(isReload ? JsonValue.Absent : snapshot["runawaySteps"])
                .Select(each => new KeyValuePair<string, long>(each[0].AsString(), CountIn(each[1])))
                .ToArray();
            machine.Memory.ForgetEstimate();
            machine.Quests.Reset();
            IReadOnlyList<JsonValue> entities = snapshot["entities"].Items;
            values.GoneIds.UnionWith(entities.Where(each => ScriptOf(each) is null).Select(each => each["id"].AsString()));
            foreach (JsonValue saved in entities)
            {
                if (ScriptOf(saved) is Script script) RestoreEntity(saved, script);
                else DropEntity(saved);
            }
        }

        private Script? ScriptOf(JsonValue entity) => machine.Library.Find(entity["script"].AsString());

        private void DropEntity(JsonValue saved)
        {
            (string id, string script) = (saved["id"].AsString(), saved["script"].AsString());
            if (saved["isFinished"].IsTrue) machine.Quests.FinishedButUnloaded.Set(id, saved);
            else lost.Add(new Loss(id, LossKind.Script, script, $"the script {script} is gone, and the entity with it"));
            if (machine.Population.ById.Find(id) is Entity old)
            {
                deferred.AddFirst(() => machine.Population.Remove(old));
            }
            else if (!saved["openPairs"].IsAbsent)
            {
                // The closers get an entity that does not exist.
                var gone = new Entity(machine, id) { Program = new Script(script, "", 0, null) };
                RestorePairs(gone, saved, Array.Empty<Handler>());
                deferred.AddFirst(() => machine.Pairs.CloseAll(gone));
            }
        }

        private void RestoreEntity(JsonValue saved, Script script)
        {
            // In a reload the entity still has its old handlers, in the saved order. The new ones take over their tasks.
            string id = saved["id"].AsString();
            List<NativeTask?> tasks = machine.Scheduler.EndKeepingTasks(machine.Population.GetOrReserve(id));
            Entity entity = machine.Population.Register(id, script, CountIn(saved["rank"]));
            entity.Uninitialised = RestoreVariables(entity, entity.Variables, saved["variables"]);
            if (initialValues != null) deferred.AddLast(() => initialValues.Follow(entity, entity.Variables));
            if (saved["isFinished"].IsTrue)
            {
                entity.MarkFinished();
                return;
            }

            deferred.AddLast(() => machine.States.Initialise(entity));
            JsonValue error = saved["error"];
            if (!isReload && error["checksum"].IsSameScalar(script.Checksum))
            {
                entity.IsRunning = false;
                entity.Error = new ScriptError(
                    id, error["file"].AsString(), error["line"].AsInt32(), error["message"].AsString(), error["stack"].AsString());
            }

            string? name = saved["state"].IsAbsent ? null : saved["state"].AsString();
            ScopeDefinition? state = script.FindState(name);
            if (state != null) entity.PendingState = state;
            else if (name != null) lost.Add(new Loss(id, LossKind.State, name, $"the state {name} is gone"));
            bool isRevived = !error.IsAbsent && entity.IsRunning;
            RestoreStateAndHandlers(entity, saved, tasks, state != null && saved["hasEntered"].IsTrue && !isRevived);
        }

        /// <summary>The state starts over if it may not be kept, or if a handler that began in a state is lost.</summary>
        private void RestoreStateAndHandlers(Entity entity, JsonValue saved, List<NativeTask?> tasks, bool mayKeepState)
        {
            Scope?[] scopes = saved["scopes"].Items
                .Select(each => entity.Program.FindState(each["state"].AsString()))
                .Select(state => state is null ? null : machine.States.Arena.Allocate(state, entity.Program.MaxStateNumbers))
                .ToArray();
            IReadOnlyList<JsonValue> savedHandlers = saved["handlers"].Items;
            Handler?[] restored = savedHandlers.Select(each => HandlerRestorer.Restore(entity, each, scopes, values)).ToArray();
            bool keepsState = mayKeepState && !savedHandlers.Where((each, i) => restored[i] is null && BeganInState(each)).Any();
            if (keepsState) (entity.Scope, entity.PendingState) = (scopes[0], null);
            for (int i = 0; i < restored.Length; i++)
            {
                NativeTask? task = tasks.ElementAtOrDefault(i);
                if (restored[i] is Handler handler && (keepsState || !BeganInState(savedHandlers[i]))) Keep(handler, task);
                else Lose(entity, savedHandlers[i], task, hasChanged: restored[i] is null);
            }

            if (!saved["openPairs"].IsAbsent)
            {
                RestorePairs(entity, saved, restored);
                if (entity.Handlers.Count < restored.Length || (saved["hasEntered"].IsTrue && !keepsState))
                {
                    deferred.AddLast(() => machine.Pairs.CloseAbandoned(entity));
                }
                else
                {
                    deferred.AddLast(() => machine.Pairs.CloseUnused(entity));
                }
            }

            if (initialValues != null && entity.Scope is Scope kept) deferred.AddLast(() => initialValues.Follow(entity, kept));
            var used = new HashSet<Scope?>(entity.Handlers.SelectMany(each => each.Frames).Select(frame => frame.Scope)) { entity.Scope };
            for (int i = 0; i < scopes.Length; i++)
            {
                if (scopes[i] is not Scope scope || !used.Contains(scope)) continue;
                List<Variable> added = RestoreVariables(entity, scope, saved["scopes"][i]["variables"]);
                if (added.Count > 0) deferred.AddLast(() => machine.States.RunInitialisers(entity, scope, added));
            }

            // A reload keeps the open tasks. A restore has none, so it calls their natives again.
            foreach (Handler handler in entity.Handlers.Where(each => each.Wait == WaitKind.Task && each.Task is null))
            {
                deferred.AddLast(() => HandlerRestorer.CallNativeAgain(machine, handler));
            }
        }

        private void Keep(Handler handler, NativeTask? task)
        {
            machine.Scheduler.Add(handler);
            handler.Task = task;
            if (task != null) task.Handler = handler;
        }

        private void Lose(Entity entity, JsonValue handler, NativeTask? task, bool hasChanged)
        {
            string name = FirstFunctionOf(handler), why = hasChanged ? "its code has changed: " : "";
            string outcome = BeganInState(handler) ? "the state starts over" : "it ends here";
            lost.Add(new Loss(entity.Id, LossKind.Handler, name, $"{name} was waiting, and {why}{outcome}"));
            if (task != null) deferred.AddLast(task.Cancel);
        }

        private void RestorePairs(Entity entity, JsonValue saved, Handler?[] handlers)
        {
            entity.OpenPairs = null;
            foreach (JsonValue pair in saved["openPairs"].Items) machine.Pairs.Add(entity, OpenPair.Restore(pair, handlers));
        }

        /// <summary>Sets a scope's variables from the save, and returns those that got no value.</summary>
        private List<Variable> RestoreVariables(Entity entity, Scope scope, JsonValue saved)
        {
            var filled = new HashSet<Variable>();
            foreach (JsonValue each in saved.Items)
            {
                Variable? variable = scope.Definition.FindVariable(each[0].AsString());
                bool hasSameType = variable?.Type.Name == each[1].AsString();
                if (variable != null && hasSameType && values.Restore(variable.Type, each[2]) is Boxed value)
                {
                    scope[variable] = value;
                    filled.Add(variable);
                    continue;
                }

                string name = scope.Definition.Qualify(each[0].AsString());
                string why = variable is null ? "is gone" : hasSameType ? "held content that is gone" : $"is now {variable.Type.WithArticle}";
                lost.Add(new Loss(entity.Id, LossKind.Variable, name, $"the variable {name} {why}"));
            }

            return scope.Definition.Variables.FindAll(variable => !filled.Contains(variable));
        }
    }
}
