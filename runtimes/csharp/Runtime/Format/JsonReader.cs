// This parser accepts what JavaScript's `JSON.parse` does, up to a limit on nesting.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Gamebake
{
    internal sealed class JsonReader
    {
        private readonly string text;
        private int at;

        private JsonReader(string text) => this.text = text;

        private char Next => at < text.Length ? text[at] : '\0';

        /// <summary>Reads UTF-8, which may start with a byte-order mark.</summary>
        public static JsonValue Parse(byte[] bytes)
        {
            int start = bytes.Length >= 3 && bytes[0] == 0xEF && bytes[1] == 0xBB && bytes[2] == 0xBF ? 3 : 0;
            return Parse(Encoding.UTF8.GetString(bytes, start, bytes.Length - start));
        }

        /// <summary>Throws a <see cref="FormatException"/> if the text is not JSON.</summary>
        public static JsonValue Parse(string text)
        {
            var reader = new JsonReader(text);
            JsonValue value = reader.ReadValue(0);
            reader.SkipSpace();
            return reader.at == text.Length ? value : throw reader.Malformed();
        }

        private JsonValue ReadValue(int depth)
        {
            JsonValue.CheckDepth(depth);
            SkipSpace();
            return Next switch
            {
                '{' => ReadObject(depth),
                '[' => ReadList(depth),
                '"' => ReadString(),
                't' => ReadWord("true", true),
                'f' => ReadWord("false", false),
                'n' => ReadWord("null", JsonValue.Null),
                _ => ReadNumber(),
            };
        }

        private JsonValue ReadObject(int depth)
        {
            JsonValue members = JsonValue.NewObject();
            at++;
            if (Take('}')) return members;
            do
            {
                string name = ReadString();
                if (!Take(':')) throw Malformed();
                members.Set(name, ReadValue(depth + 1));
            }
            while (Take(','));
            return Take('}') ? members : throw Malformed();
        }

        private JsonValue ReadList(int depth)
        {
            var items = new List<JsonValue>();
            at++;
            if (Take(']')) return JsonValue.ListOf(items);
            do items.Add(ReadValue(depth + 1));
            while (Take(','));
            return Take(']') ? JsonValue.ListOf(items) : throw Malformed();
        }

        private string ReadString()
        {
            if (!Take('"')) throw Malformed();
            string start = ReadUnescaped();
            return text[at++] == '"' ? start : ReadAfterBackslash(start);
        }

        private string ReadAfterBackslash(string start)
        {
            var whole = new StringBuilder(start);
            do whole.Append(ReadEscape()).Append(ReadUnescaped());
            while (text[at++] != '"');
            return whole.ToString();
        }

        /// <summary>Reads up to the next quote or backslash.</summary>
        private string ReadUnescaped()
        {
            int start = at;
            while (at < text.Length && text[at] is >= ' ' and not ('"' or '\\')) at++;
            return Next < ' ' ? throw Malformed() : text.Substring(start, at - start);
        }

        private char ReadEscape()
        {
            int known = "\"\\/bfnrt".IndexOf(Next, StringComparison.Ordinal);
            if (known < 0 && Next != 'u') throw Malformed();
            at++;
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            for (int end = at + 4; at < end; at++)
            {
                if (!(Next is >= '0' and <= '9' or >= 'a' and <= 'f' or >= 'A' and <= 'F')) throw Malformed();
            }
            return (char)int.Parse(
                text.AsSpan(at - 4, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture);
        }

        private JsonValue ReadWord(string word, JsonValue value)
        {
            if (text.Length - at < word.Length || text.Substring(at, word.Length) != word) throw Malformed();
            at += word.Length;
            return value;
        }

        private JsonValue ReadNumber()
        {
            int start = at;
            if (Next == '-') at++;
            if (Next == '0') at++;
            else SkipDigits();
            // Builds have little but short whole numbers, and those need no rounding.
            if (text[start] != '-' && at - start < 10 && Next is not ('.' or 'e' or 'E')) return DigitsFrom(start);
            if (Next == '.')
            {
                at++;
                SkipDigits();
            }
            if (Next is 'e' or 'E')
            {
                at++;
                if (Next is '+' or '-') at++;
                SkipDigits();
            }
            return NumberText.Parse(text.Substring(start, at - start));
        }

        private double DigitsFrom(int start)
        {
            int whole = 0;
            for (int i = start; i < at; i++) whole = whole * 10 + (text[i] - '0');
            return whole;
        }

        private void SkipDigits()
        {
            int start = at;
            while (Next is >= '0' and <= '9') at++;
            if (at == start) throw Malformed();
        }

        private void SkipSpace()
        {
            while (at < text.Length && text[at] is ' ' or '\n' or '\r' or '\t') at++;
        }

        private bool Take(char letter)
        {
            SkipSpace();
            if (Next != letter) return false;
            at++;
            return true;
        }

        private FormatException Malformed() =>
            new FormatException("this is not JSON at offset " + NumberText.Format(at));
    }
}
