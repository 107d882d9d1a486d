// The command `dump` prints baked assets as JSON or INI, in the very layout of `bake dump`.
using System.IO;
using System.Linq;

namespace Gamebake.Cli
{
    internal static class Dump
    {
        /// <summary>A list of texts that is wider than this gets a line for each.</summary>
        private const int MaxLineWidth = 100;

        public static int Execute(string[] args, TextWriter output)
        {
            var arguments = new Arguments(args, "--format");
            string format = arguments["--format"] ?? "json";
            if (format is not ("json" or "ini"))
            {
                throw new FailureException(
                    $"option '--format <name>' argument '{format}' is invalid. Allowed choices are json, ini.");
            }
            if (arguments.Words.Count > 1) throw new FailureException("too many arguments for 'dump'");
            return arguments.WithContent(content =>
            {
                JsonValue selected = Select(content, arguments.Words.FirstOrDefault());
                if (format == "ini") output.Write(IniWriter.Write(selected));
                else Write(output, selected, "\n");
                output.WriteLine();
                return 0;
            });
        }

        private static JsonValue Select(Content content, string? address)
        {
            string[]? parts = address?.Split(':', 2);
            if (parts?.Length == 2) return content[parts[0]][parts[1]].ToJson();
            if (parts != null) return AssetsOf(content[parts[0]]);
            JsonValue everything = JsonValue.NewObject();
            foreach (string type in content.Types) everything.Set(type, AssetsOf(content[type]));
            return everything;
        }

        private static JsonValue AssetsOf(AssetCollection assets)
        {
            JsonValue byKey = JsonValue.NewObject();
            foreach (var (key, value) in assets) byKey.Set(key, value.ToJson());
            return byKey;
        }

        internal static string Scalar(JsonValue value) => value.Kind switch
        {
            ValueKind.String => JsonWriter.Quote(value.AsString()),
            ValueKind.Number when value.AsDouble() == 0 && double.IsNegative(value.AsDouble()) => "-0",
            _ => value.ScalarText(),
        };

        /// <summary>Returns the value on one line, or null if it needs several.</summary>
        private static string? OneLine(JsonValue value)
        {
            if (value.Kind == ValueKind.Object) return value.Members.Count == 0 ? "{}" : null;
            if (value.Kind != ValueKind.List) return Scalar(value);
            if (value.Items.Any(item => item.Kind >= ValueKind.List)) return null;
            string line = "[" + string.Join(", ", value.Items.Select(Scalar)) + "]";
            return line.Length <= MaxLineWidth || value[0].Kind != ValueKind.String ? line : null;
        }

        internal static void Write(TextWriter output, JsonValue value, string lineStart)
        {
            if (OneLine(value) is string line)
            {
                output.Write(line);
                return;
            }
            bool isList = value.Kind == ValueKind.List;
            var parts = isList
                ? value.Items.Select(item => (Label: "", Value: item))
                : JsonWriter.InScriptOrder(value)
                    .Select(member => (Label: JsonWriter.Quote(member.Key) + ": ", member.Value));
            string inner = lineStart + "  ";
            char before = isList ? '[' : '{';
            foreach (var part in parts)
            {
                output.Write(before);
                output.Write(inner);
                output.Write(part.Label);
                Write(output, part.Value, inner);
                before = ',';
            }
            output.Write(lineStart);
            output.Write(isList ? ']' : '}');
        }
    }
}
