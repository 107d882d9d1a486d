// A handler is one run of a function that an update, a change of state, an event or a call through an entity started.
// Until its first wait it is only frames on the stack. A Handler keeps those frames while it waits.
#nullable enable
using System;

namespace Gamebake.Scripts
{
    internal enum WaitKind
    {
        /// <summary>The wait is over, and the handler goes on in its entity's next turn.</summary>
        Ready,
        Time,

        /// <summary>The handler tests a condition in each update.</summary>
        Poll,
        Task,
    }

    /// <summary>The scheduler reuses these objects, and they their arrays, so that a wait allocates nothing.</summary>
    internal sealed class Handler : IHeapItem
    {
        private const int SmallArray = 64;

        private Frame[] frames = Array.Empty<Frame>();
        private double[] numbers = Array.Empty<double>();
        private int depth;
        private int numberCount;
        private int refCount;

        public Entity Entity { get; set; } = null!;

        /// <summary>How many handlers started before this one.</summary>
        public long StartOrder { get; set; }

        public WaitKind Wait { get; set; }

        /// <summary>The time at which a timed wait ends.</summary>
        public double Due { get; set; }

        public NativeTask? Task { get; set; }

        /// <summary>The update in which the handler was last suspended. A wait never ends in that one.</summary>
        public long SuspendedInTick { get; set; } = -1;

        public bool HasEnded { get; set; }

        /// <summary>The references of all the frames. Only those that a save would hold are not null.</summary>
        public Boxed[] Refs { get; private set; } = Array.Empty<Boxed>();

        /// <summary>The handler's calls, outermost first.</summary>
        public ArraySegment<Frame> Frames => new ArraySegment<Frame>(frames, 0, depth);

        public Frame Top => frames[depth - 1];

        /// <summary>
        /// The state in whose function the handler began, if any. Leaving that state ends the handler.
        /// </summary>
        public Scope? OwningScope => frames[0].Routine.State is null ? null : frames[0].Scope;

        public bool IsResumable => Wait is WaitKind.Ready or WaitKind.Poll;

        public bool IsSmall => Math.Max(frames.Length, Math.Max(numbers.Length, Refs.Length)) <= SmallArray;

        double IHeapItem.Rank => Due;

        int IHeapItem.HeapIndex { get; set; } = -1;

        /// <summary>Tells the state whether its OnUpdate is suspended, if this handler is a run of that.</summary>
        public void SetUpdateSuspended(bool isSuspended)
        {
            Scope? scope = OwningScope;
            if (scope != null && frames[0].Routine == scope.OnUpdate) scope.IsUpdateSuspended = isSuspended;
        }

        /// <summary>
        /// Gives the handler frames that are laid out like the given ones, with registers of their own.
        /// </summary>
        public void LayOutLike(ArraySegment<Frame> originals)
        {
            Frame first = originals[0];
            (depth, numberCount, refCount) = (originals.Count, 0, 0);
            foreach (Frame original in originals)
            {
                numberCount = Math.Max(numberCount, original.NumberEnd - first.Base);
                refCount = Math.Max(refCount, original.RefEnd - first.RefBase);
            }

            frames = Fitted(frames, depth);
            numbers = Fitted(numbers, numberCount);
            Refs = Fitted(Refs, refCount);
            Array.Clear(Refs, 0, Refs.Length);
            for (int i = 0; i < depth; i++)
            {
                Frame original = originals[i], copy = frames[i] ??= new Frame();
                (copy.Routine, copy.Scope, copy.At) = (original.Routine, original.Scope, original.At);
                (copy.Numbers, copy.Base) = (numbers, original.Base - first.Base);
                (copy.Refs, copy.RefBase) = (Refs, original.RefBase - first.RefBase);
            }
        }

        /// <summary>Copies the stack's frames from an index up.</summary>
        public void CopyFrom(CallStack stack, int floor)
        {
            LayOutLike(stack.Frames.Slice(floor));
            Array.Copy(stack.Numbers, stack[floor].Base, numbers, 0, numberCount);
            for (int i = 0; i < depth; i++)
            {
                Frame copy = frames[i];

                // A top-level function resumes in whichever state the entity is in by then.
                if (copy.Routine.State is null && copy.Scope == Entity.Scope) copy.Scope = null;
                if (copy.Routine.SuspendPoints[copy.At] is not SuspendPoint point) continue;
                foreach (TypedRegister live in point.Live)
                {
                    if (live.Type.Width == 0) copy.Copy(live.Register, live.Type, stack[floor + i], live.Register);
                }
            }
        }

        /// <summary>Puts the frames on the stack, which must be empty.</summary>
        public void CopyTo(CallStack stack)
        {
            foreach (Frame frame in Frames)
            {
                stack.Push(frame.Routine, frame.Scope ?? Entity.Scope, frame.Base, frame.RefBase).At = frame.At;
            }

            Array.Copy(numbers, stack.Numbers, numberCount);
            Array.Copy(Refs, stack.Refs, refCount);
        }

        /// <summary>Lets go of what an ended handler held, before it is kept for reuse.</summary>
        public void Clear()
        {
            Array.Clear(Refs, 0, Refs.Length);
            foreach (Frame frame in Frames) frame.Scope = null;
            (Entity, Task, HasEnded) = (null!, null, true);
        }

        /// <summary>
        /// Returns the array, unless it is too short, or holds much more than the world's memory counts.
        /// </summary>
        private static T[] Fitted<T>(T[] array, int length) =>
            array.Length >= length && array.Length <= Math.Max(2 * length, SmallArray) ? array : new T[length];
    }
}
