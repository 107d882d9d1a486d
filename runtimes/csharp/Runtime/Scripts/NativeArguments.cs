// The arguments that a script gives to a native.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>
    /// Every argument of a native, by name. The object is used again once the native has returned, unless the native
    /// was given a task.
    /// </summary>
    public sealed class NativeArguments
    {
        private TypedRegister[] places = Array.Empty<TypedRegister>();
        private ScriptValue[] copies = Array.Empty<ScriptValue>();

        /// <summary>The caller, from whose registers the arguments are read until they have been copied.</summary>
        private Frame? frame;
        private bool isCopied;

        internal NativeArguments()
        {
        }

        internal NativeArguments(IEnumerable<(string Name, ScriptValue Value)> given)
        {
            (string Name, ScriptValue Value)[] all = given.ToArray();
            places = Array.ConvertAll(all, each => new TypedRegister(each.Name, ScriptType.Any, 0));
            copies = Array.ConvertAll(all, each => each.Value);
            isCopied = true;
        }

        /// <summary>The names of the arguments.</summary>
        public IEnumerable<string> Names => places.Select(each => each.Name);

        /// <summary>An argument. What is set here is copied back, if the script gave a bare variable by name.</summary>
        /// <exception cref="KeyNotFoundException">The script's declaration has no such parameter.</exception>
        public ScriptValue this[string name]
        {
            [MethodImpl(Jit.Optimise)]
            get
            {
                int index = IndexOf(name);
                return isCopied ? copies[index] : Marshaller.Read(frame!, places[index].Register, places[index].Type);
            }

            set
            {
                Copy();
                copies[IndexOf(name)] = value;
            }
        }

        /// <summary>Points at a caller's arguments. Storing a reference costs more than comparing one.</summary>
        [MethodImpl(Jit.Inline)]
        internal void Load(TypedRegister[] arguments, Frame caller)
        {
            if (places != arguments) places = arguments;
            if (frame != caller) frame = caller;
            isCopied = false;
        }

        /// <summary>Makes the arguments independent of the caller's registers.</summary>
        internal void Copy()
        {
            if (isCopied) return;
            if (copies.Length < places.Length) copies = new ScriptValue[places.Length];
            for (int i = 0; i < places.Length; i++)
            {
                copies[i] = Marshaller.Read(frame!, places[i].Register, places[i].Type);
            }

            isCopied = true;
        }

        private static KeyNotFoundException NoArgument(string name) =>
            new KeyNotFoundException($"it has no argument {name}");

        [MethodImpl(Jit.Inline)]
        private int IndexOf(string name)
        {
            for (int i = 0; i < places.Length; i++)
            {
                if (places[i].Name == name) return i;
            }

            throw NoArgument(name);
        }
    }
}
