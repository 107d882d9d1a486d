// This part of `ContentValue` lets a world recognise an asset that the game gives it, whichever language and build it
// was read in.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    public readonly partial struct ContentValue
    {
        /// <summary>The bytes of the value's pack, and its position in them.</summary>
        internal (object? Pack, int Position) Place => (buffer?.Bytes, at);

        /// <summary>Returns the assets of the value's pack, or none unless that is of this content and type.</summary>
        internal IEnumerable<ContentEntry> AssetsOfPack(Content content, string assetType) =>
            buffer?.Owner == content && buffer.Root?.Name == assetType
                ? Pack.AssetsIn(buffer, buffer.Root.Entry)
                : Enumerable.Empty<ContentEntry>();
    }
}
