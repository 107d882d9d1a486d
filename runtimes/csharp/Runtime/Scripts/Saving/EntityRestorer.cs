// Rebuilds one saved entity: its variables, its state, its handlers and its pairs.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class EntityRestorer
    {
        private readonly WorldRestorer world;
        private readonly Machine machine;
        private readonly Entity entity;
        private readonly JsonValue saved;

        public EntityRestorer(WorldRestorer world, Entity entity, JsonValue saved) =>
            (this.world, machine, this.entity, this.saved) = (world, entity.Machine, entity, saved);

        public void Restore(Script script, long rank)
        {
            // In a reload the entity still has its old handlers, in the saved order. The new ones take their tasks.
            List<NativeTask?> tasks = machine.Scheduler.EndKeepingTasks(entity);
            machine.Population.Register(entity.Id, script, rank);
            entity.Uninitialised = RestoreVariables(entity.Variables, saved["variables"]);
            FollowInitialValues(entity.Variables);
            if (saved["isFinished"].IsTrue)
            {
                entity.MarkFinished();
                return;
            }

            Defer(() => machine.States.Initialise(entity));
            JsonValue error = saved["error"];
            if (!world.IsReload && error["checksum"].IsSameScalar(script.Checksum)) RestoreError(error);
            bool isRevived = !error.IsAbsent && entity.IsRunning;

            string? name = saved["state"].IsAbsent ? null : saved["state"].AsString();
            ScopeDefinition? state = script.FindState(name);
            if (state != null) entity.PendingState = state;
            else if (name != null) Lose(LossKind.State, name, $"the state {name} is gone");
            RestoreStateAndHandlers(tasks, mayKeepState: state != null && saved["hasEntered"].IsTrue && !isRevived);
        }

        /// <summary>The handlers are the saved ones in order, with null for each that could not be rebuilt.</summary>
        public void RestorePairs(Handler?[] handlers)
        {
            entity.OpenPairs = null;
            foreach (JsonValue pair in saved["openPairs"].Items)
            {
                machine.Pairs.Add(entity, OpenPair.Restore(pair, handlers));
            }
        }

        private static string FirstFunctionOf(JsonValue handler) => handler["frames"][0]["function"].AsString();

        /// <summary>A state's function is saved as <c>State.Function</c>.</summary>
        private static bool BeganInState(JsonValue handler) => FirstFunctionOf(handler).Contains('.');

        private void RestoreError(JsonValue error)
        {
            (string file, int line) = (error["file"].AsString(), error["line"].AsInt32());
            entity.Error =
                new ScriptError(entity.Id, file, line, error["message"].AsString(), error["stack"].AsString());
            entity.IsRunning = false;
        }

        /// <summary>The state starts over if it may not be kept, or a handler that began in a state is lost.</summary>
        private void RestoreStateAndHandlers(List<NativeTask?> tasks, bool mayKeepState)
        {
            Scope?[] scopes = saved["scopes"].Items.Select(AllocateScope).ToArray();
            IReadOnlyList<JsonValue> handlers = saved["handlers"].Items;
            Handler?[] restored =
                handlers.Select(each => HandlerRestorer.Restore(entity, each, scopes, world.Values)).ToArray();
            bool keepsState = mayKeepState
                && !handlers.Where((each, i) => restored[i] is null && BeganInState(each)).Any();
            if (keepsState) (entity.Scope, entity.PendingState) = (scopes[0], null);
            for (int i = 0; i < restored.Length; i++)
            {
                NativeTask? task = tasks.ElementAtOrDefault(i);
                if (restored[i] is Handler handler && (keepsState || !BeganInState(handlers[i]))) Keep(handler, task);
                else LoseHandler(handlers[i], task, hasChanged: restored[i] is null);
            }

            if (!saved["openPairs"].IsAbsent)
            {
                RestorePairs(restored);
                bool hasLostState = saved["hasEntered"].IsTrue && !keepsState;
                if (hasLostState || entity.Handlers.Count < restored.Length)
                {
                    Defer(() => machine.Pairs.CloseAbandoned(entity));
                }
                else Defer(() => machine.Pairs.CloseUnused(entity));
            }

            if (entity.Scope != null) FollowInitialValues(entity.Scope);
            RestoreScopesInUse(scopes);

            // A reload keeps the open tasks. A restore has none, so it calls their natives again.
            foreach (Handler handler in entity.Handlers.Where(each => each.Wait == WaitKind.Task && each.Task is null))
            {
                Defer(() => HandlerRestorer.CallNativeAgain(machine, handler));
            }
        }

        private Scope? AllocateScope(JsonValue scope) =>
            entity.Program.FindState(scope["state"].AsString()) is ScopeDefinition state
                ? machine.States.Arena.Allocate(state, entity.Program.MaxStateNumbers)
                : null;

        private void RestoreScopesInUse(Scope?[] scopes)
        {
            var used = new HashSet<Scope?> { entity.Scope };
            used.UnionWith(entity.Handlers.SelectMany(handler => handler.Frames).Select(frame => frame.Scope));
            for (int i = 0; i < scopes.Length; i++)
            {
                if (scopes[i] is not Scope scope || !used.Contains(scope)) continue;
                List<Variable> added = RestoreVariables(scope, saved["scopes"][i]["variables"]);
                if (added.Count > 0) Defer(() => machine.States.RunInitialisers(entity, scope, added));
            }
        }

        /// <summary>Sets a scope's variables from the save, and returns those that got no value.</summary>
        private List<Variable> RestoreVariables(Scope scope, JsonValue variables)
        {
            var filled = new HashSet<Variable>();
            foreach (JsonValue each in variables.Items)
            {
                Variable? variable = scope.Definition.FindVariable(each[0].AsString());
                bool hasSameType = variable?.Type.Name == each[1].AsString();
                if (variable != null && hasSameType && world.Values.Restore(variable.Type, each[2]) is Boxed value)
                {
                    scope[variable] = value;
                    filled.Add(variable);
                    continue;
                }

                string name = scope.Definition.Qualify(each[0].AsString());
                string why = variable is null ? "is gone"
                    : hasSameType ? "held content that is gone"
                    : $"is now {variable.Type.WithArticle}";
                Lose(LossKind.Variable, name, $"the variable {name} {why}");
            }

            return scope.Definition.Variables.FindAll(variable => !filled.Contains(variable));
        }

        private void Keep(Handler handler, NativeTask? task)
        {
            machine.Scheduler.Add(handler);
            handler.Task = task;
            if (task != null) task.Handler = handler;
        }

        private void LoseHandler(JsonValue handler, NativeTask? task, bool hasChanged)
        {
            string name = FirstFunctionOf(handler), why = hasChanged ? "its code has changed: " : "";
            string outcome = BeganInState(handler) ? "the state starts over" : "it ends here";
            Lose(LossKind.Handler, name, $"{name} was waiting, and {why}{outcome}");
            if (task != null) Defer(task.Cancel);
        }

        private void FollowInitialValues(Scope scope)
        {
            if (world.InitialValues is InitialValues initial) Defer(() => initial.Follow(entity, scope));
        }

        private void Defer(Action work) => world.Deferred.AddLast(work);

        private void Lose(LossKind kind, string name, string what) =>
            world.Lost.Add(new Loss(entity.Id, kind, name, what));
    }
}
