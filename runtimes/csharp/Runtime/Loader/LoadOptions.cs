// These options say how to open a build.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake
{
    /// <summary>How to open a build.</summary>
    public sealed class LoadOptions
    {
        /// <summary>The packages to load, with those that they need. The default is every package.</summary>
        public IReadOnlyList<string>? Packages { get; set; }

        /// <summary>The language to start in, such as <c>pt-BR</c>. The default is the source language.</summary>
        public string? Language { get; set; }

        /// <summary>
        /// Whether to read no pack while opening. From a folder or a synchronous reader, that is the default, and a
        /// pack is read when it is first needed. From an asynchronous reader it is not, since the game must then call
        /// <see cref="Content.LoadTypesAsync"/> before it uses a type.
        /// </summary>
        public bool? Lazy { get; set; }

        /// <summary>Whether to check every file against its hash in the manifest.</summary>
        public bool Verify { get; set; }

        /// <summary>Whether to load content whose enums and unions have members that the expected types lack.</summary>
        public bool AllowUnknownMembers { get; set; }

        /// <summary>
        /// Called after each pack that opening reads, with the bytes read so far and the bytes to read in all.
        /// </summary>
        public Action<long, long>? OnProgress { get; set; }

        /// <summary>The type model that the game was compiled against, as JSON.</summary>
        internal string? Expected { get; private set; }

        /// <summary>
        /// Returns a copy that refuses content which does not fit a type model, and reads the rest under that model's
        /// names and indexes. Generated code calls it with its own model, as JSON.
        /// </summary>
        public LoadOptions Expecting(string? types)
        {
            var copy = (LoadOptions)MemberwiseClone();
            copy.Expected = types;
            return copy;
        }
    }
}
