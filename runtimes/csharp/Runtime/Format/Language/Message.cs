// Fills an ICU message with values, by the rules of one language.
#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Gamebake
{
    internal enum PartKind { Text, Count, Argument, Number, Plural, Ordinal, Select }

    internal sealed class MessagePart
    {
        public MessagePart(PartKind kind, string text)
        {
            Kind = kind;
            Text = text;
        }

        public PartKind Kind { get; }
        /// <summary>The text itself, or the name of the argument.</summary>
        public string Text { get; }
        public NumberStyle Style { get; set; }
        public long Offset { get; set; }
        /// <summary>
        /// A choice's branches by selector, such as <c>one</c> or <c>=0</c>. There is always <c>other</c>.
        /// </summary>
        public Dictionary<string, List<MessagePart>>? Branches { get; set; }
    }

    internal sealed class Message
    {
        /// <summary>
        /// A game fills the same messages in every frame. It may also make them up, so the cache has a limit.
        /// </summary>
        private const int MaxParsed = 2000;
        private static readonly Dictionary<string, List<MessagePart>> Parsed = new();

        private readonly StringBuilder text = new();
        private readonly JsonValue values;
        private readonly LanguageRules rules;

        private Message(JsonValue values, LanguageRules rules)
        {
            this.values = values;
            this.rules = rules;
        }

        /// <summary>
        /// Fills a message with the members of an object. Throws a <see cref="ContentException"/> if it cannot.
        /// </summary>
        public static string Fill(string message, JsonValue values, LanguageRules rules)
        {
            try
            {
                var filled = new Message(values, rules);
                filled.Append(PartsOf(message), 0);
                return filled.text.ToString();
            }
            catch (FormatException problem)
            {
                string what = $"the message {JsonWriter.Quote(message)} cannot be filled: {problem.Message}";
                throw new ContentException(ContentErrorCode.BadMessage, what);
            }
        }

        private static List<MessagePart> PartsOf(string message)
        {
            lock (Parsed)
            {
                if (Parsed.TryGetValue(message, out var parts)) return parts;
                if (Parsed.Count >= MaxParsed) Parsed.Clear();
                return Parsed[message] = MessageParser.Parse(message);
            }
        }

        private void Append(List<MessagePart> parts, JsonValue count)
        {
            foreach (MessagePart part in parts)
            {
                if (part.Kind == PartKind.Text) text.Append(part.Text);
                else if (part.Kind == PartKind.Count) rules.Numbers.Append(text, count, NumberStyle.Plain);
                else if (part.Kind == PartKind.Argument) text.Append(Given(part.Text).ScalarText());
                else if (part.Kind == PartKind.Number) rules.Numbers.Append(text, NumberOf(part.Text), part.Style);
                else AppendChoice(part, part.Branches!);
            }
        }

        private void AppendChoice(MessagePart choice, Dictionary<string, List<MessagePart>> branches)
        {
            JsonValue count = 0;
            string selector = Given(choice.Text).ScalarText();
            if (choice.Kind != PartKind.Select)
            {
                count = Minus(NumberOf(choice.Text), choice.Offset);
                PluralRules plural = choice.Kind == PartKind.Plural ? rules.Cardinal : rules.Ordinal;
                selector = branches.ContainsKey("=" + selector) ? "=" + selector : plural.CategoryOf(count.AsDouble());
            }
            Append(branches.TryGetValue(selector, out var parts) ? parts : branches["other"], count);
        }

        private static JsonValue Minus(JsonValue value, long offset) =>
            value.IsBigInteger && value.TryGetWhole(out decimal whole)
                ? JsonValue.BigInteger(whole - offset)
                : (JsonValue)(value.AsDouble() - offset);

        private JsonValue Given(string name) => values[name].Kind switch
        {
            ValueKind.Absent or ValueKind.Null => throw new FormatException($"it needs a value for \"{name}\""),
            ValueKind.List or ValueKind.Object =>
                throw new FormatException($"\"{name}\" must be text, a number, true or false"),
            _ => values[name],
        };

        private JsonValue NumberOf(string name) =>
            Given(name) is { Kind: ValueKind.Number } number
                ? number
                : throw new FormatException($"\"{name}\" must be a number");
    }
}
