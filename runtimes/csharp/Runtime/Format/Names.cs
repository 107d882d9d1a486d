// These functions order keys as packs do, and find the names closest to a misspelt one.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    internal static class Names
    {
        /// <summary>Orders text by its UTF-8 bytes. Ordinal order differs: it puts surrogates before U+E000.</summary>
        public static int CompareUtf8(string a, string b)
        {
            for (int i = 0; i < a.Length && i < b.Length; i++)
            {
                if (a[i] != b[i]) return SurrogatesLast(a[i]) - SurrogatesLast(b[i]);
            }
            return a.Length - b.Length;
        }

        /// <summary>
        /// Whether UTF-8 can hold the text, which it cannot if the text has half of a surrogate pair.
        /// </summary>
        public static bool IsWellFormed(string text)
        {
            for (int i = 0; i < text.Length; i++)
            {
                if (char.IsSurrogate(text[i]) && !char.IsSurrogatePair(text, i++)) return false;
            }
            return true;
        }

        /// <summary>
        /// Returns a hint to append to a message: up to three names, and distant ones if none is close.
        /// </summary>
        public static string Suggest(string wanted, IEnumerable<string> names)
        {
            var all = names.ToList();
            var shown = Nearest(wanted, all, Math.Min(4, Math.Max(1, (wanted.Length + 1) / 3)));
            if (shown.Count == 0) shown = Nearest(wanted, all, 64);
            return shown.Count == 0 ? "" : "; nearest: " + string.Join(", ", shown.Select(JsonWriter.Quote));
        }

        private static int SurrogatesLast(char unit) =>
            unit < 0xd800 ? unit : unit < 0xe000 ? unit + 0x2000 : unit - 0x800;

        private static List<string> Nearest(string wanted, List<string> names, int maxDistance)
        {
            string folded = wanted.ToLowerInvariant();
            return names
                .Where(name => Math.Abs(name.Length - wanted.Length) <= maxDistance)
                .Select(name => (Name: name, Distance: EditDistance(folded, name.ToLowerInvariant(), maxDistance)))
                .Where(each => each.Distance <= maxDistance)
                .OrderBy(each => each.Distance)
                .ThenBy(each => each.Name, StringComparer.Ordinal)
                .Take(3)
                .Select(each => each.Name)
                .ToList();
        }

        /// <summary>
        /// Counts the insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
        /// Once the count must exceed the limit, it returns some larger number.
        /// </summary>
        private static int EditDistance(string a, string b, int limit)
        {
            int[] twoAbove = new int[b.Length + 1], above = new int[b.Length + 1], row = new int[b.Length + 1];
            for (int j = 0; j <= b.Length; j++) above[j] = j;
            for (int i = 1; i <= a.Length; i++)
            {
                int least = row[0] = i;
                for (int j = 1; j <= b.Length; j++)
                {
                    int cost =
                        Math.Min(above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), Math.Min(above[j], row[j - 1]) + 1);
                    bool isSwap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                    row[j] = isSwap ? Math.Min(cost, twoAbove[j - 2] + 1) : cost;
                    least = Math.Min(least, row[j]);
                }
                if (least > limit) return least;
                (twoAbove, above, row) = (above, row, twoAbove);
            }
            return above[b.Length];
        }
    }
}
