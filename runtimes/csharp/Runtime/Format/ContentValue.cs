// A `ContentValue` points at one value in a pack. This part says what the value is; the other parts read scalars, lists
// and objects. Nothing is decoded until it is asked for, and only text allocates.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake
{
    /// <summary>
    /// An asset, or a value inside one. It never changes, and stays valid after a reload. Reading it as a kind that it
    /// is not, or reading a damaged pack, throws a <see cref="ContentException"/>. The default value is absent.
    /// </summary>
    public readonly partial struct ContentValue : IEquatable<ContentValue>
    {
        private const int AbsentAt = 0;
        private const int NullAt = -1;

        private readonly FlatBuffer buffer;
        private readonly ContentType type;
        /// <summary>The position of a scalar, of the offset to a string, or of a vector or a table.</summary>
        private readonly int at;
        /// <summary>For a list with null items, the position of the vector of their indexes.</summary>
        private readonly int nulls;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private ContentValue(FlatBuffer buffer, ContentType type, int at, int nulls = 0)
        {
            this.buffer = buffer;
            this.type = type;
            this.at = at;
            this.nulls = nulls;
        }

        /// <summary>What the value is. A union, or a value of any type, is of the kind that it holds.</summary>
        public ValueKind Kind
        {
            get
            {
                ContentValue value = Resolved;
                if (value.at <= 0) return value.at == NullAt ? ValueKind.Null : ValueKind.Absent;
                return value.type.Storage switch
                {
                    Storage.Boolean => ValueKind.Boolean,
                    <= Storage.Number => ValueKind.Number,
                    Storage.Enum or Storage.String => ValueKind.String,
                    Storage.List or Storage.Tuple => ValueKind.List,
                    _ => ValueKind.Object,
                };
            }
        }

        /// <summary>Whether the value was left out.</summary>
        public bool IsAbsent => at == AbsentAt;

        /// <summary>Whether the value is neither absent nor null.</summary>
        public bool HasValue => at > 0 && (type.Storage < Storage.Object || Resolved.at > 0);

        /// <summary>
        /// The type that the schema declares here. An absent field has one too, and an unknown one has none.
        /// </summary>
        public ContentType? Type => type;

        /// <summary>The content that the value is from, in which its references can be looked up.</summary>
        public Content Content => buffer?.Owner ?? throw IsNot("a value from a build");

        /// <summary>
        /// For a union, its value under the type of the member that it holds. Any other value is itself.
        /// </summary>
        public ContentValue Choice =>
            at > 0 && type.Storage == Storage.Union ? Held(buffer, at, type.Definition!) : this;

        /// <summary>
        /// The index of a union's member among those of the expected types, or else of the build's. It is -1 for a
        /// value that is none of them.
        /// </summary>
        public int ChoiceIndex => at > 0 && type.Storage == Storage.Union ? Choice.type.KnownIndex : -1;

        /// <summary>The value inside any tables that only choose between types.</summary>
        private ContentValue Resolved
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => at <= 0 || type.Storage < Storage.Object ? this : Resolve();
        }

        /// <summary>Whether both are the same place in the same pack.</summary>
        public static bool operator ==(ContentValue left, ContentValue right) => left.Equals(right);

        /// <summary>Whether the two are different places.</summary>
        public static bool operator !=(ContentValue left, ContentValue right) => !left.Equals(right);

        /// <summary>Whether both are the same place in the same pack.</summary>
        public bool Equals(ContentValue other) => at == other.at && (at <= 0 || buffer == other.buffer);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is ContentValue other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => at;

        /// <summary>Returns the value as JSON.</summary>
        public override string ToString() => ToJson().ToString();

        /// <summary>Returns the value of an entry, or of the member that a union holds.</summary>
        internal static ContentValue Held(FlatBuffer buffer, int table, Definition definition)
        {
            foreach (ContentType part in definition.Parts)
            {
                ContentValue value = InTable(buffer, table, part);
                if (!value.IsAbsent) return value;
            }
            if (definition.Kind == Storage.Any) return new ContentValue(buffer, definition.Parts[0], NullAt);
            ContentValue other = definition.Other == null ? default : InTable(buffer, table, definition.Other);
            return other.IsAbsent ? throw buffer.Damaged("a table without its value") : other;
        }

        internal ContentException Damaged(string why) => buffer.Damaged(why);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static ContentValue InTable(FlatBuffer buffer, int table, ContentType type)
        {
            int at = buffer.Slot(table, type.Slot);
            return at != 0 && type.Storage < Storage.List
                ? new ContentValue(buffer, type, at)
                : Apart(buffer, table, type, at);
        }

        /// <summary>Returns the value of a slot that is empty, or that points to a vector or a table.</summary>
        private static ContentValue Apart(FlatBuffer buffer, int table, ContentType type, int at)
        {
            if (at == 0)
            {
                bool isNull = type.IsNullable && buffer.Slot(table, type.NullSlot) != 0;
                return new ContentValue(buffer, type, isNull ? NullAt : AbsentAt);
            }
            int nulls = type.Element is { IsNullable: true } item ? buffer.Slot(table, item.NullSlot) : 0;
            return new ContentValue(buffer, type, buffer.Follow(at), nulls == 0 ? 0 : buffer.Follow(nulls));
        }

        private ContentValue Resolve()
        {
            ContentValue value = this;
            for (int depth = 0; value.at > 0 && value.type.Storage >= Storage.Object; depth++)
            {
                if (depth == TypeModel.MaxTableDepth) throw buffer.Damaged("tables that nest too deeply");
                Definition definition = value.type.Definition!;
                ContentValue inner = definition.Kind != Storage.Object ? Held(value.buffer, value.at, definition)
                    : definition.Other == null ? default : InTable(value.buffer, value.at, definition.Other);
                if (inner.IsAbsent) break;
                value = inner;
            }
            return value;
        }

        private ContentException IsNot(string expected)
        {
            string found = Kind switch
            {
                ValueKind.Absent => "absent",
                ValueKind.List => "a list",
                ValueKind.Object => "an object",
                _ => JsonWriter.Describe(ToJson()),
            };
            string subject = type?.Field == null ? "the value" : "the field " + JsonWriter.Quote(type.Field.Name);
            return new ContentException(ContentErrorCode.Mismatch, subject + " is " + found + ", and not " + expected);
        }
    }
}
