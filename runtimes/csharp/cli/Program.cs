// The console program's entry point. It prints and exits as `bake` does.
using System;
using System.IO;
using System.Linq;
using System.Text;

namespace Gamebake.Cli
{
    internal static class Program
    {
        private const string Usage =
            @"usage: gamebake-cli dump <build> [Type[:key]] [--format json|ini] [--language <tag>]
       gamebake-cli run <build> [script...] [--ticks <n>] [--dt <seconds>] [--seed <n>] [--language <tag>]";

        /// <summary>The status when the call, the build or the machine is at fault.</summary>
        private const int FailureStatus = 2;

        internal static int Main(string[] args)
        {
            // The console's own writers would use the terminal's code page and the platform's line ends.
            var utf8 = new UTF8Encoding(false);
            using var output = new StreamWriter(Console.OpenStandardOutput(), utf8, 1 << 16) { NewLine = "\n" };
            using var errors = new StreamWriter(Console.OpenStandardError(), utf8) { NewLine = "\n", AutoFlush = true };
            return Execute(args, output, errors);
        }

        internal static int Execute(string[] args, TextWriter output, TextWriter errors)
        {
            string[] rest = args.Skip(1).ToArray();
            try
            {
                switch (args.Any(word => word is "--help" or "-h") ? "--help" : args.FirstOrDefault())
                {
                    case "dump":
                        return Dump.Execute(rest, output);
                    case "run":
                        return Run.Execute(rest, output, errors);
                    case "--help":
                        output.WriteLine(Usage);
                        return 0;
                    default:
                        errors.WriteLine(Usage);
                        return FailureStatus;
                }
            }
            catch (FailureException failure)
            {
                errors.WriteLine("gamebake-cli: " + failure.Message);
                return FailureStatus;
            }
        }
    }
}
