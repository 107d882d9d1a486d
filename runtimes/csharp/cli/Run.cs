// The command `run` runs scripts with no game, as `bake run` does. Natives only log that they were used.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Gamebake.Scripts;

namespace Gamebake.Cli
{
    internal static class Run
    {
        private const int ScriptErrorStatus = 1;

        public static int Execute(string[] args, TextWriter output, TextWriter errors)
        {
            var arguments = new Arguments(args, "--ticks", "--dt", "--seed");
            double ticks = NumberOf(arguments, "--ticks", isWhole: true) ?? 1;
            double seconds = NumberOf(arguments, "--dt") ?? 1.0 / 60;
            double seed = NumberOf(arguments, "--seed") ?? 0;
            int status = 0;

            // The two streams often go to one terminal, where their lines must keep their order.
            void Log(string line)
            {
                output.Flush();
                errors.WriteLine(line);
            }

            void Report(ScriptError error)
            {
                Log(new Regex(@"(?<=:[0-9]+: )").Replace(error.Stack, "error: ", 1));
                status = ScriptErrorStatus;
            }

            return arguments.WithContent(content =>
            {
                if (content.Build.FindType(ScriptReader.AssetType) is null)
                {
                    throw new FailureException("bake.json has no \"scripts\"");
                }

                var library = Library.Of(content);
                foreach (string key in arguments.Words) library.ScriptToSpawn(key);
                var world = new World(library, new WorldOptions
                {
                    Natives = Stubs(library, Log),
                    Seed = seed,
                    Print = output.WriteLine,
                    OnError = Report,
                });
                foreach (string key in arguments.Words) world.Spawn(key, world.FindEntity(key) is null ? key : null);
                for (long tick = 0; tick < ticks; tick++) world.Update(seconds);
                if (arguments.Words.Count + library.Quests.Count == 0)
                {
                    Log("no script was named, so none ran; `bake ls Script` lists them");
                }

                return status;
            });
        }

        /// <summary>Reads an option that is a number or a fraction, such as 1/60.</summary>
        private static double? NumberOf(Arguments arguments, string option, bool isWhole = false)
        {
            if (arguments[option] is not string text) return null;
            GroupCollection parts = Regex.Match(text, @"\A([0-9.e+-]+)(?:/([0-9.]+))?\z").Groups;
            double number = Parse(parts[1].Value) / (parts[2].Success ? Parse(parts[2].Value) : 1);
            if (double.IsFinite(number) && number >= 0 && (!isWhole || Math.Floor(number) == number)) return number;
            string expected = isWhole ? "a whole number" : "a number";
            throw new FailureException(
                $"option '{option}' argument '{text}' is invalid. It must be {expected} from 0.");
        }

        private static double Parse(string text) =>
            double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)
                ? number
                : double.NaN;

        /// <summary>Makes natives that log their use, and give the unset value of their type.</summary>
        private static Natives Stubs(Library library, Action<string> log)
        {
            var natives = new Natives();
            foreach (NativeDeclaration native in library.Natives.GroupBy(each => each.Name).Select(same => same.Last()))
            {
                ScriptValue Use(Entity self, string how)
                {
                    log($"{self.Id}: native {native.Name}{how}");
                    return Marshaller.ToGame(Boxed.Unset(native.Type));
                }

                void Set(Entity self, ScriptValue value) => Use(self, $" = {Format(value)}");
                if (native.IsProperty) natives.AddProperty(native.Name, self => Use(self, ""), Set);
                else natives.AddFunction(native.Name, (self, given) => Use(self, $"({Format(given)})"));
            }

            return natives;
        }

        private static string Format(NativeArguments arguments) =>
            string.Join(", ", arguments.Names.Select(name => $"{name}: {Format(arguments[name])}"));

        private static string Format(ScriptValue value) => value.Kind switch
        {
            ScriptValueKind.Text => JsonWriter.Quote(value.AsString()),
            ScriptValueKind.List => $"[{string.Join(", ", value.AsList(Format))}]",
            ScriptValueKind.Asset => "{...}",
            _ => value.ToString(),
        };
    }
}
