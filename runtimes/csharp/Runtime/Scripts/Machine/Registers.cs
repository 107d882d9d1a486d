// The storage for variables and calls. Numbers, booleans and vectors lie unboxed in an array of doubles, so that
// arithmetic allocates nothing, and every other value lies in an array of references.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    /// <summary>A window onto the two banks, whose register 0 is at Base and at RefBase.</summary>
    internal abstract class Registers
    {
        public double[] Numbers = Array.Empty<double>();
        public Boxed[] Refs = Array.Empty<Boxed>();
        public int Base;
        public int RefBase;

        public Boxed this[TypedRegister place]
        {
            get => Read(place.Register, place.Type);
            set => Write(place.Register, place.Type, value);
        }

        [MethodImpl(Jit.Inline)]
        public Boxed Ref(int register) => Refs[RefBase + register];

        // The stack's Refs can be replaced while a value is computed. A method reads the field after its argument.
        [MethodImpl(Jit.Inline)]
        public void SetRef(int register, Boxed value) => Refs[RefBase + register] = value;

        // The verifier does not know what a reference register holds, so damaged bytecode can fail these casts.
        public string Text(int register) => Ref(register).Reference as string ?? throw WrongValue();

        public ScriptList List(int register) => Ref(register).Reference as ScriptList ?? throw WrongValue();

        [MethodImpl(Jit.Inline)]
        public double Number(int register) => Numbers[Base + register];

        [MethodImpl(Jit.Inline)]
        public void SetNumber(int register, double value) => Numbers[Base + register] = value;

        public void SetBool(int register, bool value) => Numbers[Base + register] = value ? 1 : 0;

        public Boxed Read(int register, ScriptType type) => type.Kind switch
        {
            ScriptTypeKind.Number => new Boxed(Number(register)),
            ScriptTypeKind.Bool => new Boxed(Number(register) != 0),
            ScriptTypeKind.Vec2 => new Boxed(new Vector(2, Number(register), Number(register + 1), 0)),
            ScriptTypeKind.Vec3 =>
                new Boxed(new Vector(3, Number(register), Number(register + 1), Number(register + 2))),
            ScriptTypeKind.Nothing => Boxed.NoResult,
            _ => Ref(register),
        };

        public void Write(int register, ScriptType type, Boxed value)
        {
            if (type.Width == 1)
            {
                SetNumber(register, value.Number);
            }
            else if (type.Width > 1)
            {
                var vector = value.Reference as Vector ?? throw WrongValue();
                for (int axis = 0; axis < type.Width; axis++) SetNumber(register + axis, vector[axis]);
            }
            else if (type != ScriptType.Nothing)
            {
                SetRef(register, value);
            }
        }

        public void Copy(int register, ScriptType type, Registers from, int fromRegister)
        {
            if (type.Width == 0) Write(register, type, from.Read(fromRegister, type));
            for (int i = 0; i < type.Width; i++) SetNumber(register + i, from.Number(fromRegister + i));
        }

        private static FaultException WrongValue() =>
            new FaultException("a register holds the wrong kind of value; the script is damaged");
    }

    /// <summary>The values of an entity's top-level variables, or of a state's from one entry into it.</summary>
    internal sealed class Scope : Registers
    {
        public Scope(ScopeDefinition definition, double[] numbers, int start)
        {
            (Definition, Numbers, Base) = (definition, numbers, start);
            Reset(definition);
        }

        public ScopeDefinition Definition { get; private set; }

        /// <summary>The definition's OnUpdate. This copy saves each turn a cache miss.</summary>
        public Routine? OnUpdate { get; private set; }

        /// <summary>Whether a run of the state's OnUpdate is suspended, in which case no other may start.</summary>
        public bool IsUpdateSuspended { get; set; }

        /// <summary>
        /// Makes this a scope of a definition whose numbers it has room for, with all variables unset.
        /// </summary>
        [MethodImpl(Jit.Optimise)]
        public void Reset(ScopeDefinition definition)
        {
            (Definition, OnUpdate) = (definition, definition.OnUpdate);
            IsUpdateSuspended = false;
            RegisterLayout layout = definition.Layout;
            for (int i = 0; i < layout.NumberCount; i++) SetNumber(i, 0);
            if (Refs.Length < layout.RefCount) Refs = new Boxed[layout.RefCount];
            if (Refs.Length == 0) return;
            Array.Clear(Refs, 0, Refs.Length);
            foreach (Variable variable in definition.Variables) this[variable] = Boxed.Unset(variable.Type);
        }
    }

    /// <summary>Lays the numbers of many scopes side by side, so that an update misses the cache less often.</summary>
    internal sealed class ScopeArena
    {
        private const int BlockSize = 1024;

        private double[] block = Array.Empty<double>();
        private int used;

        public Scope Allocate(ScopeDefinition definition, int numberCount)
        {
            if (used + numberCount > block.Length) (block, used) = (new double[Math.Max(numberCount, BlockSize)], 0);
            used += numberCount;
            return new Scope(definition, block, used - numberCount);
        }
    }

    /// <summary>The registers and the progress of one call of a function.</summary>
    internal sealed class Frame : Registers
    {
        public Routine Routine = null!;

        /// <summary>The function's state or, for a top-level function, the state in which it was called.</summary>
        public Scope? Scope;

        /// <summary>The index of the current instruction. The interpreter sets it only when it may be needed.</summary>
        public int At;

        public int NumberEnd => Base + Routine.NumberCount;

        public int RefEnd => RefBase + Routine.RefCount;

        public int Line => Routine.Lines[At];

        public ref readonly Instruction Instruction => ref Routine.Code[At];

        /// <summary>The site of the current instruction, which must have one.</summary>
        public CallSite Site => Instruction.Site!;

        /// <summary>Returns the state that a function sees if this frame calls it.</summary>
        /// <remarks>If the entity has left the callee's state meanwhile, this frame still has its variables.</remarks>
        [MethodImpl(Jit.Inline)]
        public Scope? ScopeFor(Routine callee, Entity entity) =>
            callee.State is null || callee.State == entity.Scope?.Definition ? entity.Scope : Scope;
    }
}
