// Finds out from its code whether an initialiser only computes a value, so that running it again is harmless.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal static class Effects
    {
        /// <summary>The instructions that change the world or call the game, or depend on the entity or time.</summary>
        private static readonly HashSet<Op> Impure = new HashSet<Op>
        {
            Op.Native, Op.AwaitNative, Op.GetProperty, Op.SetProperty, Op.Print,
            Op.Dispatch, Op.Send, Op.Broadcast, Op.GetVariable, Op.SetVariable, Op.Member, Op.WithMember,
            Op.ChangeState, Op.Finish, Op.Wait, Op.Poll, Op.Spawn, Op.Destroy,
            Op.Self, Op.Find, Op.Finished, Op.Now, Op.IsDue, Op.DeltaTime, Op.Random,
        };

        /// <summary>Returns the variables that an initialiser reads, or null if it does more than compute.</summary>
        public static HashSet<Variable>? InputsOf(Variable variable)
        {
            var inputs = new HashSet<Variable>();
            var reached = new List<Routine>();
            if (variable.Initialiser != null) reached.Add(variable.Initialiser);
            for (int next = 0; next < reached.Count; next++)
            {
                Routine routine = reached[next];
                foreach (Instruction i in routine.Code)
                {
                    switch (i.Op)
                    {
                        case Op.GetOwn or Op.GetOwnRef or Op.GetState or Op.GetStateRef:
                            inputs.Add(Accessed(routine, i.Op, i.B));
                            break;
                        case Op.SetOwn or Op.SetOwnRef or Op.SetState or Op.SetStateRef:
                            if (routine != variable.Initialiser || Accessed(routine, i.Op, i.A) != variable)
                            {
                                return null;
                            }

                            break;
                        case Op.Call when !reached.Contains(routine.Script.Routines[i.A]):
                            reached.Add(routine.Script.Routines[i.A]);
                            break;
                        case Op op when Impure.Contains(op):
                            return null;
                    }
                }
            }

            return inputs;
        }

        /// <summary>Returns the variable that a register is part of. Variables get their registers in order.</summary>
        private static Variable Accessed(Routine routine, Op op, int register)
        {
            bool isOfState = op is Op.GetState or Op.GetStateRef or Op.SetState or Op.SetStateRef;
            bool isNumber = op is Op.GetOwn or Op.SetOwn or Op.GetState or Op.SetState;
            return (isOfState ? routine.State! : routine.Script.Top).Variables
                .Last(each => each.Type.Width > 0 == isNumber && each.Register <= register);
        }
    }
}
