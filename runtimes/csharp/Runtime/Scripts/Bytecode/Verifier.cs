// Checks one function's stored code, and decodes it into instructions. The verifier refuses code that could reach
// outside its own registers, or loop without spending steps.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    /// <summary>A reason why bytecode cannot run. ScriptReader.cs turns it into the runtime's exception.</summary>
    internal sealed class BadBytecodeException : Exception
    {
        public BadBytecodeException(string message)
            : base(message)
        {
        }
    }

    internal sealed class Verifier
    {
        private const int MaxOperands = 5;

        private readonly Routine routine;
        private readonly Script script;
        private readonly string name;
        private readonly int[] code;

        /// <summary>The offset of each instruction in the stored code.</summary>
        private readonly List<int> offsets = new List<int>();

        /// <summary>The sites that are known to fit this function's frame, so that none is checked twice.</summary>
        private readonly HashSet<CallSite> checkedSites = new HashSet<CallSite>();

        public Verifier(Routine routine, string name, int[] code)
        {
            this.routine = routine;
            this.name = name;
            this.code = code;
            script = routine.Script;
            int offset = 0;
            for (; offset < code.Length; offset += 1 + OpCodes.Operands[code[offset]].Length)
            {
                if (!IsInBounds(code[offset], OpCodes.Operands.Length)) throw Bad("has an unknown instruction", offset);
                offsets.Add(offset);
            }

            Check(offset == code.Length && offset > 0 && code[offsets.Last()] == (int)Op.Return, $"{name} has no end");
        }

        public static void Check(bool condition, string message)
        {
            if (!condition) throw new BadBytecodeException(message);
        }

        public static bool IsInBounds(int index, int count, int width = 1) =>
            index >= 0 && (long)index + width <= count;

        /// <summary>Fills in the routine's code, and its lines from a table of offsets and lines in turn.</summary>
        public void Decode(int[] lineTable)
        {
            routine.Code = new Instruction[offsets.Count];
            routine.Lines = new int[offsets.Count];
            routine.SuspendPoints = new SuspendPoint?[offsets.Count];
            int[] operands = new int[MaxOperands];
            for (int i = 0, row = 0, line = 0; i < offsets.Count; i++)
            {
                for (; row + 1 < lineTable.Length && lineTable[row] <= offsets[i]; row += 2) line = lineTable[row + 1];
                routine.Lines[i] = line;
                routine.Code[i] = DecodeAt(offsets[i], operands);
            }
        }

        public void AddSuspendPoint(int offset, SuspendPoint point)
        {
            int index = offsets.BinarySearch(offset);
            Check(index >= 0 && point.Live.All(IsInFrame), $"{name} has a bad stop");
            routine.SuspendPoints[index] = point;
        }

        private Instruction DecodeAt(int offset, int[] operands)
        {
            OperandKind[] kinds = OpCodes.Operands[code[offset]];
            Array.Clear(operands, 0, operands.Length);
            Array.Copy(code, offset + 1, operands, 0, kinds.Length);
            int width = 0;
            ScriptType type = ScriptType.Any;
            double firstConstant = 0;
            CallSite? site = null;

            // A width or a type comes after the operands whose bounds depend on it.
            for (int i = kinds.Length - 1; i >= 0; i--)
            {
                int value = operands[i];
                if (!IsValid(kinds[i], value, offset, width, type)) throw Bad("has a bad operand", offset);
                switch (kinds[i])
                {
                    case OperandKind.Width1to3 or OperandKind.Width2to3 or OperandKind.Width3:
                        width = value;
                        break;
                    case OperandKind.Type:
                        type = script.Types[value] ??= ScriptType.Parse(script.Texts[value]);
                        break;
                    case OperandKind.Constant:
                        firstConstant = script.Numbers[value];
                        break;
                    case OperandKind.CallSite:
                        site = script.Sites[value];
                        break;
                    case OperandKind.LaterOffset or OperandKind.AnyOffset:
                        operands[i] = offsets.BinarySearch(value);
                        break;
                }
            }

            return new Instruction((Op)code[offset], operands, firstConstant, site);
        }

        private bool IsValid(OperandKind kind, int value, int offset, int width, ScriptType type) => kind switch
        {
            OperandKind.Number => IsInBounds(value, routine.NumberCount),
            OperandKind.Numbers => IsInBounds(value, routine.NumberCount, width),
            OperandKind.Ref => IsInBounds(value, routine.RefCount),
            OperandKind.Value => IsInFrame(type, value),
            OperandKind.EntityNumbers => IsInBounds(value, script.Top.Layout.NumberCount, width),
            OperandKind.EntityRef => IsInBounds(value, script.Top.Layout.RefCount),
            OperandKind.StateNumbers => IsInBounds(value, routine.State?.Layout.NumberCount ?? 0, width),
            OperandKind.StateRef => IsInBounds(value, routine.State?.Layout.RefCount ?? 0),
            OperandKind.NumberBase => IsInBounds(value, routine.NumberCount, 0),
            OperandKind.RefBase => IsInBounds(value, routine.RefCount, 0),
            OperandKind.Width1to3 => value is >= 1 and <= 3,
            OperandKind.Width2to3 => value is 2 or 3,
            OperandKind.Width3 => value is 3,
            OperandKind.Constant => IsInBounds(value, script.Numbers.Length),
            OperandKind.Text or OperandKind.Type => IsInBounds(value, script.Texts.Length),
            OperandKind.Function => IsInBounds(value, script.Routines.Length) && CanCall(script.Routines[value]),
            OperandKind.CallSite => IsInBounds(value, script.Sites.Length) && IsInFrame(script.Sites[value]),
            OperandKind.State => IsInBounds(value, script.States.Length),
            OperandKind.Maths => IsInBounds(value, OpCodes.MathsNames.Length),
            OperandKind.LaterOffset => value > offset && offsets.BinarySearch(value) >= 0,
            OperandKind.AnyOffset => offsets.BinarySearch(value) >= 0,
            _ => false,
        };

        private bool CanCall(Routine callee) => callee.State is null || callee.State == routine.State;

        private bool IsInFrame(CallSite site) =>
            !checkedSites.Add(site)
            || (IsInFrame(site.Result)
                && site.Arguments.All(IsInFrame)
                && (site.Closer?.Arguments.All(IsInFrame) ?? true));

        private bool IsInFrame(TypedRegister place) => IsInFrame(place.Type, place.Register);

        private bool IsInFrame(ScriptType type, int register) =>
            type == ScriptType.Nothing
            || (type.Width > 0
                ? IsInBounds(register, routine.NumberCount, type.Width)
                : IsInBounds(register, routine.RefCount));

        private BadBytecodeException Bad(string what, int offset) =>
            new BadBytecodeException(FormattableString.Invariant($"{name} {what} at {offset}"));
    }
}
