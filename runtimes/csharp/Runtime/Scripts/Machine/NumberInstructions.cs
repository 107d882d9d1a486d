// The interpreter's inner loop, which runs the instructions on numbers, vectors and numeric variables, and the jumps.
// It calls no method, not even to store a reference, so the compiler can keep all its variables in registers.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal static class NumberInstructions
    {
        /// <summary>
        /// Runs a frame's code from an index on, and returns the index of the first instruction it cannot.
        /// </summary>
        /// <remarks>That includes a division by zero, and a loop that needs another block of steps.</remarks>
        [MethodImpl(Jit.Optimise)]
        public static int Run(Machine machine, Entity entity, Frame frame, int at)
        {
            // The frame addresses the bank of numbers, n, from r on.
            double[] n = frame.Numbers;
            Instruction[] code = frame.Routine.Code;
            int r = frame.Base;
            while (true)
            {
                ref readonly Instruction i = ref code[at++];
                switch (i.Op)
                {
                    case Op.Constant: n[r + i.A] = i.FirstConstant; break;
                    case Op.Move: n[r + i.A] = n[r + i.B]; break;
                    case Op.Add: n[r + i.A] = n[r + i.B] + n[r + i.C]; break;
                    case Op.Subtract: n[r + i.A] = n[r + i.B] - n[r + i.C]; break;
                    case Op.Multiply: n[r + i.A] = n[r + i.B] * n[r + i.C]; break;
                    case Op.Divide when n[r + i.C] != 0: n[r + i.A] = n[r + i.B] / n[r + i.C]; break;
                    case Op.AddConstant: n[r + i.A] = n[r + i.B] + i.FirstConstant; break;
                    case Op.MultiplyByConstant: n[r + i.A] = n[r + i.B] * i.FirstConstant; break;
                    case Op.AddMultiple: n[r + i.A] = n[r + i.B] + n[r + i.C] * i.FirstConstant; break;
                    case Op.MultiplyAndAdd:
                        n[r + i.A] = n[r + i.B] * i.FirstConstant + entity.Program.Numbers[i.D];
                        break;
                    case Op.Negate: n[r + i.A] = -n[r + i.B]; break;
                    case Op.Not: n[r + i.A] = n[r + i.B] == 0 ? 1 : 0; break;
                    case Op.Less: n[r + i.A] = n[r + i.B] < n[r + i.C] ? 1 : 0; break;
                    case Op.LessOrEqual: n[r + i.A] = n[r + i.B] <= n[r + i.C] ? 1 : 0; break;
                    case Op.Equal: n[r + i.A] = n[r + i.B] == n[r + i.C] ? 1 : 0; break;
                    case Op.DeltaTime: n[r + i.A] = machine.Scheduler.DeltaTime; break;
                    case Op.Remainder when AreCounts(n[r + i.B], n[r + i.C]):
                        n[r + i.A] = (int)n[r + i.B] % (int)n[r + i.C];
                        break;
                    case Op.RemainderByConstant when AreCounts(n[r + i.B], i.FirstConstant):
                        n[r + i.A] = (int)n[r + i.B] % (int)i.FirstConstant;
                        break;

                    case Op.MoveVector: VectorMaths.Copy(n, r + i.A, n, r + i.B, i.C); break;
                    case Op.MakeVector: VectorMaths.Make(n, r + i.A, n[r + i.B], n[r + i.C], r + i.D, i.E); break;
                    case Op.AddVectors: VectorMaths.Add(n, r + i.A, r + i.B, r + i.C, i.D); break;
                    case Op.SubtractVectors: VectorMaths.Subtract(n, r + i.A, r + i.B, r + i.C, i.D); break;
                    case Op.MultiplyVectors: VectorMaths.Multiply(n, r + i.A, r + i.B, r + i.C, i.D); break;
                    case Op.Scale: VectorMaths.Scale(n, r + i.A, r + i.B, n[r + i.C], i.D); break;
                    case Op.Dot: n[r + i.A] = VectorMaths.Dot(n, r + i.B, r + i.C, i.D); break;
                    case Op.Length: n[r + i.A] = Math.Sqrt(VectorMaths.Dot(n, r + i.B, r + i.B, i.C)); break;

                    case Op.GetOwn: Load(n, r + i.A, entity.Variables, i.B, i.C); break;
                    case Op.SetOwn: Store(entity.Variables, i.A, n, r + i.B, i.C); break;
                    case Op.GetState: Load(n, r + i.A, frame.Scope!, i.B, i.C); break;
                    case Op.SetState: Store(frame.Scope!, i.A, n, r + i.B, i.C); break;

                    case Op.Jump: at = i.A; break;
                    case Op.JumpIf: if (n[r + i.A] != 0) at = i.B; break;
                    case Op.JumpUnless: if (n[r + i.A] == 0) at = i.B; break;
                    case Op.JumpUnlessLess: if (!(n[r + i.A] < n[r + i.B])) at = i.C; break;
                    case Op.JumpUnlessLessOrEqual: if (!(n[r + i.A] <= n[r + i.B])) at = i.C; break;
                    case Op.JumpUnlessEqual: if (n[r + i.A] != n[r + i.B]) at = i.C; break;
                    case Op.JumpUnlessBelow: if (!(n[r + i.A] < i.FirstConstant)) at = i.C; break;
                    case Op.JumpUnlessAbove: if (!(n[r + i.A] > i.FirstConstant)) at = i.C; break;
                    case Op.Loop when --machine.Meter.StepsLeft >= 0: at = i.A; break;
                    case Op.LoopWhileLess when --machine.Meter.StepsLeft >= 0:
                        if (n[r + i.A] < n[r + i.B]) at = i.C;
                        break;
                    case Op.LoopWhileBelow when --machine.Meter.StepsLeft >= 0:
                        if (n[r + i.A] < i.FirstConstant) at = i.C;
                        break;
                    default: return at - 1;
                }
            }
        }

        /// <summary>Runs an instruction on numbers that the loop has left, because it needs a call.</summary>
        public static void RunRest(Frame frame)
        {
            ref readonly Instruction i = ref frame.Instruction;
            double[] n = frame.Numbers;
            int r = frame.Base;
            switch (i.Op)
            {
                case Op.Divide: n[r + i.A] = n[r + i.B] / Divisor(n[r + i.C]); break;
                case Op.Remainder: n[r + i.A] = n[r + i.B] % Divisor(n[r + i.C]); break;
                case Op.RemainderByConstant: n[r + i.A] = n[r + i.B] % Divisor(i.FirstConstant); break;
                case Op.Maths: n[r + i.A] = Maths.Apply((MathsFunction)i.D, n[r + i.B], n[r + i.C]); break;
                case Op.DivideVector: VectorMaths.Divide(n, r + i.A, r + i.B, Divisor(n[r + i.C]), i.D); break;
                case Op.Normalize: VectorMaths.Normalize(n, r + i.A, r + i.B, i.C); break;
                case Op.Cross: VectorMaths.Cross(n, r + i.A, r + i.B, r + i.C); break;
                case Op.EqualVectors: frame.SetBool(i.A, VectorMaths.AreEqual(n, r + i.B, r + i.C, i.D)); break;
            }
        }

        private static double Divisor(double value) => value != 0 ? value : throw FaultException.DivisionByZero();

        /// <summary>Whether both are positive integers, which divide many times faster than doubles.</summary>
        [MethodImpl(Jit.Inline)]
        private static bool AreCounts(double x, double y) => x > 0 && y > 0 && unchecked((int)x == x && (int)y == y);

        [MethodImpl(Jit.Inline)]
        private static void Load(double[] n, int to, Scope from, int register, int width) =>
            VectorMaths.Copy(n, to, from.Numbers, from.Base + register, width);

        [MethodImpl(Jit.Inline)]
        private static void Store(Scope to, int register, double[] n, int from, int width) =>
            VectorMaths.Copy(to.Numbers, to.Base + register, n, from, width);
    }
}
