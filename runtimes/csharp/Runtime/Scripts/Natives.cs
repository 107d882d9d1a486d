// The functions and properties that a game gives to scripts, by name. Generated code binds a typed interface with
// these.
#nullable enable
using System;
using System.Collections.Generic;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>
    /// The game's natives. Each gets the entity that it is called for. What one throws stops that entity's script. A
    /// native may send events, spawn and destroy, but cannot update, save or reload.
    /// </summary>
    public sealed class Natives
    {
        private readonly Dictionary<string, BoundFunction> functions = new Dictionary<string, BoundFunction>();
        private readonly Dictionary<string, BoundProperty> properties = new Dictionary<string, BoundProperty>();

        /// <summary>Adds a function that has no result.</summary>
        public Natives AddAction(string name, Action<Entity, NativeArguments> body) =>
            Add(name, new BoundFunction { Action = body ?? throw new ArgumentNullException(nameof(body)) });

        /// <summary>
        /// Adds a function that has a result. If it is declared with <c>Waits</c>, the wait ends at once.
        /// </summary>
        public Natives AddFunction(string name, Func<Entity, NativeArguments, ScriptValue> body) =>
            Add(name, new BoundFunction { Function = body ?? throw new ArgumentNullException(nameof(body)) });

        /// <summary>
        /// Adds a function that is declared with <c>Waits</c>. The script goes on when its task is finished.
        /// </summary>
        public Natives AddWaiting(string name, Action<Entity, NativeArguments, NativeTask> body) =>
            Add(name, new BoundFunction { Waiting = body ?? throw new ArgumentNullException(nameof(body)) });

        /// <summary>Adds a property, which is read-only if it has no setter.</summary>
        public Natives AddProperty(
            string name, Func<Entity, ScriptValue> getter, Action<Entity, ScriptValue>? setter = null)
        {
            properties.Add(name, new BoundProperty(getter ?? throw new ArgumentNullException(nameof(getter)), setter));
            return this;
        }

        internal bool Has(NativeDeclaration native) =>
            native.IsProperty ? properties.ContainsKey(native.Name) : functions.ContainsKey(native.Name);

        internal BoundFunction? FindFunction(string name) => functions.GetValueOrDefault(name);

        internal BoundProperty? FindProperty(string name) => properties.GetValueOrDefault(name);

        private Natives Add(string name, BoundFunction function)
        {
            functions.Add(name, function);
            return this;
        }
    }
}
