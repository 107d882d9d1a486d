// Rebuilds one suspended handler from a save, if the functions that it is in have not changed.
#nullable enable
using System;
using System.Linq;

namespace Gamebake.Scripts
{
    internal static class HandlerRestorer
    {
        /// <summary>Returns null if the handler cannot be resumed, as when one of its functions has changed.</summary>
        public static Handler? Restore(Entity entity, JsonValue saved, Scope?[] scopes, SavedValues values)
        {
            var handler = new Handler
            {
                Entity = entity,
                StartOrder = entity.Machine.Scheduler.StartedCount++,
                Wait = (WaitKind)Array.IndexOf(Snapshot.WaitWords, saved["wait"].AsString()),
                Due = saved["due"].IsAbsent ? 0 : SavedValues.RestoreNumber(saved["due"]),
            };
            var frames = new Frame[saved["frames"].Items.Count];
            for (int i = 0; i < frames.Length; i++)
            {
                if (Locate(entity.Program, saved["frames"][i], scopes) is not Frame frame) return null;
                if (i > 0 && !PlaceAbove(frames[i - 1], frame)) return null;
                if (frame.NumberEnd > CallStack.MaxNumbers || frame.RefEnd > CallStack.MaxRefs) return null;
                frames[i] = frame;
            }

            handler.LayOutLike(frames);
            for (int i = 0; i < frames.Length; i++)
            {
                if (!RestoreRegisters(handler.Frames[i], saved["frames"][i]["variables"], values)) return null;
            }

            return (handler.Wait, handler.Top.Instruction.Op) switch
            {
                (WaitKind.Time or WaitKind.Ready, Op.Wait) => handler,
                (WaitKind.Task or WaitKind.Ready, Op.AwaitNative) => handler,
                (WaitKind.Poll, Op.Poll) => handler,
                _ => null,
            };
        }

        /// <summary>Gives a restored handler a new task to wait for, since the game's tasks are not saved.</summary>
        public static void CallNativeAgain(Machine machine, Handler handler)
        {
            if (handler.HasEnded) return;
            try
            {
                handler.Task = machine.Natives.CallWithTask(handler.Entity, handler.Top, isRepeat: true);
                if (handler.Task is null) machine.Scheduler.MarkReady(handler);
                else handler.Task.Handler = handler;
                if (handler.HasEnded) handler.Task?.Cancel();
            }
            catch (Exception cause)
            {
                machine.Stop(handler.Entity, cause, handler.Frames);
            }
        }

        /// <summary>Returns a frame with no registers, at the saved point of the saved function.</summary>
        private static Frame? Locate(Script script, JsonValue saved, Scope?[] scopes)
        {
            (string name, double hash) = (saved["function"].AsString(), saved["hash"].AsDouble());
            if (Array.Find(script.Routines, each => each.Name == name && each.Hash == hash) is not Routine routine)
            {
                return null;
            }

            int at = Array.FindIndex(routine.SuspendPoints, point => point?.Name == saved["at"].AsString());
            Scope? scope = saved["scope"].IsAbsent ? null : scopes.ElementAtOrDefault(saved["scope"].AsInt32());
            return at < 0 ? null : new Frame { Routine = routine, At = at, Scope = scope };
        }

        /// <summary>Places a frame as the caller's instruction did, and returns whether that could call it.</summary>
        private static bool PlaceAbove(Frame caller, Frame frame)
        {
            Instruction call = caller.Instruction;
            bool isDirect = call.Op == Op.Call;
            frame.Base = isDirect ? caller.Base + call.B : caller.NumberEnd;
            frame.RefBase = isDirect ? caller.RefBase + call.C : caller.RefEnd;
            return isDirect ? caller.Routine.Script.Routines[call.A] == frame.Routine : call.Op == Op.Dispatch;
        }

        private static bool RestoreRegisters(Frame frame, JsonValue saved, SavedValues values)
        {
            TypedRegister[] live = frame.Routine.SuspendPoints[frame.At]!.Live;
            if (live.Length != saved.Items.Count) return false;
            for (int i = 0; i < live.Length; i++)
            {
                ScriptType type = ScriptType.Parse(saved[i][1].AsString());
                if (saved[i][0].AsString() != live[i].Name || values.Restore(type, saved[i][2]) is not Boxed value)
                {
                    return false;
                }

                // The function is unchanged, but a change to another script can change the type that it has for a
                // value.
                if (!type.Is(live[i].Type) && !value.Has(live[i].Type)) return false;
                frame[live[i]] = value;
            }

            return true;
        }
    }
}
