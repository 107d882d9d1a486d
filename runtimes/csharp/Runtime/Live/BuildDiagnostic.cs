// A `BuildDiagnostic` is an error or a warning that the watcher has found in the sources.
#nullable enable
namespace Gamebake
{
    /// <summary>An error or a warning of the watcher's latest build.</summary>
    public sealed class BuildDiagnostic
    {
        internal BuildDiagnostic(JsonValue json)
        {
            IsError = json["severity"].AsString() == "error";
            (Code, Message, File) = (json["code"].AsString(), json["message"].AsString(), json["file"].AsString());
            (Line, Column) = (json["line"].AsInt32(), json["column"].AsInt32());
        }

        /// <summary>Whether it keeps the watcher from making a build.</summary>
        public bool IsError { get; }

        /// <summary>The kind of diagnostic, such as <c>unknown-reference</c>.</summary>
        public string Code { get; }

        /// <summary>What is wrong.</summary>
        public string Message { get; }

        /// <summary>The source, relative to bake.json.</summary>
        public string File { get; }

        /// <summary>The line, counted from 1.</summary>
        public int Line { get; }

        /// <summary>The column, counted from 1.</summary>
        public int Column { get; }

        /// <summary>Returns a line for a log.</summary>
        public override string ToString() => $"{File}:{Line}:{Column}: {(IsError ? "error" : "warning")}: {Message}";
    }
}
