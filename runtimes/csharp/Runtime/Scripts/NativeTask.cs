// The object with which a game ends a script's wait for a native.
#nullable enable
using System;
using System.Collections.Generic;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>
    /// A script's wait for a native that is declared with <c>Waits</c>. Use it on the world's thread.
    /// </summary>
    public sealed class NativeTask
    {
        private readonly Entity entity;
        private readonly string name;
        private readonly NativeArguments arguments;
        private readonly List<Action> listeners = new List<Action>();

        /// <summary>The failure that the game gave before the native returned.</summary>
        private Exception? immediateFailure;

        internal NativeTask(Entity entity, string name, NativeArguments arguments) =>
            (this.entity, this.name, this.arguments) = (entity, name, arguments);

        /// <summary>Whether the task has been finished, has failed, or was cancelled.</summary>
        public bool HasEnded { get; private set; }

        /// <summary>The handler that waits, once the native has returned and the handler is suspended.</summary>
        internal Handler? Handler { get; set; }

        /// <summary>The result, if the game finished the task before the native returned.</summary>
        internal ScriptValue? ImmediateResult { get; private set; }

        /// <summary>Takes the failure of a task for which no handler waits.</summary>
        internal Action<Exception>? OnFailure { get; set; }

        /// <summary>Ends the wait, unless it is over. The script goes on in its entity's next turn.</summary>
        public void Finish(ScriptValue result = default)
        {
            if (HasEnded || Handler is { HasEnded: true }) return;
            HasEnded = true;
            if (Handler is null)
            {
                ImmediateResult = result;
                return;
            }

            try
            {
                entity.Machine.Natives.StoreResults(Handler.Top, arguments, result);
            }
            catch (FaultException cause)
            {
                StopEntity(cause);
                return;
            }

            entity.Machine.Memory.NoteWait(Handler);
            entity.Machine.Scheduler.MarkReady(Handler);
        }

        /// <summary>Stops the entity as if the native had thrown, unless the wait is over.</summary>
        public void Fail(Exception cause)
        {
            if (HasEnded) return;
            if (OnFailure != null) OnFailure(cause);
            else if (Handler != null) StopEntity(NativeCalls.Failure(name, cause));
            else immediateFailure = cause;
            HasEnded = true;
        }

        /// <summary>Adds a listener that runs if the script's handler ends before the task does.</summary>
        public void OnCancel(Action listener) => listeners.Add(listener);

        /// <summary>Calls the native, and returns the failure that it threw or gave.</summary>
        internal Exception? Begin(BoundFunction function)
        {
            try
            {
                if (function.Waiting != null) function.Waiting(entity, arguments, this);
                else Finish(function.Invoke(entity, arguments));
                return immediateFailure;
            }
            catch (Exception cause)
            {
                return cause;
            }
        }

        internal void Cancel()
        {
            if (HasEnded) return;
            HasEnded = true;
            for (int i = 0; i < listeners.Count; i++)
            {
                try
                {
                    listeners[i]();
                }
                catch (Exception cause)
                {
                    StopEntity(cause);
                }
            }
        }

        private void StopEntity(Exception cause)
        {
            using Machine.GameCall call = entity.Machine.EnterFromGame();
            entity.Machine.Stop(entity, cause, Handler?.Frames ?? ArraySegment<Frame>.Empty);
        }
    }
}
