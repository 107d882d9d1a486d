// These rules print a number in a language. They round its shortest decimal digits, half away from zero.
#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Gamebake
{
    internal enum NumberStyle { Plain, Integer, Percent }

    internal sealed class NumberRules
    {
        public const int MaxDecimals = 3;

        private readonly List<string> digits = new();
        private readonly string point, separator, infinity, notANumber;
        private readonly double minimumGrouping;
        private readonly Pattern plain, percent;

        public NumberRules(JsonValue json)
        {
            string all = json["digits"].AsString();
            for (int i = 0; i < all.Length; i += digits[digits.Count - 1].Length)
            {
                digits.Add(all.Substring(i, char.IsSurrogatePair(all, i) ? 2 : 1));
            }
            if (digits.Count != 10) throw new FormatException("a language without ten digits");
            point = json["decimal"].AsString();
            separator = json["group"].AsString();
            infinity = json["infinity"].AsString();
            notANumber = json["nan"].AsString();
            minimumGrouping = json["minimumGrouping"].AsDouble();
            plain = new Pattern(json["plain"]);
            percent = new Pattern(json["percent"]);
        }

        public static (double, double) ReadPair(JsonValue pair) =>
            pair.Items.Count == 2 ? (pair[0].AsDouble(), pair[1].AsDouble()) : throw new FormatException("no pair");

        /// <summary>
        /// Returns the digits of the absolute value times 10^shift. The fraction has no zeros at its end.
        /// </summary>
        public static (string Whole, string Fraction) Round(JsonValue number, int decimals, int shift)
        {
            double size = Math.Abs(number.AsDouble());
            if (size == 0) return ("0", "");
            string all = number.IsBigInteger ? number.ScalarText().TrimStart('-') : "";
            int before = all.Length;
            if (!number.IsBigInteger) all = NumberText.ShortestDigits(size, out before);
            int kept = before + shift + decimals;
            // The leading zero takes a carry.
            char[] rounded = ("0" + (kept > 0 ? all.PadRight(kept, '0').Substring(0, kept) : "")).ToCharArray();
            if (kept >= 0 && kept < all.Length && all[kept] >= '5')
            {
                int last = rounded.Length - 1;
                while (rounded[last] == '9') rounded[last--] = '0';
                rounded[last]++;
            }
            string text = new string(rounded).TrimStart('0').PadLeft(decimals + 1, '0');
            return (text.Substring(0, text.Length - decimals), text.Substring(text.Length - decimals).TrimEnd('0'));
        }

        public void Append(StringBuilder text, JsonValue number, NumberStyle style)
        {
            double value = number.AsDouble();
            Pattern pattern = style == NumberStyle.Percent ? percent : plain;
            string[] around = value < 0 || (value == 0 && double.IsNegative(value))
                ? pattern.Negative
                : pattern.Positive;
            text.Append(around[0]);
            if (double.IsFinite(value)) AppendDigits(text, number, style, pattern);
            else text.Append(double.IsNaN(value) ? notANumber : infinity);
            text.Append(around[1]);
        }

        private void AppendDigits(StringBuilder text, JsonValue number, NumberStyle style, Pattern pattern)
        {
            var (whole, fraction) =
                Round(number, style == NumberStyle.Plain ? MaxDecimals : 0, style == NumberStyle.Percent ? 2 : 0);
            var (last, earlier) = pattern.Groups;
            bool isGrouped = last > 0 && whole.Length >= last + minimumGrouping;
            for (int i = 0; i < whole.Length; i++)
            {
                int left = whole.Length - i;
                if (isGrouped && i > 0 && left >= last && (left - last) % Math.Max(1, earlier) == 0)
                {
                    text.Append(separator);
                }
                text.Append(digits[whole[i] - '0']);
            }
            if (fraction.Length > 0) text.Append(point);
            foreach (char digit in fraction) text.Append(digits[digit - '0']);
        }

        private sealed class Pattern
        {
            public Pattern(JsonValue json)
            {
                Positive = json["positive"].AsString().Split('#');
                Negative = json["negative"].AsString().Split('#');
                Groups = ReadPair(json["groups"]);
                if (Positive.Length != 2 || Negative.Length != 2) throw new FormatException("a pattern without one #");
            }

            /// <summary>The text before the digits, and the text after them.</summary>
            public string[] Positive { get; }
            public string[] Negative { get; }
            /// <summary>How many digits the last group of the whole part has, and how many each earlier one.</summary>
            public (double Last, double Earlier) Groups { get; }
        }
    }
}
