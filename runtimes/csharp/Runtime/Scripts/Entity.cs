// The run-time state of an entity: its script's variables, the state that it is in, and its suspended handlers.
#nullable enable
using System;
using System.Collections.Generic;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>A running script. The object stays the same across reloads.</summary>
    public sealed class Entity : IHeapItem
    {
        internal static readonly List<Variable> NoVariables = new List<Variable>();

        /// <summary>Entities that have never waited share this list, which saves an update a cache miss each.</summary>
        private static readonly List<Handler> NoHandlers = new List<Handler>();
        private static readonly Scope NoScope = new Scope(Scripts.Script.None.Top, Array.Empty<double>(), 0);

        /// <summary>The variables that the game has given values, which do not follow their initial values.</summary>
        private List<string>? supplied;

        internal Entity(Machine machine, string id)
        {
            Machine = machine;
            Id = id;
        }

        /// <summary>The name by which scripts and saves know the entity. A quest's is <c>quest:Name</c>.</summary>
        public string Id { get; }

        /// <summary>The key of the entity's script.</summary>
        public string Script => Program.Key;

        /// <summary>The game's own object. It is not saved, so set it in <see cref="WorldOptions.OnSpawn"/>.</summary>
        public object? Data { get; set; }

        /// <summary>The state that the entity is in or is about to enter, or null if its script has none.</summary>
        public string? State => (Scope?.Definition ?? PendingState)?.Name;

        /// <summary>Whether the entity has not been destroyed.</summary>
        public bool Exists { get; internal set; }

        /// <summary>The error that stopped the entity. A reload clears it, and lets the entity run again.</summary>
        public ScriptError? Error { get; internal set; }

        double IHeapItem.Rank => Rank;

        int IHeapItem.HeapIndex { get; set; } = -1;

        internal Machine Machine { get; }

        internal Script Program { get; set; } = Scripts.Script.None;

        /// <summary>Whether the entity's id is more than only reserved.</summary>
        internal bool WasSpawned => Program != Scripts.Script.None;

        internal bool IsQuest => Program.Quest != null;

        /// <summary>Whether the entity can run code: it exists, and is neither stopped nor a finished quest.</summary>
        internal bool IsRunning { get; set; }

        /// <summary>Whether this is a finished quest, which stays in the world so its variables can be read.</summary>
        internal bool IsFinished { get; private set; }

        /// <summary>The top-level variables.</summary>
        internal Scope Variables { get; set; } = NoScope;

        /// <summary>
        /// The top-level variables that have yet to be initialised. The list is replaced, not changed.
        /// </summary>
        internal List<Variable> Uninitialised { get; set; } = NoVariables;

        /// <summary>The current state and its variables, if the entity has entered a state.</summary>
        internal Scope? Scope { get; set; }

        /// <summary>The state that the entity will enter on its next turn, while it is in none.</summary>
        internal ScopeDefinition? PendingState { get; set; }

        /// <summary>Whether the entity is leaving a state, during which the state cannot change again.</summary>
        internal bool IsExiting { get; set; }

        /// <summary>How many changes of state are in progress, each made during the one before.</summary>
        internal int StateChangeDepth { get; set; }

        /// <summary>The suspended handlers, oldest first.</summary>
        internal List<Handler> Handlers { get; private set; } = NoHandlers;

        /// <summary>The entity's number in the order of spawning, which is the order of turns.</summary>
        internal long Rank { get; set; }

        /// <summary>Whether the entity is in the run queue.</summary>
        internal bool IsAwake { get; set; }

        /// <summary>The pairs that the entity has opened and not closed, oldest first, if there are any.</summary>
        internal OrderedMap<OpenPair>? OpenPairs { get; set; }

        /// <summary>Calls a function at once, if the entity has one of that name now.</summary>
        /// <returns>The function's result, or no value if it has none or has not ended.</returns>
        /// <exception cref="ArgumentException">An argument has the wrong type.</exception>
        public ScriptValue Send(string name, in ScriptArguments arguments = default)
        {
            using Machine.GameCall call = Machine.EnterFromGame();
            return Machine.Calls.SendFromGame(this, name, arguments);
        }

        /// <summary>Returns a top-level variable.</summary>
        /// <exception cref="ArgumentException">The script has no such variable.</exception>
        public ScriptValue Get(string variable)
        {
            Variable found = Population.VariableOf(Program, variable);
            return Marshaller.Read(Variables, found.Register, found.Type);
        }

        /// <summary>Sets a top-level variable.</summary>
        /// <exception cref="ArgumentException">The script has no such variable, or it has another type.</exception>
        public void Set(string variable, ScriptValue value)
        {
            Assign(variable, value);
            MarkSupplied(variable);
        }

        /// <summary>Takes the entity out of its world, and ends its handlers with no <c>OnExit</c>.</summary>
        public void Destroy()
        {
            using Machine.GameCall call = Machine.EnterFromGame();
            Machine.Population.Destroy(this);
        }

        /// <summary>Returns the entity's id.</summary>
        public override string ToString() => Id;

        /// <summary>Sets a variable as a script would, so that it does not count as supplied by the game.</summary>
        internal void Assign(string name, in ScriptValue value)
        {
            Variable variable = Population.VariableOf(Program, name);
            Machine.Marshaller.Write(Variables, variable.Register, variable.Type, value, name);
            if (variable.Type.Width == 0) Machine.Memory.NoteStore(Variables[variable]);
        }

        internal bool IsSupplied(string variable) => supplied?.Contains(variable) ?? false;

        internal void MarkSupplied(string variable)
        {
            if (!IsSupplied(variable)) (supplied ??= new List<string>(1)).Add(variable);
        }

        internal void MarkFinished() => (IsFinished, IsRunning, Scope, PendingState) = (true, false, null, null);

        internal void AddHandler(Handler handler)
        {
            if (Handlers == NoHandlers) Handlers = new List<Handler>(1);
            int index = Handlers.Count;
            while (index > 0 && Handlers[index - 1].StartOrder > handler.StartOrder) index--;
            Handlers.Insert(index, handler);
        }
    }
}
