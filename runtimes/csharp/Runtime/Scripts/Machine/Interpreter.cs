// The interpreter's inner loop, which runs the instructions for numbers, vectors, variables, jumps and calls, and
// allocates nothing. The others are in WorldInstructions.cs and ValueInstructions.cs. OpCodes.cs says what each means.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal static class Interpreter
    {
        /// <summary>Runs the frames from an index up until they end or wait. A script's mistake is thrown.</summary>
        public static RunState Execute(Machine machine, Entity entity, int floor)
        {
            CallStack stack = machine.Stack;
            Meter meter = machine.Meter;
            Frame frame = stack.Top;

            // The running frame addresses the bank of numbers, n, from r on.
            double[] n = stack.Numbers, constants = entity.Program.Numbers;
            Instruction[] code = frame.Routine.Code;
            int r = frame.Base, next = frame.At;
            while (true)
            {
                ref readonly Instruction i = ref code[next++];
                switch (i.Op)
                {
                    case Op.Constant: n[r + i.A] = constants[i.B]; continue;
                    case Op.Move: n[r + i.A] = n[r + i.B]; continue;
                    case Op.Add: n[r + i.A] = n[r + i.B] + n[r + i.C]; continue;
                    case Op.Subtract: n[r + i.A] = n[r + i.B] - n[r + i.C]; continue;
                    case Op.Multiply: n[r + i.A] = n[r + i.B] * n[r + i.C]; continue;
                    case Op.Divide: n[r + i.A] = n[r + i.B] / Divisor(n[r + i.C], frame, next); continue;
                    case Op.AddConstant: n[r + i.A] = n[r + i.B] + constants[i.C]; continue;
                    case Op.MultiplyByConstant: n[r + i.A] = n[r + i.B] * constants[i.C]; continue;
                    case Op.AddMultiple: n[r + i.A] = n[r + i.B] + n[r + i.C] * constants[i.D]; continue;
                    case Op.MultiplyAndAdd: n[r + i.A] = n[r + i.B] * constants[i.C] + constants[i.D]; continue;
                    case Op.Negate: n[r + i.A] = -n[r + i.B]; continue;
                    case Op.Not: n[r + i.A] = n[r + i.B] == 0 ? 1 : 0; continue;
                    case Op.Less: n[r + i.A] = n[r + i.B] < n[r + i.C] ? 1 : 0; continue;
                    case Op.LessOrEqual: n[r + i.A] = n[r + i.B] <= n[r + i.C] ? 1 : 0; continue;
                    case Op.Equal: n[r + i.A] = n[r + i.B] == n[r + i.C] ? 1 : 0; continue;
                    case Op.DeltaTime: n[r + i.A] = machine.Scheduler.DeltaTime; continue;
                    case Op.Remainder:
                        n[r + i.A] = Maths.Remainder(n[r + i.B], Divisor(n[r + i.C], frame, next));
                        continue;
                    case Op.RemainderByConstant:
                        n[r + i.A] = Maths.Remainder(n[r + i.B], Divisor(constants[i.C], frame, next));
                        continue;
                    case Op.Maths:
                        frame.At = next - 1;
                        n[r + i.A] = Maths.Apply((MathsFunction)i.D, n[r + i.B], n[r + i.C]);
                        continue;

                    case Op.MoveVector: VectorMaths.Copy(n, r + i.A, n, r + i.B, i.C); continue;
                    case Op.MakeVector: VectorMaths.Make(n, r + i.A, n[r + i.B], n[r + i.C], r + i.D, i.E); continue;
                    case Op.AddVectors: VectorMaths.Add(n, r + i.A, r + i.B, r + i.C, i.D); continue;
                    case Op.SubtractVectors: VectorMaths.Subtract(n, r + i.A, r + i.B, r + i.C, i.D); continue;
                    case Op.MultiplyVectors: VectorMaths.Multiply(n, r + i.A, r + i.B, r + i.C, i.D); continue;
                    case Op.Scale: VectorMaths.Scale(n, r + i.A, r + i.B, n[r + i.C], i.D); continue;
                    case Op.Dot: n[r + i.A] = VectorMaths.Dot(n, r + i.B, r + i.C, i.D); continue;
                    case Op.Length: n[r + i.A] = Math.Sqrt(VectorMaths.Dot(n, r + i.B, r + i.B, i.C)); continue;
                    case Op.Normalize: VectorMaths.Normalize(n, r + i.A, r + i.B, i.C); continue;
                    case Op.Cross: VectorMaths.Cross(n, r + i.A, r + i.B, r + i.C); continue;
                    case Op.EqualVectors: n[r + i.A] = VectorMaths.AreEqual(n, r + i.B, r + i.C, i.D) ? 1 : 0; continue;
                    case Op.DivideVector:
                        VectorMaths.Divide(n, r + i.A, r + i.B, Divisor(n[r + i.C], frame, next), i.D);
                        continue;

                    case Op.GetOwn: Load(n, r + i.A, entity.Variables, i.B, i.C); continue;
                    case Op.SetOwn: Store(entity.Variables, i.A, n, r + i.B, i.C); continue;
                    case Op.GetState: Load(n, r + i.A, frame.Scope!, i.B, i.C); continue;
                    case Op.SetState: Store(frame.Scope!, i.A, n, r + i.B, i.C); continue;
                    case Op.GetOwnRef: frame.SetRef(i.A, entity.Variables.Ref(i.B)); continue;
                    case Op.SetOwnRef: StoreRef(machine, entity.Variables, i.A, frame.Ref(i.B)); continue;
                    case Op.GetStateRef: frame.SetRef(i.A, frame.Scope!.Ref(i.B)); continue;
                    case Op.SetStateRef: StoreRef(machine, frame.Scope!, i.A, frame.Ref(i.B)); continue;
                    case Op.MoveRef: frame.SetRef(i.A, frame.Ref(i.B)); continue;
                    case Op.Self: frame.SetRef(i.A, new Boxed(entity)); continue;

                    case Op.Jump: next = i.A; continue;
                    case Op.JumpIf: if (n[r + i.A] != 0) next = i.B; continue;
                    case Op.JumpUnless: if (n[r + i.A] == 0) next = i.B; continue;
                    case Op.JumpUnlessLess: if (!(n[r + i.A] < n[r + i.B])) next = i.C; continue;
                    case Op.JumpUnlessLessOrEqual: if (!(n[r + i.A] <= n[r + i.B])) next = i.C; continue;
                    case Op.JumpUnlessEqual: if (n[r + i.A] != n[r + i.B]) next = i.C; continue;
                    case Op.JumpUnlessBelow: if (!(n[r + i.A] < constants[i.B])) next = i.C; continue;
                    case Op.JumpUnlessAbove: if (!(n[r + i.A] > constants[i.B])) next = i.C; continue;
                    case Op.Loop:
                        SpendStep(meter, frame, next);
                        next = i.A;
                        continue;
                    case Op.LoopWhileLess:
                        SpendStep(meter, frame, next);
                        if (n[r + i.A] < n[r + i.B]) next = i.C;
                        continue;
                    case Op.LoopWhileBelow:
                        SpendStep(meter, frame, next);
                        if (n[r + i.A] < constants[i.B]) next = i.C;
                        continue;

                    case Op.Call:
                        BeginCall(machine, frame, next, floor);
                        Routine routine = entity.Program.Routines[i.A];
                        frame = stack.Push(routine, frame.ScopeFor(routine, entity), r + i.B, frame.RefBase + i.C);
                        (code, r, next) = (routine.Code, frame.Base, 0);
                        continue;
                    case Op.Dispatch:
                        BeginCall(machine, frame, next, floor);
                        if (!machine.Calls.Dispatch(entity, frame)) break;
                        frame = stack.Top;
                        (code, r, next) = (frame.Routine.Code, frame.Base, 0);
                        continue;
                    case Op.Return:
                        if (stack.Depth - 1 == floor) return RunState.Ended;
                        Frame callee = frame;
                        stack.Depth--;
                        frame = stack.Top;
                        (code, r, next) = (frame.Routine.Code, frame.Base, frame.At + 1);
                        if (code[frame.At].Op != Op.Call) Calls.CopyResultsBack(frame.Site, frame, callee, true);
                        continue;
                    case Op.Native:
                        frame.At = next - 1;
                        machine.Natives.Call(entity, frame.Ref(i.B), frame, entity.Program.Sites[i.A]);
                        break;
                    default:
                        frame.At = next - 1;
                        if (WorldInstructions.Execute(machine, entity, frame) && entity.IsRunning) return RunState.Suspended;
                        break;
                }

                // The cases that come here may have run other code, which can stop or destroy this entity.
                if (!entity.IsRunning) return RunState.Halted;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static double Divisor(double value, Frame frame, int next)
        {
            if (value != 0) return value;
            frame.At = next - 1;
            throw FaultException.DivisionByZero();
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void SpendStep(Meter meter, Frame frame, int next)
        {
            if (--meter.StepsLeft >= 0) return;
            frame.At = next - 1;
            meter.Refill();
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void BeginCall(Machine machine, Frame frame, int next, int floor)
        {
            frame.At = next - 1;
            machine.Meter.Spend(1);
            if (machine.Stack.Depth - floor >= machine.Meter.Limits.CallDepth) throw TooDeep(machine.Meter.Limits);
        }

        private static FaultException TooDeep(ScriptLimits limits) => new FaultException(
            $"calls are nested more than {limits.CallDepth} deep; does a function never stop calling itself?");

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void Load(double[] n, int to, Scope from, int register, int width) =>
            VectorMaths.Copy(n, to, from.Numbers, from.Base + register, width);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void Store(Scope to, int register, double[] n, int from, int width) =>
            VectorMaths.Copy(to.Numbers, to.Base + register, n, from, width);

        private static void StoreRef(Machine machine, Scope to, int register, Boxed value) =>
            to.SetRef(register, machine.Memory.NoteStore(value, to.Ref(register)));
    }
}
