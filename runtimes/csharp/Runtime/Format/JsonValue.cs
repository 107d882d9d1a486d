// A `JsonValue` is plain data in memory. It holds saves, annotations and whatever is read from or written as JSON.
#nullable enable
using System;
using System.Collections.Generic;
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
    public sealed partial class JsonValue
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

        /// <summary>Makes an object with no members.</summary>
        public static JsonValue NewObject() =>
            new JsonValue(ValueKind.Object, 0, new List<KeyValuePair<string, JsonValue>>());

        /// <summary>Makes a list of these items.</summary>
        public static JsonValue NewList(params JsonValue[] items) => NewList((IEnumerable<JsonValue>)items);

        /// <summary>Makes a list of these items.</summary>
        public static JsonValue NewList(IEnumerable<JsonValue> items)
        {
            JsonValue list = ListOf(new List<JsonValue>());
            foreach (JsonValue item in items) list.Add(item);
            return list;
        }

        /// <summary>
        /// Reads JSON. Throws a <see cref="FormatException"/> if it is malformed or nests too deeply.
        /// </summary>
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

        /// <summary>Returns a copy that shares no list or object with this value.</summary>
        public JsonValue Clone() => Clone(0);

        /// <summary>Returns the value as JSON on one line, as JavaScript's <c>JSON.stringify</c> writes it.</summary>
        public override string ToString() => JsonWriter.Write(this);

        /// <summary>Makes a list that keeps these items, and does not copy them.</summary>
        internal static JsonValue ListOf(List<JsonValue> items) => new JsonValue(ValueKind.List, 0, items);

        /// <summary>
        /// Whether a walk over a value must stop, because of the limit or because the stack is nearly full.
        /// </summary>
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
