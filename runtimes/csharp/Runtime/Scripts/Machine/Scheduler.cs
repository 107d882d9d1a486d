// The scheduler keeps the world's time, runs each update, and suspends and resumes handlers. An entity that only waits
// for a time or a task is not in the run queue, so it costs an update nothing.
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal sealed class Scheduler
    {
        /// <summary>How early a wait may end. Sixty updates of 1/60 do not add up to exactly 1.</summary>
        private const double TimeTolerance = 1e-6;
        private const int MaxSpareHandlers = 16384;

        private static readonly Predicate<Handler> IsResumable = handler => handler.IsResumable;

        private readonly Machine machine;
        private readonly Heap<Handler> timers = new Heap<Handler>();
        private readonly Stack<Handler> spareHandlers = new Stack<Handler>();

        /// <summary>The handlers that go on in the present turn.</summary>
        private readonly List<Handler> resuming = new List<Handler>();

        private long tick;

        public Scheduler(Machine machine) => this.machine = machine;

        public double Time { get; set; }

        public double DeltaTime { get; set; }

        /// <summary>How many handlers have started, which gives each new one its number in that order.</summary>
        public long StartedCount { get; set; }

        public RunQueue RunQueue { get; } = new RunQueue();

        /// <summary>What the running handler is about to wait for. The waiting instruction sets this.</summary>
        public (WaitKind Kind, double Due, NativeTask? Task) PendingWait { get; set; }

        public bool IsDue(double time) => time <= Time + TimeTolerance;

        public void Update(double seconds)
        {
            machine.Meter.ForgiveRunaways();
            tick++;
            Time += seconds;
            DeltaTime = seconds;
            while (timers.First is Handler next && IsDue(next.Due))
            {
                timers.Remove(next);
                MarkReady(next);
            }

            machine.Quests.StartDueQuests();
            RunQueue.RunRound(machine.Population.SpawnCount, this);
            machine.Meter.ForgiveRunaways();
        }

        /// <summary>Gives an entity its turn, and returns whether it needs one in the next update too.</summary>
        [MethodImpl(Jit.Inline)]
        public bool TakeTurn(Entity entity)
        {
            machine.Meter.StartBudget();
            if (entity.PendingState != null && entity.IsRunning) machine.States.Enter(entity, entity.PendingState);
            if (entity.Handlers.Count > 0) ResumeHandlers(entity);
            if (DueUpdateOf(entity) is Routine onUpdate) machine.Start(entity, onUpdate, entity.Scope, mayWait: true);
            return DueUpdateOf(entity) != null || (entity.Handlers.Count > 0 && entity.Handlers.Exists(IsResumable));
        }

        /// <summary>Ends a handler's wait, so that it resumes in its entity's next turn.</summary>
        public void MarkReady(Handler handler)
        {
            (handler.Wait, handler.Task) = (WaitKind.Ready, null);
            RunQueue.Wake(handler.Entity);
        }

        /// <summary>Copies the running handler's frames off the stack, and makes it wait for PendingWait.</summary>
        public void Suspend(Entity entity, int floor, long startOrder, Handler? resumed)
        {
            Handler handler = resumed ?? (spareHandlers.Count > 0 ? spareHandlers.Pop() : new Handler());
            (handler.Entity, handler.StartOrder, handler.HasEnded) = (entity, startOrder, false);
            (handler.Wait, handler.Due, handler.Task) = PendingWait;
            handler.SuspendedInTick = tick;
            handler.CopyFrom(machine.Stack, floor);
            if (handler.Task != null) handler.Task.Handler = handler;
            Add(handler);
            machine.Memory.NoteWait(handler);

            // A handler whose state was left while it ran may go on running, but ends as soon as it waits.
            if (handler.OwningScope != null && handler.OwningScope != entity.Scope)
            {
                End(handler);
                entity.Handlers.Remove(handler);
                handler.Task?.Cancel();
            }

            int limit = machine.Meter.Limits.Handlers;
            if (entity.Handlers.Count > limit)
            {
                throw new FaultException($"more than {limit} of this entity's handlers are waiting");
            }

            machine.Meter.SpendOnUpkeep(entity.Handlers.Count, machine.Stack.Depth - floor);
        }

        /// <summary>Adds a suspended handler to its entity's list, and arranges for it to be resumed.</summary>
        public void Add(Handler handler)
        {
            handler.Entity.AddHandler(handler);
            handler.SetUpdateSuspended(true);
            if (handler.Wait == WaitKind.Time) timers.Add(handler);
            else if (handler.Wait != WaitKind.Task) RunQueue.Wake(handler.Entity);
        }

        /// <summary>Ends an entity's suspended handlers, or those that began in one state, and their tasks.</summary>
        /// <returns>Whether there were any.</returns>
        [MethodImpl(Jit.Optimise)]
        public bool Cancel(Entity entity, Scope? owner = null)
        {
            if (entity.Handlers.Count == 0) return false;
            List<NativeTask>? tasks = null;
            foreach (Handler handler in entity.Handlers)
            {
                if (owner != null && handler.OwningScope != owner) continue;
                End(handler);
                if (handler.Task != null) (tasks ??= new List<NativeTask>()).Add(handler.Task);
                else if (handler.Wait != WaitKind.Task) Recycle(handler);
            }

            int ended = entity.Handlers.RemoveAll(static handler => handler.HasEnded);
            tasks?.ForEach(static task => task.Cancel());
            return ended > 0;
        }

        /// <summary>Ends an entity's handlers for a reload, and returns the task of each, which stays open.</summary>
        public List<NativeTask?> EndKeepingTasks(Entity entity)
        {
            List<NativeTask?> tasks = entity.Handlers.ConvertAll(handler => handler.Task);
            entity.Handlers.ForEach(End);
            if (tasks.Count > 0) entity.Handlers.Clear();
            return tasks;
        }

        /// <summary>Returns the OnUpdate that should start. It does not while an earlier run is suspended.</summary>
        [MethodImpl(Jit.Inline)]
        private static Routine? DueUpdateOf(Entity entity) =>
            entity.IsRunning && entity.Scope is { IsUpdateSuspended: false } scope ? scope.OnUpdate : null;

        private void End(Handler handler)
        {
            handler.HasEnded = true;
            timers.Remove(handler);
            handler.SetUpdateSuspended(false);
        }

        private void Recycle(Handler handler)
        {
            handler.Clear();
            if (handler.IsSmall && spareHandlers.Count < MaxSpareHandlers) spareHandlers.Push(handler);
        }

        private void ResumeHandlers(Entity entity)
        {
            foreach (Handler handler in entity.Handlers)
            {
                if (handler.IsResumable) resuming.Add(handler);
            }

            // A handler that an earlier one ends may be in use again by now, but then it was suspended in this update.
            foreach (Handler handler in resuming)
            {
                if (!handler.HasEnded && handler.SuspendedInTick != tick) Resume(entity, handler);
            }

            resuming.Clear();
        }

        private void Resume(Entity entity, Handler handler)
        {
            machine.Memory.NoteResume(handler);
            handler.CopyTo(machine.Stack);
            machine.Stack.Top.At++;

            // A running handler is off the entity's list, so that a change of state does not cancel it.
            entity.Handlers.Remove(handler);
            RunState outcome = machine.Run(entity, 0, mayWait: true, handler);

            // A handler that was stopped may have been suspended first, and so cancelled and recycled already.
            if (outcome == RunState.Suspended || handler.HasEnded || handler.SuspendedInTick == tick) return;
            handler.SetUpdateSuspended(false);
            Recycle(handler);
        }
    }
}
