// The program that the tests talk to. Its argument names a class of this namespace, which has a method
// `static string Answer(string request)`. Each line of input is a request in JSON, and gets one line of JSON back.
// With the argument `any`, each line begins with its own class and a space.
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

            Func<string, string> answer = args[0] == "any" ? AnswerAny : AnswerOf(args[0]);
            var utf8 = new UTF8Encoding(false);
            using var input = new StreamReader(Console.OpenStandardInput(), utf8);
            using var output = new StreamWriter(Console.OpenStandardOutput(), utf8) { AutoFlush = true };
            while (input.ReadLine() is string request) output.Write(answer(request) + "\n");
            return 0;
        }

        private static Func<string, string> AnswerOf(string kind)
        {
            MethodInfo method = Type.GetType($"Gamebake.Tests.{kind}", true)!.GetMethod("Answer", AnyStatic)!;
            return (Func<string, string>)method.CreateDelegate(typeof(Func<string, string>));
        }

        private static string AnswerAny(string line)
        {
            string[] parts = line.Split(' ', 2);
            return AnswerOf(parts[0])(parts[1]);
        }
    }
}
