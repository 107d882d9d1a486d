// A Machine holds the parts of one world. All script code runs through its Run method, so an error in a script stops
// only the entity that was running.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    /// <summary>How a run of a handler came to an end.</summary>
    internal enum RunState
    {
        Ended,
        Suspended,

        /// <summary>The handler's entity was stopped by an error, was destroyed, or finished as a quest.</summary>
        Halted,
    }

    internal sealed class Machine
    {
        /// <summary>A handler that starts another stays on the thread's stack, which must not overflow.</summary>
        private const int MaxNestedHandlers = 200;

        /// <summary>So few nested handlers fit any stack, so an ordinary turn need not ask how much is left.</summary>
        private const int ShallowNesting = 8;

        private readonly ErrorQueue errors = new ErrorQueue();
        private int nesting;

        /// <summary>The rank of the first entity to be spawned during the present call from the game.</summary>
        private long firstNewRank;

        public Machine(Library library, WorldOptions options)
        {
            Library = library;
            Options = options;
            Meter = new Meter(this, options.Limits);
            Memory = new WorldMemory(this, Meter.Limits.WorldMemory);
            Random = new RandomNumbers(options.Seed);
            Population = new Population(this);
            Scheduler = new Scheduler(this);
            States = new States(this);
            Quests = new QuestStarter(this);
            Pairs = new Pairs(this);
            Calls = new Calls(this);
            Marshaller = new Marshaller(this);
            Natives = new NativeCalls(this, options.Natives);
        }

        /// <summary>Hears of each error before the game does.</summary>
        public event Action<ScriptError>? ErrorRaised;

        public Library Library { get; set; }

        public WorldOptions Options { get; }

        public CallStack Stack { get; } = new CallStack();

        public Meter Meter { get; }

        public WorldMemory Memory { get; }

        public RandomNumbers Random { get; }

        public Population Population { get; }

        public Scheduler Scheduler { get; }

        public States States { get; }

        public QuestStarter Quests { get; }

        public Pairs Pairs { get; }

        public Calls Calls { get; }

        public Marshaller Marshaller { get; }

        public NativeCalls Natives { get; }

        /// <summary>Whether a call from the game into this world is in progress.</summary>
        public bool IsBusy { get; private set; }

        public Entity? RunningEntity { get; private set; }

        /// <summary>The start order of the running handler.</summary>
        public long RunningOrder { get; private set; } = -1;

        /// <summary>Begins a call from the game, with a fresh budget of steps, unless one is in progress.</summary>
        public GameCall EnterFromGame()
        {
            if (IsBusy) return default;
            IsBusy = true;
            firstNewRank = Population.SpawnCount;
            Meter.StartBudget();
            return new GameCall(this);
        }

        /// <summary>Pushes a handler's first frame. Passing a limit here stops the code that started it.</summary>
        [MethodImpl(Jit.Inline)]
        public Frame OpenFrame(Routine routine, Scope? scope)
        {
            if (RunningEntity != null) Meter.Spend(Meter.HandlerSteps);
            if (nesting >= ShallowNesting) CheckNesting();
            return Stack.Open(routine, scope);
        }

        [MethodImpl(Jit.Inline)]
        public RunState Start(Entity entity, Routine routine, Scope? scope, bool mayWait)
        {
            OpenFrame(routine, scope);
            return Run(entity, Stack.Depth - 1, mayWait);
        }

        /// <summary>Runs the frames from an index up until they end or wait, and takes them off the stack.</summary>
        [MethodImpl(Jit.Optimise)]
        public RunState Run(Entity entity, int floor, bool mayWait, Handler? resumed = null)
        {
            Entity? outer = RunningEntity;
            long outerOrder = RunningOrder;
            long startOrder = resumed is null ? Scheduler.StartedCount++ : resumed.StartOrder;

            // A callee has a budget of its own, which its caller pays for afterwards. So an endless loop stops
            // whichever of the two entities contains it.
            bool isCallee = outer != null && outer != entity;
            Budget caller = isCallee ? Meter.StartCallee() : default;
            (RunningEntity, RunningOrder) = (entity, startOrder);
            nesting++;
            RunState outcome = RunState.Halted;
            Exception? failure = null;
            try
            {
                outcome = Interpreter.Execute(this, entity, floor);
                if (outcome == RunState.Suspended)
                {
                    if (!mayWait) throw new FaultException("OnExit and initialisers cannot wait");
                    Scheduler.Suspend(entity, floor, startOrder, resumed);
                }
            }
            catch (Exception cause)
            {
                // Stopping calls the game. In a catch block, that would run on top of all the frames that threw.
                (outcome, failure) = (RunState.Halted, cause);
            }

            if (failure != null) Stop(entity, failure, Stack.Frames);
            Memory.Check();
            nesting--;
            (RunningEntity, RunningOrder) = (outer, outerOrder);
            Stack.Depth = floor;
            if (isCallee) PayForCallee(entity, caller);
            return outcome;
        }

        /// <summary>
        /// Returns the calls of an entity's newest waiting handler, or else those that it is running.
        /// </summary>
        public ArraySegment<Frame> FramesOf(Entity entity) =>
            entity.Handlers.Count > 0 ? entity.Handlers[entity.Handlers.Count - 1].Frames
            : entity == RunningEntity ? Stack.Frames
            : ArraySegment<Frame>.Empty;

        /// <summary>Stops an entity because of an error, and queues the error for the game.</summary>
        public void Stop(Entity entity, Exception cause, ArraySegment<Frame> frames)
        {
            ScriptError error = ScriptError.At(entity, cause, frames);
            errors.Add(error);
            if (!entity.IsRunning) return;
            (entity.Error, entity.IsRunning) = (error, false);
            Scheduler.Cancel(entity);
            Pairs.CloseAll(entity);
        }

        /// <summary>Gives the game an error that stops no entity.</summary>
        public void Report(ScriptError error)
        {
            using GameCall call = EnterFromGame();
            errors.Add(error);
        }

        private void CheckNesting()
        {
            if (nesting >= MaxNestedHandlers)
            {
                throw new FaultException($"more than {MaxNestedHandlers} handlers have started each other");
            }

            // An overflow would end the whole process.
            if (RuntimeHelpers.TryEnsureSufficientExecutionStack()) return;
            throw new FaultException($"{nesting} handlers have started each other, and the thread's stack is full");
        }

        /// <summary>Charges a caller for the entity that it called, unless that was stopped.</summary>
        /// <remarks>
        /// Scripts can spawn entities to be stopped without end, so the world must pay for a new one.
        /// </remarks>
        private void PayForCallee(Entity callee, in Budget caller)
        {
            bool isStopped = callee.Error != null;
            if (isStopped && (callee.Rank < firstNewRank || Meter.TakeBlock(callee.Script))) Meter.ResumeCaller(caller);
            else Meter.ChargeCaller(caller, isStopped);
        }

        /// <summary>
        /// Errors are reported only now, so that the game's listener may use the world, and may throw.
        /// </summary>
        private void LeaveToGame()
        {
            IsBusy = false;
            Meter.EndCall();
            errors.EndCall();
            while (errors.Next() is ScriptError error)
            {
                ErrorRaised?.Invoke(error);
                Options.OnError(error);
            }
        }

        /// <summary>A call from the game, which ends when this is disposed.</summary>
        public readonly struct GameCall : IDisposable
        {
            private readonly Machine? outermost;

            public GameCall(Machine machine) => outermost = machine;

            public void Dispose() => outermost?.LeaveToGame();
        }
    }
}
