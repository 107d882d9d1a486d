// A function of a script, ready to run. Its code is an array of instructions of one size, so that fetching one takes a
// single bounds check. Every position in it is an index into that array, and not an offset in the stored code.
#nullable enable
using System;

namespace Gamebake.Scripts
{
    /// <summary>An opcode, and its operands in the order of the table in OpCodes.cs.</summary>
    internal readonly struct Instruction
    {
        public readonly Op Op;
        public readonly int A, B, C, D, E;

        // These are what operands name in the script's tables. With many scripts, each look-up would miss the cache.
        public readonly double FirstConstant;
        public readonly CallSite? Site;

        public Instruction(Op op, int[] operands, double firstConstant, CallSite? site)
        {
            (Op, A, B, C, D, E) = (op, operands[0], operands[1], operands[2], operands[3], operands[4]);
            (FirstConstant, Site) = (firstConstant, site);
        }
    }

    internal sealed class Parameter : TypedRegister
    {
        public Parameter(string name, ScriptType type, bool hasDefault, RegisterLayout layout)
            : base(name, type, layout.Add(type)) => GivenRegister = hasDefault ? layout.Add(ScriptType.Bool) : -1;

        /// <summary>The register that says whether the caller gave this argument, or -1 if it has no default.</summary>
        public int GivenRegister { get; }
    }

    /// <summary>An instruction at which a handler may be suspended. Saves name it, as in <c>Wait#2</c>.</summary>
    internal sealed class SuspendPoint
    {
        public SuspendPoint(string name, TypedRegister[] live)
        {
            Name = name;
            Live = live;
        }

        public string Name { get; }

        /// <summary>The registers whose values may be needed after the wait.</summary>
        public TypedRegister[] Live { get; }
    }

    internal sealed class Routine
    {
        public Routine(Script script, ScopeDefinition? state, string name, TypedRegister result, Parameter[] parameters)
        {
            Script = script;
            State = state;
            Name = state is null ? name : $"{state.Name}.{name}";
            Result = result;
            Parameters = parameters;
        }

        public Script Script { get; }

        /// <summary>The state that declares the function, or null for the top level.</summary>
        public ScopeDefinition? State { get; }

        /// <summary>The name in stack traces and saves: <c>Function</c>, or <c>State.Function</c>.</summary>
        public string Name { get; }

        public TypedRegister Result { get; }

        public Parameter[] Parameters { get; }

        /// <summary>A hash of the function's tokens. A saved handler is resumed only if this is unchanged.</summary>
        public double Hash { get; set; }

        public int NumberCount { get; set; }

        public int RefCount { get; set; }

        public Instruction[] Code { get; set; } = Array.Empty<Instruction>();

        /// <summary>The source line of each instruction, or 0 if the build has no line tables.</summary>
        public int[] Lines { get; set; } = Array.Empty<int>();

        /// <summary>The suspend point of each instruction that has one.</summary>
        public SuspendPoint?[] SuspendPoints { get; set; } = Array.Empty<SuspendPoint?>();
    }
}
