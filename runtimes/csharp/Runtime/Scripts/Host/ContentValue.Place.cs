// This part of `ContentValue` lets a world recognise an asset that the game gives it, whichever language it was read
// in.
#nullable enable

namespace Gamebake
{
    public readonly partial struct ContentValue
    {
        /// <summary>The bytes of the value's pack, and its position in them.</summary>
        internal (object? Pack, int Position) Place => (buffer?.Bytes, at);
    }
}
