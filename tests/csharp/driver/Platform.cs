// Says which runtime the driver is on, so that a test can tell that both are really tried.
using System;

namespace Gamebake.Tests
{
    internal static class Platform
    {
        internal static string Answer(string request) =>
            Type.GetType("Mono.Runtime") == null ? "\"dotnet\"" : "\"mono\"";
    }
}
