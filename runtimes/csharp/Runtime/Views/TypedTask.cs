// `NativeTask<T>` gives a task the type of its native's result, for generated code.
#nullable enable
using System;

namespace Gamebake
{
    /// <summary>A script's wait for a native that is declared with <c>Waits</c>, and has a result.</summary>
    public readonly struct NativeTask<T>
    {
        private readonly NativeTask task;
        private readonly Func<T, ScriptValue> convert;

        /// <summary>Generated code calls this.</summary>
        public NativeTask(NativeTask task, Func<T, ScriptValue> convert)
        {
            this.task = task;
            this.convert = convert;
        }

        /// <inheritdoc cref="NativeTask.HasEnded"/>
        public bool HasEnded => task.HasEnded;

        /// <inheritdoc cref="NativeTask.Finish"/>
        public void Finish(T result) => task.Finish(convert(result));

        /// <inheritdoc cref="NativeTask.Fail"/>
        public void Fail(Exception cause) => task.Fail(cause);

        /// <inheritdoc cref="NativeTask.OnCancel"/>
        public void OnCancel(Action listener) => task.OnCancel(listener);
    }
}
