// This parser accepts what JavaScript's `JSON.parse` does, up to a limit on nesting.
#nullable enable
using System;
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
                SkipSpace();
                string name = ReadString();
                if (!Take(':')) throw Malformed();
                members.Set(name, ReadValue(depth + 1));
            }
            while (Take(','));
            return Take('}') ? members : throw Malformed();
        }

        private JsonValue ReadList(int depth)
        {
            JsonValue items = JsonValue.NewList();
            at++;
            if (Take(']')) return items;
            do items.Add(ReadValue(depth + 1));
            while (Take(','));
            return Take(']') ? items : throw Malformed();
        }

        private string ReadString()
        {
            if (Next != '"') throw Malformed();
            StringBuilder? unescaped = null;
            for (int start = ++at; ;)
            {
                char letter = Next;
                if (letter < ' ') throw Malformed();
                int length = at++ - start;
                if (letter == '"')
                {
                    return unescaped?.Append(text, start, length).ToString() ?? text.Substring(start, length);
                }
                if (letter != '\\') continue;
                (unescaped ??= new StringBuilder()).Append(text, start, length).Append(ReadEscape());
                start = at;
            }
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
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) throw Malformed();
            at += word.Length;
            return value;
        }

        private JsonValue ReadNumber()
        {
            int start = at;
            if (Next == '-') at++;
            if (Next == '0') at++;
            else SkipDigits();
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

        private void SkipDigits()
        {
            int start = at;
            while (Next is >= '0' and <= '9') at++;
            if (at == start) throw Malformed();
        }

        private void SkipSpace()
        {
            while (Next is ' ' or '\n' or '\r' or '\t') at++;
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
