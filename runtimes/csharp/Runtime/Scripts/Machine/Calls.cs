// Calls whose function is found by name at run time, because it depends on the entity's state or on which script the
// entity has. Their arguments are matched to parameters at run time too.
#nullable enable
namespace Gamebake.Scripts
{
    internal sealed class Calls
    {
        private readonly Machine machine;

        public Calls(Machine machine) => this.machine = machine;

        /// <summary>Copies a finished callee's parameters and result to the caller's registers for them.</summary>
        public static void CopyResultsBack(CallSite site, Frame caller, Frame callee, bool hasResult)
        {
            if (!site.HasOutputs) return;
            Parameter[] parameters = callee.Routine.Parameters;
            for (int i = 0; i < parameters.Length; i++)
            {
                if (site.ArgumentFor(parameters[i], i) is { IsVariable: true } argument
                    && argument.Type.Is(parameters[i].Type))
                {
                    caller.Copy(argument.Register, argument.Type, callee, parameters[i].Register);
                }
            }

            TypedRegister from = callee.Routine.Result, to = site.Result;
            if (!hasResult || from.Type == ScriptType.Nothing || to.Type == ScriptType.Nothing) return;
            if (from.Type == to.Type && from.Type.Width > 0) caller.Copy(to.Register, to.Type, callee, from.Register);
            else if (callee[from].TryAs(to.Type, out Boxed result)) caller[to] = result;
            else throw callee[from].NotA(to.Type, $"the result of {site.Name}");
        }

        /// <summary>
        /// Pushes the frame for a call within one entity, and returns whether there is such a function.
        /// </summary>
        public bool Dispatch(Entity entity, Frame caller)
        {
            CallSite site = caller.Site;
            if (FindFunction(entity, site.Name, caller.Scope) is not Routine routine) return false;
            CheckArguments(site, caller, routine);
            PassArguments(site, caller, machine.Stack.Open(routine, caller.ScopeFor(routine, entity)));
            return true;
        }

        /// <summary>Runs the function that the caller's site names as a new handler of an entity.</summary>
        public void Send(Entity entity, Frame caller)
        {
            CallSite site = caller.Site;
            if (FindFunction(entity, site.Name) is not Routine routine) return;
            CheckArguments(site, caller, routine);
            Frame frame = machine.OpenFrame(routine, entity.Scope);
            PassArguments(site, caller, frame);
            RunState outcome = machine.Run(entity, machine.Stack.Depth - 1, mayWait: true);
            if (outcome != RunState.Suspended) CopyResultsBack(site, caller, frame, outcome == RunState.Ended);
        }

        /// <summary>
        /// Runs a function as a new handler for the game, and returns its result if it ended with one.
        /// </summary>
        public ScriptValue SendFromGame(Entity entity, string name, in ScriptArguments arguments)
        {
            if (name is "OnEnter" or "OnUpdate" or "OnExit" || FindFunction(entity, name) is not Routine routine)
            {
                return default;
            }

            Frame frame = machine.OpenFrame(routine, entity.Scope);

            // The frame is off the stack until its arguments are known to fit. Converting them runs no script.
            int floor = --machine.Stack.Depth;
            foreach (Parameter parameter in routine.Parameters)
            {
                ScriptValue given = arguments[parameter.Name];
                SetGiven(frame, parameter, !given.IsNone);
                if (!given.IsNone)
                {
                    machine.Marshaller.Write(frame, parameter.Register, parameter.Type, given, parameter.Name, name);
                }
            }

            machine.Stack.Depth++;
            bool hasEnded = machine.Run(entity, floor, mayWait: true) == RunState.Ended;
            TypedRegister result = routine.Result;
            return hasEnded ? Marshaller.Read(frame, result.Register, result.Type) : default;
        }

        private static void SetGiven(Frame frame, Parameter parameter, bool isGiven)
        {
            if (!isGiven) frame[parameter] = Boxed.Unset(parameter.Type);
            if (parameter.GivenRegister >= 0) frame.SetBool(parameter.GivenRegister, isGiven);
        }

        /// <summary>Looks in the entity's state, then in the state that the caller began in, then at the top.</summary>
        private Routine? FindFunction(Entity entity, string name, Scope? callerScope = null)
        {
            // An entity that has yet to enter its state enters it as soon as one of that state's functions is called.
            if (entity.IsRunning && entity.PendingState?.FindFunction(name) != null)
            {
                machine.States.Enter(entity, entity.PendingState);
            }

            if (!entity.IsRunning) return null;
            return entity.Scope?.Definition.FindFunction(name)
                ?? callerScope?.Definition.FindFunction(name)
                ?? entity.Program.Top.FindFunction(name);
        }

        /// <summary>Faults for an argument that does not fit, while the callee is not yet in the stack trace.</summary>
        private void CheckArguments(CallSite site, Frame caller, Routine callee)
        {
            for (int i = 0; i < callee.Parameters.Length; i++)
            {
                Parameter parameter = callee.Parameters[i];
                if (site.ArgumentFor(parameter, i) is Argument argument && !argument.Type.Is(parameter.Type))
                {
                    Convert(caller[argument], site, parameter);
                }
            }
        }

        private void PassArguments(CallSite site, Frame caller, Frame callee)
        {
            Parameter[] parameters = callee.Routine.Parameters;
            for (int i = 0; i < parameters.Length; i++)
            {
                Parameter parameter = parameters[i];
                Argument? argument = site.ArgumentFor(parameter, i);
                SetGiven(callee, parameter, argument != null);
                if (argument is null) continue;
                if (!argument.Type.Is(parameter.Type)) callee[parameter] = Convert(caller[argument], site, parameter);
                else if (argument.Type.Width == 0) callee[parameter] = caller[argument].Shared();
                else callee.Copy(parameter.Register, parameter.Type, caller, argument.Register);
            }
        }

        private Boxed Convert(Boxed value, CallSite site, Parameter parameter)
        {
            value.Shared();
            if (parameter.Type == ScriptType.String) return new Boxed(machine.Meter.TextOf(value));
            return value.TryAs(parameter.Type, out Boxed converted)
                ? converted
                : throw value.NotA(parameter.Type, $"{site.Name}'s {parameter.Name}");
        }
    }
}
