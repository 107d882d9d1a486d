// A `ContentType` is one slot of the type model. Its public side describes a type to a game, and its internal side says
// where a value of that type lies in a table.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake
{
    /// <summary>The kinds of type that a schema can give.</summary>
    public enum TypeKind
    {
        /// <summary>Any plain data.</summary>
        Any,
        /// <summary>True or false.</summary>
        Boolean,
        /// <summary>A number.</summary>
        Number,
        /// <summary>Text.</summary>
        String,
        /// <summary>One of a list of names.</summary>
        Enum,
        /// <summary>Items of one type.</summary>
        List,
        /// <summary>Items that each have a type of their own.</summary>
        Tuple,
        /// <summary>Fields, and perhaps other members.</summary>
        Object,
        /// <summary>One of several types.</summary>
        Union,
    }

    /// <summary>How a value is stored. From <see cref="List"/> on, it is a vector or a table.</summary>
    internal enum Storage : byte
    {
        Boolean, Int8, UInt8, Int16, UInt16, Int32, UInt32, Integer, Int64, UInt64, Float, Number, Enum, String,
        List, Map, Tuple, Entry, Object, Union, Any,
    }

    /// <summary>The type of an asset, a field or an item. The parts of a recursive type form a cycle.</summary>
    public sealed partial class ContentType
    {
        internal const int NoSlot = -1;

        internal Storage Storage;
        /// <summary>The enum or the table. A list has none; its <see cref="Element"/> may.</summary>
        internal Definition? Definition;
        /// <summary>The type of the items of a stored vector.</summary>
        internal ContentType? Element;
        internal int Slot;
        /// <summary>
        /// The slot of a boolean that is set for null. For an item, it is the slot of the null indexes.
        /// </summary>
        internal int NullSlot = NoSlot;
        internal bool IsPackedVector;
        internal bool IsPackedItem;
        /// <summary>The field that this is the type of.</summary>
        internal ContentField? Field;
        /// <summary>For a member of a union, the kind of value that chooses it.</summary>
        internal ValueKind ChosenBy;
        /// <summary>For a member of a union, its index among those that the game was compiled with, or -1.</summary>
        internal int KnownIndex = -1;

        internal ContentType(Storage storage, int slot = 0)
        {
            Storage = storage;
            Slot = slot;
        }

        /// <summary>What the type is. It says which of the other properties apply.</summary>
        public TypeKind Kind => Unwrapped.Storage switch
        {
            Storage.Boolean => TypeKind.Boolean,
            <= Storage.Number => TypeKind.Number,
            Storage.Enum => TypeKind.Enum,
            Storage.String => TypeKind.String,
            Storage.List => TypeKind.List,
            Storage.Tuple => TypeKind.Tuple,
            Storage.Object => TypeKind.Object,
            Storage.Union => TypeKind.Union,
            _ => TypeKind.Any,
        };

        /// <summary>The name of an enum, an object, a tuple or a union.</summary>
        public string? Name => Kind is TypeKind.Any or TypeKind.List ? null : Definition?.Name;

        /// <summary>Whether the value may be null.</summary>
        public bool IsNullable => NullSlot != NoSlot;

        /// <summary>The schema's title, description, default, ranges and <c>x-</c> keywords, as an object.</summary>
        public JsonValue Annotations { get; internal set; } = JsonValue.Absent;

        /// <summary>
        /// A number's width: <c>int8</c> to <c>uint64</c>, <c>integer</c>, <c>float</c> or <c>number</c>.
        /// </summary>
        public string? Width => Kind == TypeKind.Number ? TypeModel.NameOf(Storage) : null;

        /// <summary>The members of an enum.</summary>
        public IReadOnlyList<EnumMember> Members => Definition?.Members ?? Array.Empty<EnumMember>();

        /// <summary>The type of a list's items.</summary>
        public ContentType? Item => Unwrapped.Element;

        /// <summary>Whether a list is of numbers that <see cref="ContentValue.AsSpan{T}"/> can give.</summary>
        public bool IsPacked => Unwrapped.IsPackedVector;

        /// <summary>The types of a tuple's first items.</summary>
        public IReadOnlyList<ContentType> Items => PartsIf(Storage.Tuple);

        /// <summary>How many items every value of a tuple has.</summary>
        public int Least => Definition?.Least ?? 0;

        /// <summary>The fields of an object.</summary>
        public IReadOnlyList<ContentField> Fields => Definition?.Fields ?? Array.Empty<ContentField>();

        /// <summary>The type of a tuple's further items, or of an object's other members, if it can have any.</summary>
        public ContentType? Rest => Kind switch
        {
            TypeKind.Tuple => Definition!.Rest?.Element,
            TypeKind.Object => Definition!.Entry?.Parts[0],
            _ => null,
        };

        /// <summary>
        /// Whether the schema gives an object's other members a meaning, and does not merely allow them.
        /// </summary>
        public bool IsMap => Definition?.IsMap ?? false;

        /// <summary>Whether an object or a union also allows values that it does not describe.</summary>
        public bool IsOpen => Storage is Storage.Object or Storage.Union && Definition!.Other != null;

        /// <summary>The members of a union.</summary>
        public IReadOnlyList<ContentType> Choices => PartsIf(Storage.Union);

        /// <summary>The name of the field that tells a union's objects apart.</summary>
        public string? Tag => Definition?.Tag;

        /// <summary>
        /// For a member of a union, the values of the tag that choose it. Without any, its kind does.
        /// </summary>
        public IReadOnlyList<JsonValue>? Tags { get; internal set; }

        /// <summary>The list inside a table that only wraps it, or else this type.</summary>
        internal ContentType Unwrapped =>
            Storage == Storage.Tuple && Definition!.Parts.Length == 0 ? Definition.Rest ?? this : this;

        /// <summary>The number of bytes that a value takes in its table or vector.</summary>
        internal int Size => Storage switch
        {
            <= Storage.UInt8 => 1,
            Storage.Int16 or Storage.UInt16 or Storage.Enum => 2,
            Storage.Integer or Storage.Int64 or Storage.UInt64 or Storage.Number => 8,
            _ => 4,
        };

        internal ContentType Copy() => (ContentType)MemberwiseClone();

        private ContentType[] PartsIf(Storage storage) =>
            Storage == storage ? Definition!.Parts : Array.Empty<ContentType>();
    }
}
