// Calls the game's natives for scripts. Whatever a native throws becomes a fault, so it stops one entity and not the
// game.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal sealed class NativeCalls
    {
        private readonly Machine machine;
        private readonly Natives host;

        /// <summary>The arguments of the calls in progress, and then spare ones, so a call allocates nothing.</summary>
        private readonly List<NativeArguments> argumentStack = new List<NativeArguments>();
        private readonly Frame scratch = new Frame { Numbers = new double[3], Refs = new Boxed[1] };
        private int depth;

        public NativeCalls(Machine machine, Natives host)
        {
            this.machine = machine;
            this.host = host;
        }

        public static FaultException Failure(string name, Exception cause) =>
            new FaultException($"the native {name} failed: {cause.Message}", cause);

        /// <summary>Throws an exception that names every native that the scripts declare and the game lacks.</summary>
        public void Check(Library library)
        {
            var missing = new SortedSet<string>(
                library.Natives
                    .Where(each => !host.Has(each))
                    .Select(each => each.IsProperty ? $"{each.Name} (a property, with get)" : each.Name),
                StringComparer.Ordinal);
            if (missing.Count > 0)
            {
                throw new ArgumentException($"the host lacks these natives: {string.Join(", ", missing)}");
            }
        }

        /// <summary>Implements Op.Native, for the entity in <paramref name="target"/>.</summary>
        [MethodImpl(Jit.Optimise)]
        public void Call(Entity caller, Boxed target, Frame frame, CallSite site)
        {
            Entity self = target.Reference == caller ? caller : Members.RequireEntity(target, site.Name);
            machine.Meter.Spend(Meter.NativeSteps);
            if (depth == argumentStack.Count) argumentStack.Add(new NativeArguments());
            NativeArguments arguments = argumentStack[depth];
            arguments.Load(site.Arguments, frame);

            // An event that the native sends could change a list in place, or destroy an entity.
            if (site.HasListsOrEntities) arguments.Copy();
            if (caller.OpenPairs != null) machine.Pairs.NoteCall(caller, self, frame, site);
            ScriptValue result;
            depth++;
            try
            {
                result = FunctionOf(site).Invoke(self, arguments);
            }
            catch (Exception cause)
            {
                depth--;
                throw Failure(site.Name, cause);
            }

            // A closer may run scripts that call natives, so the arguments stay in use until the opening is noted.
            if (site.Closer != null) machine.Pairs.NoteOpening(caller, self, frame, site);
            depth--;
            if (site.HasOutputs) StoreResults(frame, arguments, result);
            if (site.Closer != null) ChargeForPairs(caller);
        }

        /// <summary>
        /// Calls a native that waits. Returns its task, or null if that ended before the native returned.
        /// </summary>
        /// <remarks>A repeat is the call by which a restore gets a new task. It opens and closes no pair.</remarks>
        public NativeTask? CallWithTask(Entity self, Frame frame, bool isRepeat)
        {
            CallSite site = frame.Site;
            machine.Meter.Spend(Meter.NativeSteps);
            var arguments = new NativeArguments();
            arguments.Load(site.Arguments, frame);
            arguments.Copy();
            var task = new NativeTask(self, site.Name, arguments);
            if (!isRepeat) machine.Pairs.NoteCall(self, self, frame, site);
            Exception? failure = task.Begin(FunctionOf(site));
            if (failure != null || !self.IsRunning) task.Cancel();
            if (failure != null) throw Failure(site.Name, failure);
            if (!isRepeat) machine.Pairs.NoteOpening(self, self, frame, site);
            if (task.ImmediateResult is ScriptValue result) StoreResults(frame, arguments, result);
            if (!task.HasEnded) return task;
            if (!isRepeat && site.Closer != null) ChargeForPairs(self);
            return null;
        }

        /// <summary>Calls a closer from outside any handler, if the game still has it. Nothing waits for it.</summary>
        public void CallUnawaited(string name, Entity self, NativeArguments arguments, Action<Exception> onFailure)
        {
            if (host.FindFunction(name) is not BoundFunction function) return;
            var task = new NativeTask(self, name, arguments);
            if (task.Begin(function) is Exception failure) onFailure(failure);
            else task.OnFailure = onFailure;
        }

        /// <summary>
        /// Stores a native's result in the frame, and the arguments that the native may have changed.
        /// </summary>
        public void StoreResults(Frame frame, NativeArguments arguments, in ScriptValue result)
        {
            CallSite site = frame.Site;
            try
            {
                for (int i = 0; i < site.Arguments.Length; i++)
                {
                    Argument each = site.Arguments[i];
                    if (each.IsVariable)
                    {
                        machine.Marshaller.Write(frame, each.Register, each.Type, arguments[each.Name], each.Name);
                    }
                }

                if (site.Result.Type == ScriptType.Nothing) return;
                machine.Marshaller.Write(frame, site.Result.Register, site.Result.Type, result, "its result");
            }
            catch (Exception cause)
            {
                throw Failure(site.Name, cause);
            }
        }

        /// <summary>Reads a native property into a register.</summary>
        public void GetProperty(Entity self, string name, Registers to, int register, ScriptType type)
        {
            try
            {
                machine.Marshaller.Write(to, register, type, PropertyNamed(name).Getter(self), "its value");
            }
            catch (Exception cause)
            {
                throw Failure(name, cause);
            }
        }

        public Boxed GetProperty(Entity self, string name, ScriptType type)
        {
            GetProperty(self, name, scratch, 0, type);
            return scratch.Read(0, type);
        }

        public void SetProperty(Entity self, string name, in ScriptValue value)
        {
            Action<Entity, ScriptValue> setter = PropertyNamed(name).Setter
                ?? throw new FaultException($"{name} is read-only");
            try
            {
                setter(self, value);
            }
            catch (Exception cause)
            {
                throw Failure(name, cause);
            }
        }

        private static FaultException Undeclared(string name) =>
            new FaultException($"no script declares the native {name}");

        [MethodImpl(Jit.Inline)]
        private BoundFunction FunctionOf(CallSite site) =>
            site.Native ??= host.FindFunction(site.Name) ?? throw Undeclared(site.Name);

        private BoundProperty PropertyNamed(string name) => host.FindProperty(name) ?? throw Undeclared(name);

        /// <summary>Checks the world's limits after an opener, since one handler can open pairs without end.</summary>
        private void ChargeForPairs(Entity entity)
        {
            machine.Meter.SpendOnUpkeep(entity.OpenPairs?.Count ?? 0);
            machine.Memory.Check();
        }
    }
}
