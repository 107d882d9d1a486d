// A message is JSON, in which a value that JSON cannot hold is text that starts with U+0001.
#nullable enable
using System;
using System.Globalization;
using System.Linq;

namespace Gamebake.Live
{
    internal static class Wire
    {
        private const char Mark = '\u0001';

        public static string Encode(JsonValue message) => Map(message, Escape, 0).ToString();

        /// <summary>Throws a <see cref="FormatException"/> if the message is malformed.</summary>
        public static JsonValue Decode(string message) => Map(JsonValue.Parse(message), Unescape, 0);

        private static JsonValue Map(JsonValue value, Func<JsonValue, JsonValue> change, int depth)
        {
            JsonValue.CheckDepth(depth);
            if (value.Kind < ValueKind.List) return change(value);
            if (value.Kind == ValueKind.List)
            {
                return JsonValue.NewList(value.Items.Select(item => Map(item, change, depth + 1)));
            }
            JsonValue copy = JsonValue.NewObject();
            foreach (var (name, member) in value.Members) copy.Set(name, Map(member, change, depth + 1));
            return copy;
        }

        private static JsonValue Escape(JsonValue value)
        {
            if (value.Kind == ValueKind.String && value.AsString().StartsWith(Mark)) return Mark + value.AsString();
            if (value.Kind != ValueKind.Number) return value;
            if (value.IsBigInteger) return Mark + "n" + value.ScalarText();
            double number = value.AsDouble();
            if (number == 0 && double.IsNegative(number)) return Mark + "f-0";
            return double.IsFinite(number) ? value : (JsonValue)(Mark + "f" + value.ScalarText());
        }

        private static JsonValue Unescape(JsonValue value)
        {
            if (value.Kind != ValueKind.String || !value.AsString().StartsWith(Mark)) return value;
            string text = value.AsString().Substring(1);
            if (text.StartsWith(Mark)) return text;
            if (text.StartsWith('n') && decimal.TryParse(
                text.AsSpan(1), NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out decimal whole)
                && whole >= long.MinValue && whole <= ulong.MaxValue)
            {
                return JsonValue.BigInteger(whole);
            }
            // No type takes NaN, so an integer past 64 bits is refused where it is used, with an answer.
            return text switch
            {
                "f-0" => BitConverter.Int64BitsToDouble(long.MinValue),
                "fInfinity" => double.PositiveInfinity,
                "f-Infinity" => double.NegativeInfinity,
                _ => double.NaN,
            };
        }
    }
}
