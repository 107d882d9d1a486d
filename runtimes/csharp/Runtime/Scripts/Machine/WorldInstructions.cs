// Runs the instructions that reach beyond a frame: to waits, states, other entities and the game.
#nullable enable
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal static class WorldInstructions
    {
        /// <summary>Runs the instruction that the frame is at, and returns whether the handler must now wait.</summary>
        [MethodImpl(Jit.Optimise)]
        public static bool Execute(Machine machine, Entity self, Frame frame)
        {
            ref readonly Instruction i = ref frame.Instruction;
            Script script = frame.Routine.Script;
            Scheduler scheduler = machine.Scheduler;
            switch (i.Op)
            {
                case Op.Wait:
                    if (double.IsNaN(frame.Number(i.A))) throw new FaultException("the time to wait is not a number");
                    scheduler.PendingWait = (WaitKind.Time, scheduler.Time + frame.Number(i.A), null);
                    return true;
                case Op.Poll:
                    scheduler.PendingWait = (WaitKind.Poll, 0, null);
                    return true;
                case Op.AwaitNative:
                    NativeTask? task = machine.Natives.CallWithTask(self, frame, isRepeat: false);
                    scheduler.PendingWait = (WaitKind.Task, 0, task);
                    return task != null;

                case Op.Send: machine.Calls.Send(Members.RequireEntity(frame.Ref(i.B), frame.Site.Name), frame); break;
                case Op.Broadcast: Broadcast(machine, frame); break;
                case Op.ChangeState: machine.States.Change(self, script.States[i.A]); break;
                case Op.Finish: machine.States.Finish(self); break;
                case Op.Finished: frame.SetBool(i.A, machine.Quests.IsFinished(script.Texts[i.B])); break;
                case Op.Now: frame.SetNumber(i.A, scheduler.Time); break;
                case Op.IsDue: frame.SetBool(i.A, scheduler.IsDue(frame.Number(i.B))); break;
                case Op.Random: frame.SetNumber(i.A, machine.Random.Next()); break;
                case Op.Message: frame[frame.Site.Result] = new Boxed(FillMessage(machine, frame)); break;
                case Op.Spawn: frame.SetRef(i.A, new Boxed(Spawn(machine, frame.Text(i.B)))); break;
                case Op.Find: frame.SetRef(i.A, new Boxed(machine.Population.ById.Find(frame.Text(i.B)))); break;
                case Op.Destroy:
                    if (frame.Ref(i.A).Reference is Entity entity) machine.Population.Destroy(entity);
                    break;
                case Op.Print:
                    machine.Meter.Spend(Meter.PrintSteps);
                    machine.Options.Print(frame.Text(i.A));
                    break;

                case Op.GetVariable:
                    GetVariable(frame, i.A, frame.Ref(i.B), script.Texts[i.C], script.Types[i.D]);
                    break;
                case Op.SetVariable:
                    SetVariable(machine, frame, i.B, frame.Ref(i.A), script.Texts[i.C], script.Types[i.D]);
                    break;
                case Op.GetProperty:
                    Entity owner = Members.RequireEntity(frame.Ref(i.B), script.Texts[i.C]);
                    machine.Natives.GetProperty(owner, script.Texts[i.C], frame, i.A, script.Types[i.D]);
                    break;
                case Op.SetProperty:
                    owner = Members.RequireEntity(frame.Ref(i.A), script.Texts[i.C]);
                    machine.Natives.SetProperty(
                        owner, script.Texts[i.C], Marshaller.Read(frame, i.B, script.Types[i.D]));
                    break;
                default: ValueInstructions.Execute(machine, frame); break;
            }

            return false;
        }

        private static void Broadcast(Machine machine, Frame frame)
        {
            machine.Meter.Spend(machine.Population.ById.Count);
            using Population.Roll roll = machine.Population.TakeRoll();
            for (int i = 0; i < roll.Count; i++) machine.Calls.Send(roll[i], frame);
        }

        private static string FillMessage(Machine machine, Frame frame)
        {
            // The cost does not grow with the text, or a script could run out of steps in one language only.
            machine.Meter.Spend(Meter.MessageSteps);
            JsonValue values = JsonValue.NewObject();
            foreach (Argument each in frame.Site.Arguments)
            {
                values[each.Name] = frame[each].IsNumber
                    ? (JsonValue)frame[each].Number
                    : machine.Meter.TextOf(frame[each]);
            }

            string message = frame.Text(frame.Instruction.B);
            string text =
                machine.Library.Assets.Build.Texts.FormatInScript(frame.Routine.Script.FileKey, message, values);
            return machine.Meter.TextOf(new Boxed(text));
        }

        private static Entity Spawn(Machine machine, string key)
        {
            machine.Meter.Spend(Meter.SpawnSteps);
            int limit = machine.Meter.Limits.Entities;
            if (machine.Population.ById.Count >= limit) throw new FaultException($"there are {limit} entities already");
            return machine.Population.Spawn(key, null, null, default);
        }

        private static void GetVariable(Frame frame, int to, Boxed owner, string name, ScriptType type)
        {
            Entity entity = Members.RequireEntity(owner, name);
            Variable variable = Members.RequireVariable(entity, name);
            if (variable.Type.Is(type)) frame.Copy(to, type, entity.Variables, variable.Register);
            else if (entity.Variables[variable].Shared().TryAs(type, out Boxed value)) frame.Write(to, type, value);
            else throw entity.Variables[variable].NotA(type, $"{name} of {entity.Id}");
        }

        private static void SetVariable(
            Machine machine, Frame frame, int from, Boxed owner, string name, ScriptType type)
        {
            Entity entity = Members.RequireEntity(owner, name);
            Variable variable = Members.RequireVariable(entity, name);
            if (!variable.Type.Is(type))
            {
                Members.SetVariable(machine, entity, name, frame.Read(from, type));
                return;
            }

            if (type.Width == 0) machine.Memory.NoteStore(frame.Read(from, type), entity.Variables[variable]);
            entity.Variables.Copy(variable.Register, type, frame, from);
        }
    }
}
