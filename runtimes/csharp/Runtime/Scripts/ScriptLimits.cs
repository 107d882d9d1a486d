// The limits of a world, with their defaults. docs/worlds.md says exactly what each one counts.
#nullable enable
using System;
using System.Linq;

namespace Gamebake
{
    /// <summary>Passing a limit stops the entity that did so. Each must be at least 1.</summary>
    public sealed class ScriptLimits
    {
        /// <summary>Limits are capped where the JavaScript runtime caps them.</summary>
        private const int MaxLimit = (1 << 30) - 1;

        private long? worldSteps;
        private long? worldMemory;

        /// <summary>One entity's steps in one update or call. A step is about a pass of a loop, or a call.</summary>
        public int Steps { get; set; } = 10_000_000;

        /// <summary>Calls inside each other, in one handler.</summary>
        public int CallDepth { get; set; } = 1000;

        /// <summary>Changes of state, each made during the one before.</summary>
        public int StateChanges { get; set; } = 100;

        /// <summary>The characters of a text.</summary>
        public int TextLength { get; set; } = 1_000_000;

        /// <summary>The items of a list, and of the lists in it.</summary>
        public int ListLength { get; set; } = 1_000_000;

        /// <summary>One entity's waiting handlers.</summary>
        public int Handlers { get; set; } = 10_000;

        /// <summary>The entities in the world, past which scripts cannot spawn.</summary>
        public int Entities { get; set; } = 250_000;

        /// <summary>All entities' steps in one update or call. Unless it is set, it grows with other limits.</summary>
        public long WorldSteps
        {
            get => worldSteps ?? Grown(60_000_000, each => each.Steps, each => each.Handlers, each => each.Entities);
            set => worldSteps = value;
        }

        /// <summary>The bytes that all scripts hold. Unless it is set, it grows with other limits.</summary>
        public long WorldMemory
        {
            get => worldMemory ?? Grown(
                250_000_000,
                each => each.CallDepth,
                each => each.TextLength,
                each => each.ListLength,
                each => each.Handlers,
                each => each.Entities);
            set => worldMemory = value;
        }

        /// <summary>Returns a copy in which every limit is worked out and within its bounds.</summary>
        internal ScriptLimits Checked()
        {
            var limits = new ScriptLimits
            {
                Steps = Capped(Steps, nameof(Steps)),
                CallDepth = Capped(CallDepth, nameof(CallDepth)),
                StateChanges = Capped(StateChanges, nameof(StateChanges)),
                TextLength = Capped(TextLength, nameof(TextLength)),
                ListLength = Capped(ListLength, nameof(ListLength)),
                Handlers = Capped(Handlers, nameof(Handlers)),
                Entities = Capped(Entities, nameof(Entities)),
            };
            limits.WorldSteps = Positive(worldSteps ?? limits.WorldSteps, nameof(WorldSteps));
            limits.WorldMemory = Positive(worldMemory ?? limits.WorldMemory, nameof(WorldMemory));
            return limits;
        }

        private static long Positive(long limit, string name) =>
            limit >= 1 ? limit : throw new ArgumentException($"{name}: {NumberText.Format(limit)} is not a limit");

        private static int Capped(int limit, string name) => (int)Math.Min(Positive(limit, name), MaxLimit);

        /// <summary>Multiplies a default by each of some other limits over its own default, rounded up.</summary>
        private long Grown(double start, params Func<ScriptLimits, int>[] others)
        {
            var defaults = new ScriptLimits();
            double grown = others.Aggregate(
                start, (product, other) => product * Math.Ceiling((double)other(this) / other(defaults)));
            return grown < long.MaxValue ? (long)grown : long.MaxValue;
        }
    }
}
