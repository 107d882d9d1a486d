// A call whose callee is found by name at run time, with the caller's registers for its arguments and its result.
#nullable enable
using System;

namespace Gamebake.Scripts
{
    /// <summary>An argument of a call. A positional one has an empty name.</summary>
    internal sealed class Argument : TypedRegister
    {
        public Argument(TypedRegister place, bool isVariable)
            : base(place.Name, place.Type, place.Register) => IsVariable = isVariable;

        /// <summary>Whether the callee's parameter is copied back to this argument.</summary>
        public bool IsVariable { get; }
    }

    internal sealed class CallSite
    {
        private const string CloserPrefix = "(Until ";

        public CallSite(string name, TypedRegister result, Argument[] arguments)
        {
            Name = string.Intern(name);
            Result = result;
            Arguments = arguments;
            HasOutputs = result.Type != ScriptType.Nothing || Array.Exists(arguments, each => each.IsVariable);
            HasListsOrEntities =
                Array.Exists(arguments, each => each.Type.Kind is ScriptTypeKind.List or ScriptTypeKind.Entity);
        }

        public string Name { get; }

        public TypedRegister Result { get; }

        public Argument[] Arguments { get; }

        /// <summary>
        /// Whether the caller takes anything from the call: a result, or an argument that is read back.
        /// </summary>
        public bool HasOutputs { get; }

        public bool HasListsOrEntities { get; }

        /// <summary>For a call of a native that has <c>Until</c>, the call that undoes it.</summary>
        public CallSite? Closer { get; set; }

        /// <summary>
        /// The game's function of this name. Each world reads its scripts anew, so it is that world's.
        /// </summary>
        public BoundFunction? Native { get; set; }

        /// <summary>Returns this site under the closer's own name, if it is named <c>(Until Closer)</c>.</summary>
        public CallSite? AsCloser()
        {
            int length = Name.Length - CloserPrefix.Length - 1;
            bool isCloser = length > 0 && Name.StartsWith(CloserPrefix, StringComparison.Ordinal) && Name.EndsWith(')');
            return isCloser ? new CallSite(Name.Substring(CloserPrefix.Length, length), Result, Arguments) : null;
        }

        /// <summary>Returns the positional argument at an index, or else the one with the parameter's name.</summary>
        public Argument? ArgumentFor(Parameter parameter, int index)
        {
            if (index < Arguments.Length && Arguments[index].Name.Length == 0) return Arguments[index];
            foreach (Argument argument in Arguments)
            {
                if (argument.Name == parameter.Name) return argument;
            }

            return null;
        }
    }
}
