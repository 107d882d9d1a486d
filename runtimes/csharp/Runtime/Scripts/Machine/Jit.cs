// Hints to the just-in-time compiler, for the methods that run for every entity in every update.
#nullable enable
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal static class Jit
    {
        public const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        /// <summary>
        /// This is AggressiveOptimization, which .NET Standard has no name for and Mono ignores. Without it, .NET
        /// runs a game's first updates in unoptimised code, which is several times slower.
        /// </summary>
        public const MethodImplOptions Optimise = (MethodImplOptions)512;
    }
}
