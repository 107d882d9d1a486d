// The type model stores the patterns of `patternProperties` in JavaScript's syntax. This file tests keys against them.
#nullable enable
using System;
using System.Text.RegularExpressions;

namespace Gamebake
{
    internal sealed class KeyPatterns
    {
        /// <summary>
        /// A save carries its own patterns, so one that backtracks without end must not hang the game.
        /// </summary>
        private static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);

        private const string Spaces = @"\t-\r \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

        private Regex?[]? compiled;

        public KeyPatterns(string[] sources) => Sources = sources;

        public string[] Sources { get; }

        /// <summary>Whether any pattern matches a key. It is null if .NET's expressions cannot tell.</summary>
        public bool? Match(string key)
        {
            // JavaScript takes a surrogate pair for one character, and .NET for two.
            bool isSure = Array.TrueForAll(key.ToCharArray(), unit => !char.IsSurrogate(unit));
            if (!isSure) return null;
            try
            {
                foreach (Regex? pattern in compiled ??= Array.ConvertAll(Sources, Compile))
                {
                    if (pattern == null) isSure = false;
                    else if (pattern.IsMatch(key)) return true;
                }
                return isSure ? false : null;
            }
            catch (RegexMatchTimeoutException)
            {
                throw new FormatException("a pattern takes too long to test " + JsonWriter.Quote(key));
            }
        }

        private static Regex? Compile(string source)
        {
            bool isInClass = false, isSupported = true;
            string Translate(Match token)
            {
                string text = token.Value;
                isSupported &= !char.IsSurrogate(text[0]) && !(isInClass && text == @"\S");
                if (isInClass)
                {
                    isInClass = text[text.Length - 1] != ']' || text[0] == '\\';
                    return text == @"\s" ? Spaces : text[0] == '[' ? @"\" + text : text;
                }
                isInClass = text == "[";
                return text switch
                {
                    "$" => @"\z",
                    "." => @"[^\n\r\u2028\u2029]",
                    "[]" => "(?!)",
                    "[^]" => @"[\u0000-\uffff]",
                    @"\s" => $"[{Spaces}]",
                    @"\S" => $"[^{Spaces}]",
                    _ => text,
                };
            }

            string translated = Regex.Replace(source, @"\\.|\[\^?\]|.", Translate, RegexOptions.Singleline);
            try
            {
                return isSupported ? new Regex(translated, RegexOptions.ECMAScript, Patience) : null;
            }
            catch (ArgumentException)
            {
                return null;
            }
        }
    }
}
