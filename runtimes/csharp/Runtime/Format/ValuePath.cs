// A `ValuePath` tracks where a walk over a value has got to, so that a message can name the field that does not fit.
#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Gamebake
{
    /// <summary>A value does not fit its type.</summary>
    internal sealed class MisfitException : Exception
    {
        public MisfitException(string message) : base(message) { }
    }

    internal sealed class ValuePath
    {
        private readonly List<(string? Name, int Index)> steps = new();

        public int Depth => steps.Count;

        /// <summary>Throws a <see cref="FormatException"/> if the walk has gone too deep.</summary>
        public void Enter(string name) => Enter((name, 0));

        /// <inheritdoc cref="Enter(string)"/>
        public void Enter(int index) => Enter((null, index));

        public void Leave() => steps.RemoveAt(steps.Count - 1);

        public void ReturnTo(int depth) => steps.RemoveRange(depth, steps.Count - depth);

        public MisfitException Misfit(string expected)
        {
            var text = new StringBuilder();
            for (int i = 0; i < steps.Count; i++)
            {
                if (steps[i].Name == null) text.Append('[').Append(NumberText.Format(steps[i].Index)).Append(']');
                else text.Append(i > 0 ? "." : "").Append(steps[i].Name);
            }
            return new MisfitException(
                text.Append(Depth > 0 ? ": expected " : "expected ").Append(expected).ToString());
        }

        private void Enter((string?, int) step)
        {
            JsonValue.CheckDepth(steps.Count);
            steps.Add(step);
        }
    }
}
