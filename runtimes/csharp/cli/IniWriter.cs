// Writes plain data as `bake dump --format ini` does. INI has no list of objects and no empty list, so the first
// becomes sections that are named by index, and the second an empty value.
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Gamebake.Cli
{
    internal static class IniWriter
    {
        /// <summary>These are the characters that JavaScript's <c>trim</c> removes.</summary>
        private static readonly char[] Spaces = ("\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
            + "\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff").ToCharArray();

        public static string Write(JsonValue value)
        {
            var text = new StringBuilder();
            WriteSection(text, "", IsSection(value) ? value : JsonValue.NewObject().Set("value", value));
            return text.ToString().TrimEnd(Spaces);
        }

        private static bool IsSection(JsonValue value) =>
            value.Kind == ValueKind.Object || (value.Kind == ValueKind.List && !value.Items.All(IsOneValue));

        private static bool IsOneValue(JsonValue value) =>
            value.Kind < ValueKind.List || (value.Kind == ValueKind.List && value.Items.Count == 0);

        private static string TextOf(JsonValue value) => value.Kind switch
        {
            ValueKind.String => value.AsString(),
            ValueKind.List => "",
            _ => Dump.Scalar(value),
        };

        private static void WriteSection(StringBuilder text, string name, JsonValue section)
        {
            var members = section.Kind == ValueKind.Object
                ? JsonWriter.InScriptOrder(section).ToList()
                : section.Items.Select((item, i) => KeyValuePair.Create(NumberText.Format(i), item)).ToList();
            var lines = members.Where(member => !IsSection(member.Value)).SelectMany(LinesOf).ToList();
            if (lines.Count > 0 && text.Length > 0) text.Append('\n');
            if (lines.Count > 0 && name.Length > 0) text.Append('[').Append(Escaped(name)).Append("]\n");
            foreach (string line in lines) text.Append(line).Append('\n');
            foreach (var (key, value) in members.Where(member => IsSection(member.Value)))
            {
                string step = Regex.Replace(key, @"(?<!\\)\.", @"\.");
                WriteSection(text, name.Length > 0 ? name + "." + step : step, value);
            }
        }

        private static IEnumerable<string> LinesOf(KeyValuePair<string, JsonValue> member) => IsOneValue(member.Value)
            ? new[] { Line(member.Key, member.Value) }
            : member.Value.Items.Select(item => Line(member.Key + "[]", item));

        private static string Line(string key, JsonValue value) => Escaped(key) + " = " + Escaped(TextOf(value));

        private static string Escaped(string text) =>
            text != text.Trim(Spaces) || Regex.IsMatch(text, @"[=\r\n]|^\[|^([""']).*\1\z")
                ? JsonWriter.Quote(text)
                : Regex.Replace(text, "[;#]", @"\$0");
    }
}
