// The arguments that a script gives to a native.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>
    /// Every argument of a native, by name. The object is used again once the native has returned, unless the native
    /// was given a task.
    /// </summary>
    public sealed class NativeArguments
    {
        private TypedRegister[] names = Array.Empty<TypedRegister>();
        private ScriptValue[] values = Array.Empty<ScriptValue>();

        internal NativeArguments()
        {
        }

        internal NativeArguments(IEnumerable<(string Name, ScriptValue Value)> given)
        {
            (string Name, ScriptValue Value)[] all = given.ToArray();
            names = Array.ConvertAll(all, each => new TypedRegister(each.Name, ScriptType.Any, 0));
            values = Array.ConvertAll(all, each => each.Value);
        }

        /// <summary>The names of the arguments.</summary>
        public IEnumerable<string> Names => names.Select(each => each.Name);

        /// <summary>An argument. What is set here is copied back, if the script gave a bare variable by name.</summary>
        /// <exception cref="KeyNotFoundException">The script's declaration has no such parameter.</exception>
        public ScriptValue this[string name]
        {
            get => values[IndexOf(name)];
            set => values[IndexOf(name)] = value;
        }

        internal void Load(TypedRegister[] arguments, Frame frame)
        {
            names = arguments;
            if (values.Length < arguments.Length) values = new ScriptValue[arguments.Length];
            for (int i = 0; i < arguments.Length; i++) values[i] = Marshaller.Read(frame, arguments[i].Register, arguments[i].Type);
        }

        private int IndexOf(string name)
        {
            for (int i = 0; i < names.Length; i++)
            {
                if (names[i].Name == name) return i;
            }

            throw NoArgument(name);
        }

        private static KeyNotFoundException NoArgument(string name) => new KeyNotFoundException($"it has no argument {name}");
    }
}
