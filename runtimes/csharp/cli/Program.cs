// The console program's entry point.
using System;

namespace Gamebake.Cli
{
    internal static class Program
    {
        internal static int Main(string[] args)
        {
            Console.Error.WriteLine("usage: gamebake-cli dump <build> | run <build> [script...]");
            return 2;
        }
    }
}
