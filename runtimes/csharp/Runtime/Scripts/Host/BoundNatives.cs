// The delegates that a game has given for a native.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    /// <summary>A native function. It has exactly one of its three delegates.</summary>
    internal sealed class BoundFunction
    {
        public Action<Entity, NativeArguments>? Action { get; set; }

        public Func<Entity, NativeArguments, ScriptValue>? Function { get; set; }

        public Action<Entity, NativeArguments, NativeTask>? Waiting { get; set; }

        /// <summary>Calls the function for a script that does not wait for it.</summary>
        [MethodImpl(Jit.Inline)]
        public ScriptValue Invoke(Entity self, NativeArguments arguments)
        {
            if (Function != null) return Function(self, arguments);
            if (Action is null) throw new InvalidOperationException("it takes a task, but is not declared with Waits");
            Action(self, arguments);
            return default;
        }
    }

    internal sealed class BoundProperty
    {
        public BoundProperty(Func<Entity, ScriptValue> getter, Action<Entity, ScriptValue>? setter) =>
            (Getter, Setter) = (getter, setter);

        public Func<Entity, ScriptValue> Getter { get; }

        public Action<Entity, ScriptValue>? Setter { get; }
    }
}
