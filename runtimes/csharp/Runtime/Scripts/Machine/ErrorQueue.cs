// Holds script errors until they can be reported, and sums up those that one line of a script raises over and over.
#nullable enable
using System.Collections.Generic;

namespace Gamebake.Scripts
{
    internal sealed class ErrorQueue
    {
        /// <summary>A line's first errors are reported one by one up to this many, and so are its messages.</summary>
        private const int ErrorsPerLine = 10;

        private readonly Queue<ScriptError> ready = new Queue<ScriptError>();
        private readonly Dictionary<(string, int), LineErrors> byLine = new Dictionary<(string, int), LineErrors>();

        public void Add(ScriptError error)
        {
            (string, int) key = (error.File, error.Line);
            if (!byLine.TryGetValue(key, out LineErrors? line)) byLine[key] = line = new LineErrors();
            bool isNewMessage = line.Messages.Count < ErrorsPerLine && line.Messages.Add(error.Message);
            if (++line.Count <= ErrorsPerLine || isNewMessage)
            {
                ready.Enqueue(error);
                return;
            }

            line.FirstHeld ??= error;
            line.HeldCount++;
        }

        /// <summary>Queues one error for each line whose errors were held back.</summary>
        public void EndCall()
        {
            if (byLine.Count == 0) return;
            foreach (LineErrors line in byLine.Values)
            {
                if (line.FirstHeld != null) ready.Enqueue(line.FirstHeld.WithOthers(line.HeldCount - 1));
            }

            byLine.Clear();
        }

        public ScriptError? Next() => ready.Count > 0 ? ready.Dequeue() : null;

        private sealed class LineErrors
        {
            public int Count { get; set; }

            public HashSet<string> Messages { get; } = new HashSet<string>();

            /// <summary>The first error that was held back, which stands for all of them.</summary>
            public ScriptError? FirstHeld { get; set; }

            public int HeldCount { get; set; }
        }
    }
}
