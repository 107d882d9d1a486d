// This is the exception that reading and writing baked content throws.
#nullable enable
using System;

namespace Gamebake
{
    /// <summary>The cause of a <see cref="ContentException"/>.</summary>
    public enum ContentErrorCode
    {
        /// <summary>A file could not be read.</summary>
        Unreadable,
        /// <summary>A file is cut short, or is not what the manifest says.</summary>
        Damaged,
        /// <summary>The build or the save is from a later gamebake.</summary>
        NewerFormat,
        /// <summary>The content does not fit the game, or a value does not fit its type.</summary>
        Mismatch,
        /// <summary>The build has no such type.</summary>
        UnknownType,
        /// <summary>The build has no such asset, or a map has no such member.</summary>
        UnknownKey,
        /// <summary>The build has no such linked file.</summary>
        UnknownFile,
        /// <summary>The build has no such package.</summary>
        UnknownPackage,
        /// <summary>The build has no such language.</summary>
        UnknownLanguage,
        /// <summary>The content has an asynchronous reader, and what was asked for has not been read yet.</summary>
        NotLoaded,
        /// <summary>A package cannot be unloaded.</summary>
        InUse,
        /// <summary>A later build has removed a file that this one needs.</summary>
        Stale,
        /// <summary>A message is malformed, or a value for it is missing or does not fit.</summary>
        BadMessage,
    }

    /// <summary>Baked content could not be opened or read, or lacks what was asked of it.</summary>
    public sealed class ContentException : Exception
    {
        /// <summary>Makes an exception whose message starts with the file at fault, if there is one.</summary>
        public ContentException(ContentErrorCode code, string message, string? file = null, Exception? cause = null)
            : base(file == null ? message : file + ": " + message, cause)
        {
            Code = code;
            File = file;
        }

        /// <summary>What went wrong.</summary>
        public ContentErrorCode Code { get; }

        /// <summary>The file at fault, relative to the build.</summary>
        public string? File { get; }

        internal static ContentException Damaged(string? file, string what, Exception? cause = null) =>
            new ContentException(ContentErrorCode.Damaged, what + "; bake or copy the build again", file, cause);

        internal static ContentException Newer(string what, double format, int known, string? file = null)
        {
            string has = NumberText.Format(format), reads = NumberText.Format(known);
            string message = $"{what} format {has}, and this gamebake reads up to {reads}; upgrade gamebake";
            return new ContentException(ContentErrorCode.NewerFormat, message, file);
        }
    }
}
