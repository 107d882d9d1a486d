// The call stack of a world. When a handler starts another, the new one's frames go above its own.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal sealed class CallStack
    {
        public const int MaxNumbers = 1 << 18;
        public const int MaxRefs = 1 << 22;

        /// <summary>
        /// The frames from this index on are not in use, and are kept so that a call allocates nothing.
        /// </summary>
        public int Depth;

        private Frame[] frames = Array.Empty<Frame>();

        public double[] Numbers { get; } = new double[MaxNumbers];

        public Boxed[] Refs { get; private set; } = Array.Empty<Boxed>();

        public Frame Top => frames[Depth - 1];

        public ArraySegment<Frame> Frames => new ArraySegment<Frame>(frames, 0, Depth);

        public Frame this[int index] => frames[index];

        /// <summary>Pushes a frame whose registers start after those of the top frame.</summary>
        [MethodImpl(Jit.Inline)]
        public Frame Open(Routine routine, Scope? scope) =>
            Depth == 0 ? Push(routine, scope, 0, 0) : Push(routine, scope, Top.NumberEnd, Top.RefEnd);

        /// <summary>Pushes a frame whose registers may start among those of its caller.</summary>
        [MethodImpl(Jit.Inline)]
        public Frame Push(Routine routine, Scope? scope, int start, int refStart)
        {
            int end = start + routine.NumberCount, refEnd = refStart + routine.RefCount;
            if (end > MaxNumbers || refEnd > Refs.Length || Depth == frames.Length) Grow(end, refEnd);
            Frame frame = frames[Depth++];
            frame.Routine = routine;
            frame.Scope = scope;
            frame.Base = start;
            frame.RefBase = refStart;
            frame.At = 0;
            return frame;
        }

        private void Grow(int end, int refEnd)
        {
            if (end > MaxNumbers || refEnd > MaxRefs)
            {
                throw new FaultException("these calls have too many variables between them");
            }

            if (refEnd > Refs.Length)
            {
                Boxed[] refs = Refs;
                Array.Resize(ref refs, Math.Min(2 * refEnd, MaxRefs));
                Refs = refs;
            }

            if (Depth == frames.Length) Array.Resize(ref frames, 2 * Depth + 4);
            for (int i = 0; i < frames.Length; i++) (frames[i] ??= new Frame { Numbers = Numbers }).Refs = Refs;
        }
    }
}
