// Runs a handler's code. This loop makes calls and moves references, and passes the other instructions to
// NumberInstructions, WorldInstructions and ValueInstructions. docs/specification/bytecode.md says what each means.
#nullable enable
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal static class Interpreter
    {
        /// <summary>Runs the frames from an index up until they end or wait. A script's mistake is thrown.</summary>
        [MethodImpl(Jit.Optimise)]
        public static RunState Execute(Machine machine, Entity entity, int floor)
        {
            Frame frame = machine.Stack.Top;
            for (int next = frame.At; ;)
            {
                int at = NumberInstructions.Run(machine, entity, frame, next);
                ref readonly Instruction i = ref frame.Routine.Code[at];
                next = at + 1;
                switch (i.Op)
                {
                    case Op.Self: frame.SetRef(i.A, new Boxed(entity)); continue;
                    case Op.MoveRef: frame.SetRef(i.A, frame.Ref(i.B)); continue;
                    case Op.GetOwnRef: frame.SetRef(i.A, entity.Variables.Ref(i.B)); continue;
                    case Op.SetOwnRef: Store(machine, entity.Variables, i.A, frame.Ref(i.B)); continue;
                    case Op.GetStateRef: frame.SetRef(i.A, frame.Scope!.Ref(i.B)); continue;
                    case Op.SetStateRef: Store(machine, frame.Scope!, i.A, frame.Ref(i.B)); continue;
                    case Op.Return:
                        if (machine.Stack.Depth - 1 == floor) return RunState.Ended;
                        frame = ReturnFrom(machine.Stack, frame);
                        next = frame.At + 1;
                        continue;

                    case Op.Native:
                        frame.At = at;
                        machine.Natives.Call(entity, frame.Ref(i.B), frame, i.Site!);
                        break;
                    case Op.Call:
                        BeginCall(machine, frame, at, floor);
                        Routine callee = entity.Program.Routines[i.A];
                        frame = machine.Stack.Push(
                            callee, frame.ScopeFor(callee, entity), frame.Base + i.B, frame.RefBase + i.C);
                        next = 0;
                        continue;
                    case Op.Dispatch:
                        BeginCall(machine, frame, at, floor);
                        if (!machine.Calls.Dispatch(entity, frame)) break;
                        (frame, next) = (machine.Stack.Top, 0);
                        continue;
                    case Op.Loop or Op.LoopWhileLess or Op.LoopWhileBelow:
                        // The loop has counted the step that it lacked, and counts it again when it runs once more.
                        frame.At = next = at;
                        machine.Meter.Refill();
                        machine.Meter.StepsLeft++;
                        continue;
                    case Op.Divide or Op.Remainder or Op.RemainderByConstant or Op.Maths:
                    case Op.DivideVector or Op.Normalize or Op.Cross or Op.EqualVectors:
                        frame.At = at;
                        NumberInstructions.RunRest(frame);
                        continue;
                    default:
                        frame.At = at;
                        bool waits = WorldInstructions.Execute(machine, entity, frame);
                        if (waits && entity.IsRunning) return RunState.Suspended;
                        break;
                }

                // The cases that come here may have run other code, which can stop or destroy this entity.
                if (!entity.IsRunning) return RunState.Halted;
            }
        }

        [MethodImpl(Jit.Inline)]
        private static void BeginCall(Machine machine, Frame frame, int at, int floor)
        {
            frame.At = at;
            machine.Meter.Spend(1);
            if (machine.Stack.Depth - floor >= machine.Meter.Limits.CallDepth) throw TooDeep(machine.Meter.Limits);
        }

        /// <summary>Takes a callee off the stack, and returns its caller.</summary>
        [MethodImpl(Jit.Inline)]
        private static Frame ReturnFrom(CallStack stack, Frame callee)
        {
            stack.Depth--;
            Frame caller = stack.Top;
            if (caller.Instruction.Op != Op.Call) Calls.CopyResultsBack(caller.Site, caller, callee, hasResult: true);
            return caller;
        }

        private static FaultException TooDeep(ScriptLimits limits) => new FaultException(
            $"calls are nested more than {limits.CallDepth} deep; does a function never stop calling itself?");

        private static void Store(Machine machine, Scope to, int register, Boxed value) =>
            to.SetRef(register, machine.Memory.NoteStore(value, to.Ref(register)));
    }
}
