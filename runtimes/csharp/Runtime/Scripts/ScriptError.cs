// The report that the game gets when an entity is stopped, with a stack trace of the script's calls.
#nullable enable
using System;
using System.Text;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>The error that stopped an entity. It is never thrown.</summary>
    public sealed class ScriptError
    {
        /// <summary>A long stack trace shows only this many of its innermost calls, and of its outermost.</summary>
        private const int FramesAtEachEnd = 6;

        internal ScriptError(
            string entityId, string file, int line, string message, string stack, Exception? cause = null) =>
            (EntityId, File, Line, Message, Stack, Cause) = (entityId, file, line, message, stack, cause);

        /// <summary>The id of the stopped entity.</summary>
        public string EntityId { get; }

        /// <summary>The script's file, relative to bake.json.</summary>
        public string File { get; }

        /// <summary>The line in that file, or 0 if the build has no line tables.</summary>
        public int Line { get; }

        /// <summary>The file, the line, and what went wrong.</summary>
        public string Message { get; }

        /// <summary>The message, and then a line for each of the script's calls.</summary>
        public string Stack { get; }

        /// <summary>What a native threw, if that was the cause.</summary>
        public Exception? Cause { get; }

        /// <summary>Returns the message and the calls.</summary>
        public override string ToString() => Stack;

        /// <summary>Returns the error for an entity that was stopped in the given calls, outermost first.</summary>
        internal static ScriptError At(Entity entity, Exception cause, ArraySegment<Frame> frames)
        {
            Frame? top = frames.Count > 0 ? frames[frames.Count - 1] : null;
            string file = (top?.Routine.Script ?? entity.Program).File;
            int line = top?.Line ?? 1;
            string message = $"{file}:{line}: {cause.Message}";
            var stack = new StringBuilder(message);
            int skipped = frames.Count - 2 * FramesAtEachEnd;
            for (int i = frames.Count - 1; i >= 0; i--)
            {
                if (skipped > 1 && i == frames.Count - 1 - FramesAtEachEnd)
                {
                    stack.Append("\n    ... ").Append(skipped).Append(" more");
                    i -= skipped;
                }

                stack.Append("\n    at ")
                    .Append(frames[i].Routine.Name)
                    .Append(" (")
                    .Append(frames[i].Routine.Script.File);
                if (frames[i].Line > 0) stack.Append(':').Append(frames[i].Line);
                stack.Append(')');
            }

            stack.Append("\n  ").Append(entity.Id).Append(" is stopped");
            Exception? thrown = cause is FaultException ? cause.InnerException : cause;
            return new ScriptError(entity.Id, file, line, message, stack.ToString(), thrown);
        }

        /// <summary>Returns an error that stands for this one and for some others at its line.</summary>
        internal ScriptError WithOthers(int count)
        {
            if (count == 0) return this;
            string summary = $"{Message} (and {count} more at this line)";
            return new ScriptError(EntityId, File, Line, summary, summary + Stack.Substring(Message.Length), Cause);
        }
    }
}
