// Puts text in Unicode's normal form C, in which keys and paths are stored. The framework's `Normalize` cannot be
// relied on: it changes nothing in a program with invariant globalisation, and Mono's has old tables.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    internal sealed class Nfc
    {
        /// <summary>No text that has only characters below this one changes.</summary>
        private const char FirstMark = '\u0300';

        private const int FirstSyllable = 0xac00, FirstLead = 0x1100, FirstVowel = 0x1161, BeforeTails = 0x11a7;
        private const int Leads = 19, Vowels = 21, Tails = 28;

        private static Nfc? tables;

        private readonly Dictionary<int, int> classes = new();
        private readonly Dictionary<int, int[]> decompositions = new();
        private readonly Dictionary<long, int> composites = new();

        private Nfc()
        {
            string[] marks = UnicodeTables.Marks.Split(' ');
            for (int i = 0; i < marks.Length; i++)
            {
                foreach (int mark in CodePoints(marks[i])) classes[mark] = i + 1;
            }
            List<int> pairs = CodePoints(UnicodeTables.Pairs);
            for (int i = 0; i < pairs.Count; i += 3)
            {
                decompositions[pairs[i]] = new[] { pairs[i + 1], pairs[i + 2] };
                composites[Pair(pairs[i + 1], pairs[i + 2])] = pairs[i];
            }
            foreach (List<int> points in UnicodeTables.Replaced.TrimEnd(' ').Split(' ').Select(CodePoints))
            {
                decompositions[points[0]] = points.Skip(1).ToArray();
            }
        }

        public static string Normalize(string text)
        {
            foreach (char unit in text)
            {
                if (unit >= FirstMark) return (tables ??= new Nfc()).Recompose(text);
            }
            return text;
        }

        private static long Pair(int first, int second) => ((long)first << 32) + second;

        private static List<int> CodePoints(string text)
        {
            var points = new List<int>(text.Length);
            for (int i = 0; i < text.Length; i++)
            {
                points.Add(char.IsSurrogatePair(text, i) ? char.ConvertToUtf32(text, i++) : text[i]);
            }
            return points;
        }

        private int ClassOf(int point) => classes.TryGetValue(point, out int found) ? found : 0;

        /// <summary>Hangul syllables stay whole, since they would only compose again.</summary>
        private IEnumerable<int> Decompose(int point) =>
            decompositions.TryGetValue(point, out int[]? parts) ? parts.SelectMany(Decompose) : new[] { point };

        /// <summary>Returns the character that two compose to, or -1.</summary>
        private int Compose(int first, int second)
        {
            int lead = first - FirstLead, vowel = second - FirstVowel, syllable = first - FirstSyllable;
            if (lead is >= 0 and < Leads && vowel is >= 0 and < Vowels)
            {
                return FirstSyllable + (lead * Vowels + vowel) * Tails;
            }
            bool takesTail = syllable is >= 0 and < Leads * Vowels * Tails && syllable % Tails == 0;
            if (takesTail && second - BeforeTails is > 0 and < Tails) return first + second - BeforeTails;
            return composites.TryGetValue(Pair(first, second), out int composite) ? composite : -1;
        }

        private string Recompose(string text)
        {
            int starters = 0, starter = -1;
            var ordered = CodePoints(text)
                .SelectMany(Decompose)
                .Select(
                    point => (Point: point, Class: ClassOf(point), Run: ClassOf(point) == 0 ? ++starters : starters))
                .OrderBy(each => Pair(each.Run, each.Class));
            var result = new List<int>();
            foreach (var (point, pointClass, _) in ordered)
            {
                bool isBlocked = starter < 0
                    || (starter < result.Count - 1 && ClassOf(result[result.Count - 1]) >= pointClass);
                int composite = isBlocked ? -1 : Compose(result[starter], point);
                if (composite < 0 && pointClass == 0) starter = result.Count;
                if (composite < 0) result.Add(point);
                else result[starter] = composite;
            }
            return string.Concat(
                result.Select(point => point > 0xffff ? char.ConvertFromUtf32(point) : new string((char)point, 1)));
        }
    }
}
