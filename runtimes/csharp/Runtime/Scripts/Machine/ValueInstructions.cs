// Runs the instructions on texts, boxed values, lists and content. Each of them sets its first operand.
#nullable enable
using System;

namespace Gamebake.Scripts
{
    internal static class ValueInstructions
    {
        public static void Execute(Machine machine, Frame frame)
        {
            ref readonly Instruction i = ref frame.Instruction;
            Meter meter = machine.Meter;
            switch (i.Op)
            {
                case Op.Same: frame.SetBool(i.A, AreSame(meter, frame.Ref(i.B), frame.Ref(i.C))); break;
                case Op.Truth: frame.SetBool(i.A, frame.Ref(i.B).IsTruthy); break;
                case Op.Count: frame.SetNumber(i.A, frame.List(i.B).Count); break;
                case Op.Contains: frame.SetBool(i.A, frame.List(i.B).IndexOf(meter, frame.Ref(i.C)) >= 0); break;
                case Op.Unbox:
                    ScriptType type = frame.Routine.Script.Types[i.C];
                    if (frame.Ref(i.B).Reference is ScriptList list) meter.SpendOnItems(list.Size);
                    frame.Write(i.A, type, frame.Ref(i.B).As(type));
                    break;
                default: frame.SetRef(i.A, Evaluate(machine, frame, i)); break;
            }
        }

        /// <summary>Returns the result of an instruction that sets a reference register.</summary>
        private static Boxed Evaluate(Machine machine, Frame frame, in Instruction i)
        {
            Script script = frame.Routine.Script;
            Meter meter = machine.Meter;
            switch (i.Op)
            {
                case Op.Text: return new Boxed(script.Texts[i.B]);
                case Op.Null: return default;
                case Op.NoResult: return Boxed.NoResult;
                case Op.Box: return frame.Read(i.B, script.Types[i.C]);
                case Op.Join: return new Boxed(meter.Join(frame.Text(i.B), frame.Text(i.C)));
                case Op.Operate: return Operators.Apply(meter, script.Texts[i.D], frame.Ref(i.B), frame.Ref(i.C));
                case Op.ToText:
                    if (frame.Ref(i.B).Reference is ScriptList list) meter.Spend(list.Size);
                    return new Boxed(meter.TextOf(frame.Ref(i.B)));

                case Op.NewList: return new Boxed(ScriptList.Empty);
                case Op.Share: return frame.Ref(i.B).Shared();
                case Op.Item: return frame.List(i.B).ItemAt(frame.Number(i.C));
                case Op.WithItem: return new Boxed(frame.List(i.B).WithItem(meter, frame.Number(i.C), frame.Ref(i.D)));
                case Op.Append: return new Boxed(frame.List(i.B).Append(meter, frame.Ref(i.C)));
                case Op.RemoveAt: return new Boxed(frame.List(i.B).RemoveAt(meter, frame.Number(i.C)));
                case Op.Remove:
                    int index = frame.List(i.B).IndexOf(meter, frame.Ref(i.C));
                    return index < 0 ? frame.Ref(i.B) : new Boxed(frame.List(i.B).RemoveAt(meter, index));

                case Op.Asset:
                    return new Boxed(machine.Library.Assets.Get(script.Types[i.C].ContentPath[0], frame.Text(i.B)));
                case Op.Field:
                    return frame.Ref(i.B).Reference is ContentObject owner
                        ? machine.Library.Assets.Field(owner, frame.Text(i.C), script.Types[i.D], script.Texts[i.E])
                        : Boxed.Unset(script.Types[i.D]);
                case Op.Insist:
                    return frame.Ref(i.B).Reference != null
                        ? frame.Ref(i.B)
                        : throw new FaultException($"this is null, so it has no {script.Texts[i.C]}");
                case Op.Member: return Members.Get(machine, frame.Ref(i.B), frame.Ref(i.C));
                case Op.WithMember: return Members.With(machine, frame.Ref(i.B), frame.Ref(i.C), frame.Ref(i.D));
                default: throw new NotSupportedException($"this runtime lacks the instruction {(int)i.Op}");
            }
        }

        private static bool AreSame(Meter meter, Boxed left, Boxed right)
        {
            if (left.Reference is string text && right.Reference is string other)
            {
                meter.SpendOnItems(Math.Min(text.Length, other.Length));
            }
            else if (left.Reference != right.Reference)
            {
                meter.SpendOnItems(ScriptList.SizeOf(left));
            }

            return left.IsSameAs(right);
        }
    }
}
