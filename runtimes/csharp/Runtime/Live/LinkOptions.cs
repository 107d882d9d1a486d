// These options say how a game appears to a watcher, and how it reaches one.
#nullable enable
using System;

namespace Gamebake
{
    /// <summary>The options of a <see cref="LiveLink"/>.</summary>
    public sealed class LinkOptions
    {
        /// <summary>The name by which the terminal and the tools show this game.</summary>
        public string Name { get; set; } = "the game";

        /// <summary>Makes the transport for each attempt to connect. The default uses <c>ClientWebSocket</c>.</summary>
        public Func<ILiveTransport>? CreateTransport { get; set; }
    }
}
