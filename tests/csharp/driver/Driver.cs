// The program that the tests talk to. Its argument names a class of this namespace, which has a method
// `static string Answer(string request)`. Each line of input is a request in JSON, and gets one line of JSON back.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

namespace Gamebake.Tests
{
    internal static class Driver
    {
        private const BindingFlags AnyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private static int Main(string[] args)
        {
            if (args[0] == "cli") return Cli.Program.Main(args.Skip(1).ToArray());

            MethodInfo method = Type.GetType($"Gamebake.Tests.{args[0]}", true)!.GetMethod("Answer", AnyStatic)!;
            var answer = (Func<string, string>)method.CreateDelegate(typeof(Func<string, string>));
            var utf8 = new UTF8Encoding(false);
            using var input = new StreamReader(Console.OpenStandardInput(), utf8);
            using var output = new StreamWriter(Console.OpenStandardOutput(), utf8) { AutoFlush = true };
            while (input.ReadLine() is string request) output.Write(answer(request) + "\n");
            return 0;
        }
    }
}
