// Values by name, which the game gives to a script. The first few lie in the struct, so most events allocate nothing.
#nullable enable
using System;

namespace Gamebake
{
    /// <summary>
    /// The arguments of an event, or the variables of a new entity: <c>new ScriptArguments { ["damage"] = 3 }</c>. Up
    /// to six need no allocation.
    /// </summary>
    public struct ScriptArguments
    {
        private const int Inline = 6;

        private (string Name, ScriptValue Value) first, second, third, fourth, fifth, sixth;

        /// <summary>The further entries. The array is replaced and never changed, so copies stay apart.</summary>
        private (string Name, ScriptValue Value)[]? rest;

        internal int Count { get; private set; }

        /// <summary>The value that has a name, or no value.</summary>
        public ScriptValue this[string name]
        {
            readonly get => IndexOf(name) is int index && index < Count ? At(index).Value : default;
            set
            {
                int index = IndexOf(name);
                Count = Math.Max(Count, index + 1);
                switch (index)
                {
                    case 0: first = (name, value); break;
                    case 1: second = (name, value); break;
                    case 2: third = (name, value); break;
                    case 3: fourth = (name, value); break;
                    case 4: fifth = (name, value); break;
                    case 5: sixth = (name, value); break;
                    default:
                        var copy = new (string, ScriptValue)[Count - Inline];
                        rest?.CopyTo(copy, 0);
                        copy[index - Inline] = (name, value);
                        rest = copy;
                        break;
                }
            }
        }

        /// <summary>
        /// Takes the members of an asset's object, such as one with <c>x-variables-of</c>, if it has one.
        /// </summary>
        public static ScriptArguments From(ContentValue members)
        {
            var arguments = default(ScriptArguments);
            if (!members.HasValue) return arguments;
            foreach ((string name, ContentValue value) in members.Members) arguments[name] = value;
            return arguments;
        }

        internal readonly (string Name, ScriptValue Value) At(int index) => index switch
        {
            0 => first,
            1 => second,
            2 => third,
            3 => fourth,
            4 => fifth,
            5 => sixth,
            _ => rest![index - Inline],
        };

        /// <summary>Returns the index of a name, or the count if it is not there.</summary>
        private readonly int IndexOf(string name)
        {
            int index = 0;
            while (index < Count && At(index).Name != name) index++;
            return index;
        }
    }
}
