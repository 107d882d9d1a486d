// Parses an ICU message. It knows arguments, `number`, `plural`, `selectordinal` and `select`, and refuses the rest.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Gamebake
{
    internal sealed class MessageParser
    {
        private const int MaxDepth = 32;
        private const int MaxIntegerDigits = 15;
        private const int End = -1;

        /// <summary>
        /// Where each run of Unicode's White_Space, Pattern_White_Space and Pattern_Syntax starts, and where the next
        /// run of other characters does. These end a name.
        /// </summary>
        private static readonly int[] SyntaxEdges =
        {
            0x9, 0xe, 0x20, 0x30, 0x3a, 0x41, 0x5b, 0x5f, 0x60, 0x61, 0x7b, 0x7f, 0x85, 0x86, 0xa0, 0xa8, 0xa9, 0xaa,
            0xab, 0xad, 0xae, 0xaf, 0xb0, 0xb2, 0xb6, 0xb7, 0xbb, 0xbc, 0xbf, 0xc0, 0xd7, 0xd8, 0xf7, 0xf8, 0x1680,
            0x1681, 0x2000, 0x200b, 0x200e, 0x202a, 0x202f, 0x203f, 0x2041, 0x2054, 0x2055, 0x2060, 0x2190, 0x2460,
            0x2500, 0x2776, 0x2794, 0x2c00, 0x2e00, 0x2e80, 0x3000, 0x3004, 0x3008, 0x3021, 0x3030, 0x3031, 0xfd3e,
            0xfd40, 0xfe45, 0xfe47,
        };

        private readonly string message;
        private int at;

        private MessageParser(string message) => this.message = message;

        private int Next => at < message.Length ? message[at] : End;

        /// <summary>Throws a <see cref="FormatException"/> if the message is malformed.</summary>
        public static List<MessagePart> Parse(string message) => new MessageParser(message).ReadParts(0, false);

        private static bool IsInName(int letter)
        {
            int found = Array.BinarySearch(SyntaxEdges, letter);
            return (found >= 0 ? found + 1 : ~found) % 2 == 0;
        }

        private static bool IsSpace(int letter) =>
            letter is (>= 9 and <= 13) or ' ' or 0x85 or 0x200e or 0x200f or 0x2028 or 0x2029;

        private List<MessagePart> ReadParts(int depth, bool isInPlural)
        {
            var parts = new List<MessagePart>();
            while (Next != End && (Next != '}' || depth == 0))
            {
                if (Next == '{') parts.Add(ReadArgument(depth));
                else if (isInPlural && Accept("#")) parts.Add(new MessagePart(PartKind.Count, ""));
                else parts.Add(new MessagePart(PartKind.Text, ReadText(isInPlural)));
            }
            return parts;
        }

        private string ReadText(bool isInPlural)
        {
            if (Accept("''")) return "'";
            char first = message[at++];
            if (first != '\'' || !(Next is '{' or '}' or '<' or '>' || (isInPlural && Next == '#')))
            {
                return first + Take(letter => !(letter is '{' or '}' or '#' or '\''));
            }
            var quoted = new StringBuilder(Take(letter => letter != '\''));
            while (Accept("''")) quoted.Append('\'').Append(Take(letter => letter != '\''));
            Accept("'");
            return quoted.ToString();
        }

        private MessagePart ReadArgument(int depth)
        {
            at++;
            if (depth == MaxDepth) throw new FormatException("choices nest more than 32 deep");
            string name = ReadWord();
            if (name.Length == 0)
            {
                throw new FormatException(
                    "a { must be followed by the name of an argument; write '{' for the sign itself");
            }
            MessagePart part = Accept(",") ? ReadTyped(name, depth) : new MessagePart(PartKind.Argument, name);
            Close();
            return part;
        }

        private MessagePart ReadTyped(string name, int depth)
        {
            string type = ReadWord();
            PartKind kind = type switch
            {
                "number" => PartKind.Number,
                "plural" => PartKind.Plural,
                "selectordinal" => PartKind.Ordinal,
                "select" => PartKind.Select,
                _ => throw new FormatException(
                    $"the type must be number, plural, selectordinal or select, and not \"{type}\""),
            };
            if (kind == PartKind.Number)
            {
                return new MessagePart(kind, name) { Style = Accept(",") ? ReadStyle() : default };
            }
            if (!Accept(",")) throw new FormatException(type + " must be followed by a comma and its branches");
            Take(IsSpace);
            long offset = kind != PartKind.Select && Accept("offset:") ? ReadInteger("offset:") : 0;
            var branches = ReadBranches(kind != PartKind.Select, depth);
            if (!branches.ContainsKey("other") && Next == '}')
            {
                throw new FormatException(type + " needs the branch \"other\"");
            }
            return new MessagePart(kind, name) { Offset = offset, Branches = branches };
        }

        private NumberStyle ReadStyle()
        {
            Take(IsSpace);
            return Take(letter => letter != '}').TrimEnd() switch
            {
                "integer" => NumberStyle.Integer,
                "percent" => NumberStyle.Percent,
                var style =>
                    throw new FormatException($"a number's style must be integer or percent, and not \"{style}\""),
            };
        }

        private Dictionary<string, List<MessagePart>> ReadBranches(bool isPlural, int depth)
        {
            var branches = new Dictionary<string, List<MessagePart>>();
            while (true)
            {
                Take(IsSpace);
                string selector = isPlural && Accept("=") ? "=" + NumberText.Format(ReadInteger("=")) : Take(IsInName);
                if (selector.Length == 0) return branches;
                if (branches.ContainsKey(selector))
                {
                    throw new FormatException($"the branch \"{selector}\" is given twice");
                }
                Take(IsSpace);
                if (!Accept("{"))
                {
                    throw new FormatException($"the branch \"{selector}\" must be followed by its text in braces");
                }
                branches[selector] = ReadParts(depth + 1, isPlural);
                Close();
            }
        }

        /// <summary>Reads a name, and the spaces on both sides of it.</summary>
        private string ReadWord()
        {
            Take(IsSpace);
            string word = Take(IsInName);
            Take(IsSpace);
            return word;
        }

        private long ReadInteger(string after)
        {
            Take(IsSpace);
            int sign = !Accept("+") && Accept("-") ? -1 : 1;
            string digits = Take(letter => letter is >= '0' and <= '9');
            if (digits.Length is 0 or > MaxIntegerDigits)
            {
                throw new FormatException(after + " must be followed by a whole number");
            }
            return sign * long.Parse(digits, CultureInfo.InvariantCulture);
        }

        private void Close()
        {
            if (Next == End) throw new FormatException("this { is not closed");
            if (!Accept("}"))
            {
                throw new FormatException("expected }, and found " + JsonWriter.Quote(message.Substring(at, 1)));
            }
        }

        private bool Accept(string text)
        {
            bool isNext = string.CompareOrdinal(message, at, text, 0, text.Length) == 0;
            if (isNext) at += text.Length;
            return isNext;
        }

        private string Take(Func<int, bool> isWanted)
        {
            int start = at;
            while (Next != End && isWanted(Next)) at++;
            return message.Substring(start, at - start);
        }
    }
}
