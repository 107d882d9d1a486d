// A `JsonValue` is plain data in memory. It holds saves, annotations and whatever is read from or written as JSON.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace Gamebake
{
    /// <summary>The kinds of plain data.</summary>
    public enum ValueKind
    {
        /// <summary>There is no value: a field was left out.</summary>
        Absent,
        /// <summary>An explicit null.</summary>
        Null,
        /// <summary>True or false.</summary>
        Boolean,
        /// <summary>A number of any width.</summary>
        Number,
        /// <summary>Text, or a member of an enum.</summary>
        String,
        /// <summary>A list or a tuple.</summary>
        List,
        /// <summary>Values by name.</summary>
        Object,
    }

    /// <summary>
    /// Plain data that can be changed. Reading it as a kind that it is not throws a <see cref="FormatException"/>.
    /// </summary>
    public sealed class JsonValue
    {
        /// <summary>JSON that nests deeper than this is refused, so that it cannot overflow the stack.</summary>
        internal const int MaxDepth = 1100;

        /// <summary>An object with more members than this gets an index of their names.</summary>
        private const int MaxUnindexed = 12;

        private static readonly JsonValue True = new JsonValue(ValueKind.Boolean, 1, null);
        private static readonly JsonValue False = new JsonValue(ValueKind.Boolean, 0, null);

        private readonly double number;
        /// <summary>The text, the items, the members, or a 64-bit integer as a decimal.</summary>
        private readonly object? held;
        private Dictionary<string, int>? index;

        private JsonValue(ValueKind kind, double number, object? held)
        {
            Kind = kind;
            this.number = number;
            this.held = held;
        }

        /// <summary>What an object gives for a member that it lacks.</summary>
        public static JsonValue Absent { get; } = new JsonValue(ValueKind.Absent, 0, null);

        /// <summary>The value null.</summary>
        public static JsonValue Null { get; } = new JsonValue(ValueKind.Null, 0, null);

        /// <summary>What the value is.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether this stands for a member that an object lacks.</summary>
        public bool IsAbsent => Kind == ValueKind.Absent;

        /// <summary>The items of a list.</summary>
        public IReadOnlyList<JsonValue> Items => ItemList;

        /// <summary>The members of an object, in the order in which they were added.</summary>
        public IReadOnlyList<KeyValuePair<string, JsonValue>> Members => MemberList;

        /// <summary>Whether this is a 64-bit integer, which JavaScript holds as a bigint.</summary>
        internal bool IsBigInteger => held is decimal;

        internal bool IsTrue => this == True;

        private List<JsonValue> ItemList => held as List<JsonValue> ?? throw IsNot("a list");

        private List<KeyValuePair<string, JsonValue>> MemberList =>
            held as List<KeyValuePair<string, JsonValue>> ?? throw IsNot("an object");

        /// <summary>An item of a list.</summary>
        public JsonValue this[int item]
        {
            get => ItemList[item];
            set => ItemList[item] = value ?? Null;
        }

        /// <summary>
        /// A member of an object. It is <see cref="Absent"/> if there is none, or if this is no object. Setting a
        /// member to <see cref="Absent"/> removes it.
        /// </summary>
        public JsonValue this[string name]
        {
            get
            {
                int at = Kind == ValueKind.Object ? IndexOf(name) : -1;
                return at < 0 ? Absent : MemberList[at].Value;
            }
            set => Set(name, value ?? Null);
        }

        /// <summary>Wraps true or false.</summary>
        public static implicit operator JsonValue(bool value) => value ? True : False;

        /// <summary>Wraps a number.</summary>
        public static implicit operator JsonValue(double value) => new JsonValue(ValueKind.Number, value, null);

        /// <summary>Wraps a float as the shortest decimal that rounds to it.</summary>
        public static implicit operator JsonValue(float value) => NumberText.Widen(value);

        /// <summary>Wraps a number.</summary>
        public static implicit operator JsonValue(int value) => (double)value;

        /// <summary>Wraps a number.</summary>
        public static implicit operator JsonValue(uint value) => (double)value;

        /// <summary>Wraps an integer, and keeps all its digits.</summary>
        public static implicit operator JsonValue(long value) =>
            NumberText.IsSafeInteger(value) ? (JsonValue)(double)value : BigInteger(value);

        /// <summary>Wraps an integer, and keeps all its digits.</summary>
        public static implicit operator JsonValue(ulong value) =>
            value <= long.MaxValue ? (JsonValue)(long)value : BigInteger(value);

        /// <summary>Wraps text, or null.</summary>
        public static implicit operator JsonValue(string? value) =>
            value == null ? Null : new JsonValue(ValueKind.String, 0, value);

        /// <summary>Makes an object with no members.</summary>
        public static JsonValue NewObject() =>
            new JsonValue(ValueKind.Object, 0, new List<KeyValuePair<string, JsonValue>>());

        /// <summary>Makes a list of these items.</summary>
        public static JsonValue NewList(params JsonValue[] items) => NewList((IEnumerable<JsonValue>)items);

        /// <summary>Makes a list of these items.</summary>
        public static JsonValue NewList(IEnumerable<JsonValue> items)
        {
            var list = new JsonValue(ValueKind.List, 0, new List<JsonValue>());
            foreach (JsonValue item in items) list.Add(item);
            return list;
        }

        /// <summary>Reads JSON. Throws a <see cref="FormatException"/> if it is malformed or nests too deeply.</summary>
        public static JsonValue Parse(string json) => JsonReader.Parse(json);

        /// <summary>Adds an item to a list, and returns the list.</summary>
        public JsonValue Add(JsonValue item)
        {
            ItemList.Add(item ?? Null);
            return this;
        }

        /// <summary>Sets a member of an object, and returns the object.</summary>
        public JsonValue Set(string name, JsonValue value)
        {
            var members = MemberList;
            var member = new KeyValuePair<string, JsonValue>(name, value ?? Null);
            int at = IndexOf(name);
            if (member.Value.IsAbsent)
            {
                if (at < 0) return this;
                members.RemoveAt(at);
                index = null;
            }
            else if (at >= 0) members[at] = member;
            else
            {
                index?.Add(name, members.Count);
                members.Add(member);
            }
            return this;
        }

        /// <summary>Returns true or false.</summary>
        public bool AsBoolean() => Kind == ValueKind.Boolean ? IsTrue : throw IsNot("true or false");

        /// <summary>Returns text.</summary>
        public string AsString() => held as string ?? throw IsNot("text");

        /// <summary>Returns a number.</summary>
        public double AsDouble() => Kind == ValueKind.Number ? number : throw IsNot("a number");

        /// <summary>Returns a whole number that fits.</summary>
        public int AsInt32() => (int)AsWhole(int.MinValue, int.MaxValue);

        /// <summary>Returns a whole number that fits.</summary>
        public long AsInt64() => (long)AsWhole(long.MinValue, long.MaxValue);

        /// <summary>Returns a whole number that fits.</summary>
        public ulong AsUInt64() => (ulong)AsWhole(0, ulong.MaxValue);

        /// <summary>Returns a copy that shares no list or object with this value.</summary>
        public JsonValue Clone() => Clone(0);

        /// <summary>Returns the value as JSON on one line, as JavaScript's <c>JSON.stringify</c> writes it.</summary>
        public override string ToString() => JsonWriter.Write(this);

        internal static JsonValue BigInteger(decimal value) =>
            new JsonValue(ValueKind.Number, ToDouble(value), value);

        /// <summary>Returns a number, true, false or null as JavaScript's <c>String</c> does, and text as it is.</summary>
        internal string ScalarText() => Kind switch
        {
            ValueKind.Number => held is decimal big ? big.ToString(CultureInfo.InvariantCulture) : NumberText.Format(number),
            ValueKind.Boolean => IsTrue ? "true" : "false",
            ValueKind.Null => "null",
            ValueKind.Absent => "undefined",
            _ => AsString(),
        };

        /// <summary>Whether both are the same text, number or boolean.</summary>
        internal bool IsSameScalar(JsonValue other) =>
            Kind == other.Kind && number == other.number && Equals(held, other.held);

        /// <summary>Gives a 64-bit integer, or a number that is whole and within 2^53 - 1.</summary>
        internal bool TryGetWhole(out decimal whole)
        {
            bool isSafe = Kind == ValueKind.Number && NumberText.IsSafeInteger(number);
            whole = held is decimal big ? big : isSafe ? (long)number : 0;
            return isSafe || IsBigInteger;
        }

        /// <summary>A cast from decimal may round twice, and this sum of two exact halves rounds once.</summary>
        private static double ToDouble(decimal whole)
        {
            const long Half = 1L << 32;
            decimal low = whole % Half;
            return (double)(long)((whole - low) / Half) * Half + (long)low;
        }

        /// <summary>Whether a walk over a value must stop, because of the limit or because the stack is nearly full.</summary>
        internal static bool IsTooDeep(int depth) =>
            depth > MaxDepth || (depth > 32 && !RuntimeHelpers.TryEnsureSufficientExecutionStack());

        internal static void CheckDepth(int depth)
        {
            if (IsTooDeep(depth)) throw new FormatException("it holds itself, or is nested too deeply");
        }

        private JsonValue Clone(int depth)
        {
            CheckDepth(depth);
            if (Kind < ValueKind.List) return this;
            JsonValue copy = Kind == ValueKind.List ? NewList() : NewObject();
            if (Kind == ValueKind.List) foreach (JsonValue item in ItemList) copy.Add(item.Clone(depth + 1));
            else foreach (var member in MemberList) copy.Set(member.Key, member.Value.Clone(depth + 1));
            return copy;
        }

        private decimal AsWhole(decimal least, decimal most) =>
            TryGetWhole(out decimal whole) && whole >= least && whole <= most ? whole : throw IsNot("a whole number that fits");

        private int IndexOf(string name)
        {
            var members = MemberList;
            if (members.Count <= MaxUnindexed)
            {
                for (int i = 0; i < members.Count; i++)
                {
                    if (members[i].Key == name) return i;
                }
                return -1;
            }
            if (index == null)
            {
                var made = new Dictionary<string, int>();
                for (int i = 0; i < members.Count; i++) made.Add(members[i].Key, i);
                index = made;
            }
            return index.TryGetValue(name, out int at) ? at : -1;
        }

        private FormatException IsNot(string expected) =>
            new FormatException("expected " + expected + ", not " + JsonWriter.Describe(this));
    }
}
