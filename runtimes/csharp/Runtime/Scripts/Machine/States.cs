// Moves entities into and out of their scripts' states, and runs the initialisers of variables.
#nullable enable
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal sealed class States
    {
        private readonly Machine machine;

        public States(Machine machine) => this.machine = machine;

        public ScopeArena Arena { get; } = new ScopeArena();

        /// <summary>Runs the initialisers of the top-level variables that have not been initialised yet.</summary>
        public void Initialise(Entity entity)
        {
            List<Variable> pending = entity.Uninitialised;
            int done = RunInitialisers(entity, entity.Variables, pending);
            entity.Uninitialised = done == pending.Count
                ? Entity.NoVariables
                : pending.GetRange(done, pending.Count - done);
        }

        /// <summary>Initialises variables in order until the entity stops, and returns how many it completed.</summary>
        public int RunInitialisers(Entity entity, Scope scope, List<Variable> variables)
        {
            bool isTop = scope == entity.Variables;
            for (int done = 0; done < variables.Count; done++)
            {
                // An initialiser may have changed the state, and the scope may be another state's by now.
                Routine? routine = scope.Definition.FindVariable(variables[done].Name)?.Initialiser;
                if (routine != null && entity.IsRunning)
                {
                    machine.Start(entity, routine, isTop ? entity.Scope : scope, false);
                }

                if (!entity.IsRunning) return done;
            }

            return variables.Count;
        }

        /// <summary>Implements ChangeState. A forced change comes from a tool, and closes abandoned pairs.</summary>
        [MethodImpl(Jit.Optimise)]
        public void Change(Entity entity, ScopeDefinition state, bool isForced = false)
        {
            if (entity.IsExiting) throw new FaultException("the state cannot change while OnExit runs");
            if (entity.Scope?.Definition == state) return;
            int limit = machine.Meter.Limits.StateChanges;
            if (entity.StateChangeDepth >= limit)
            {
                throw new FaultException($"more than {limit} changes of state have caused each other");
            }

            entity.StateChangeDepth++;
            try
            {
                if (entity.Scope != null) Leave(entity, entity.Scope);
                if (isForced) machine.Pairs.CloseAbandoned(entity);
                if (entity.IsRunning) Enter(entity, state);
            }
            finally
            {
                entity.StateChangeDepth--;
            }
        }

        /// <summary>Implements a quest's Finish().</summary>
        public void Finish(Entity quest)
        {
            if (quest.Scope != null && !quest.IsExiting) Leave(quest, quest.Scope);
            if (!quest.IsRunning) return;
            quest.MarkFinished();
            machine.Scheduler.Cancel(quest);
            machine.Pairs.CloseAtFinish(quest);
        }

        [MethodImpl(Jit.Optimise)]
        public void Enter(Entity entity, ScopeDefinition state)
        {
            // The old state's scope is reused, to save allocating, unless a frame still has it.
            Scope? scope = entity.Scope;
            if (scope is null || IsHeld(entity, scope)) scope = Arena.Allocate(state, entity.Program.MaxStateNumbers);
            else scope.Reset(state);
            (entity.PendingState, entity.Scope) = (null, scope);
            if (state.OnUpdate != null) machine.Scheduler.RunQueue.Wake(entity);
            if (state.HasInitialisers) RunInitialisers(entity, scope, state.Variables);
            if (state.OnEnter != null && entity.IsRunning && entity.Scope == scope)
            {
                machine.Start(entity, state.OnEnter, scope, mayWait: true);
            }
        }

        [MethodImpl(Jit.Optimise)]
        private bool IsHeld(Entity entity, Scope scope)
        {
            foreach (Handler handler in entity.Handlers)
            {
                foreach (Frame frame in handler.Frames)
                {
                    if (frame.Scope == scope) return true;
                }
            }

            // The top frame does not count, since a function returns right after ChangeState.
            for (int i = 0; i < machine.Stack.Depth - 1; i++)
            {
                if (machine.Stack[i].Scope == scope) return true;
            }

            return false;
        }

        [MethodImpl(Jit.Optimise)]
        private void Leave(Entity entity, Scope scope)
        {
            entity.IsExiting = true;
            try
            {
                if (scope.Definition.OnExit is Routine onExit) machine.Start(entity, onExit, scope, mayWait: false);
                while (machine.Scheduler.Cancel(entity, scope))
                {
                    // Cancelling a task calls the game, which may start another handler in this state.
                }
            }
            finally
            {
                entity.IsExiting = false;
            }
        }
    }
}
