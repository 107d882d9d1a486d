// These functions write plain data as JavaScript's `JSON.stringify` does.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Gamebake
{
    internal static class JsonWriter
    {
        /// <summary>Throws a <see cref="FormatException"/> if the value holds itself.</summary>
        public static string Write(JsonValue value)
        {
            var json = new StringBuilder();
            Append(json, value, 0);
            return json.ToString();
        }

        public static string Quote(string text) => AppendQuoted(new StringBuilder(), text).ToString();

        /// <summary>Names a value in a message.</summary>
        public static string Describe(JsonValue value) => value.Kind switch
        {
            ValueKind.String => Quote(value.AsString()),
            ValueKind.List => "a list",
            ValueKind.Object => "an object",
            _ => value.ScalarText(),
        };

        /// <summary>Returns an object's members as JavaScript orders them: names that are indexes go first.</summary>
        public static IEnumerable<KeyValuePair<string, JsonValue>> InScriptOrder(JsonValue value)
        {
            var members = value.Members;
            for (int i = 0; i < members.Count; i++)
            {
                if (IndexNamedBy(members[i].Key) != uint.MaxValue)
                {
                    return members.OrderBy(each => IndexNamedBy(each.Key));
                }
            }
            return members;
        }

        public static StringBuilder AppendQuoted(StringBuilder json, string text)
        {
            json.Append('"');
            for (int i = 0; i < text.Length; i++)
            {
                char letter = text[i];
                if (letter >= ' ' && letter != '"' && letter != '\\' && !char.IsSurrogate(letter)) json.Append(letter);
                else if (char.IsSurrogatePair(text, i)) json.Append(letter).Append(text[++i]);
                else
                {
                    int known = "\"\\\b\f\n\r\t".IndexOf(letter, StringComparison.Ordinal);
                    if (known >= 0) json.Append('\\').Append("\"\\bfnrt"[known]);
                    else json.Append("\\u").Append(((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                }
            }
            return json.Append('"');
        }

        private static uint IndexNamedBy(string name)
        {
            if (name.Length is 0 or > 10 || (name[0] == '0' && name.Length > 1)) return uint.MaxValue;
            long index = 0;
            foreach (char letter in name)
            {
                if (letter is < '0' or > '9') return uint.MaxValue;
                index = index * 10 + (letter - '0');
            }
            return (uint)Math.Min(index, uint.MaxValue);
        }

        private static void Append(StringBuilder json, JsonValue value, int depth)
        {
            JsonValue.CheckDepth(depth);
            int start = json.Length + 1;
            switch (value.Kind)
            {
                case ValueKind.String:
                    AppendQuoted(json, value.AsString());
                    break;
                case ValueKind.List:
                    json.Append('[');
                    foreach (JsonValue item in value.Items)
                    {
                        Append(json.Append(json.Length > start ? "," : ""), item, depth + 1);
                    }
                    json.Append(']');
                    break;
                case ValueKind.Object:
                    json.Append('{');
                    foreach (var member in InScriptOrder(value))
                    {
                        AppendQuoted(json.Append(json.Length > start ? "," : ""), member.Key).Append(':');
                        Append(json, member.Value, depth + 1);
                    }
                    json.Append('}');
                    break;
                default:
                    bool isNull = value.IsAbsent
                        || (value.Kind == ValueKind.Number && !double.IsFinite(value.AsDouble()));
                    json.Append(isNull ? "null" : value.ScalarText());
                    break;
            }
        }
    }
}
