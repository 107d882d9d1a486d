// These rules find a number's plural category. They look at the digits that would be printed, and not at the number.
#nullable enable
using System;
using System.Linq;

namespace Gamebake
{
    internal sealed class PluralRules
    {
        private static readonly string[] Categories = { "zero", "one", "two", "few", "many" };

        /// <summary>A category applies if all the relations of any one of its lists hold.</summary>
        private readonly (string Name, Relation[][] Lists)[] categories;

        public PluralRules(JsonValue json)
        {
            if (json.Kind != ValueKind.Object) throw new FormatException("plural rules that are no object");
            categories = Categories
                .Where(name => !json[name].IsAbsent)
                .Select(name => (name, json[name].Items.Select(ReadRelations).ToArray()))
                .ToArray();
        }

        public string CategoryOf(double count)
        {
            if (!double.IsFinite(count)) return "other";
            var (whole, fraction) = NumberRules.Round(count, NumberRules.MaxDecimals, 0);
            foreach (var (name, lists) in categories)
            {
                if (lists.Any(relations => relations.All(relation => relation.Holds(whole, fraction)))) return name;
            }
            return "other";
        }

        private static Relation[] ReadRelations(JsonValue list) =>
            list.Items.Select(json => new Relation(json)).ToArray();

        private sealed class Relation
        {
            private readonly string operand;
            private readonly double modulo;
            private readonly (double Low, double High)[] ranges;
            private readonly bool isNegated;

            public Relation(JsonValue json)
            {
                operand = json["operand"].AsString();
                modulo = json["modulo"].IsAbsent ? 0 : json["modulo"].AsDouble();
                ranges = json["ranges"].Items.Select(NumberRules.ReadPair).ToArray();
                isNegated = json["not"].IsTrue;
            }

            public bool Holds(string whole, string fraction)
            {
                double tested = operand switch
                {
                    "n" => NumberText.Parse(whole + "." + fraction),
                    "i" => NumberText.Parse(whole),
                    "v" => fraction.Length,
                    "f" => NumberText.Parse("0" + fraction),
                    _ => 0,
                };
                if (modulo != 0) tested %= modulo;
                bool isInRange = ranges.Any(each => each.Low <= tested && tested <= each.High);
                return isNegated != (isInRange && Math.Floor(tested) == tested);
            }
        }
    }
}
