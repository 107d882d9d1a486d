// This part of `ContentValue` reads objects. An object has declared fields, and entries for its other members.
#nullable enable
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Gamebake
{
    public readonly partial struct ContentValue
    {
        /// <summary>
        /// The number of an object's members that are not in declared fields, such as those of a map.
        /// </summary>
        public int EntryCount
        {
            get
            {
                ContentValue entries = AsObject().Entries;
                return entries.at > 0 ? buffer.Length(entries.at, 4) : 0;
            }
        }

        /// <summary>All that an object has: its fields that are not absent, and then its entries.</summary>
        public IEnumerable<ContentEntry> Members => MembersOf(AsObject());

        private ContentValue Entries =>
            type.Storage == Storage.Map
                ? this
                : type.Definition!.Rest is { } rest ? InTable(buffer, at, rest) : default;

        /// <summary>A field or an entry of an object. It is absent if there is none, or if this is no object.</summary>
        public ContentValue this[string name]
        {
            get
            {
                ContentValue owner = Resolved;
                if (!owner.IsObject) return default;
                ContentField? field = owner.type.Definition?.FieldNamed(name);
                return field == null ? owner.FindEntry(name) : owner.FieldOfType(field.Type);
            }
        }

        private bool IsObject => Is(Storage.Object) || Is(Storage.Map);

        /// <summary>
        /// Returns a field by its index among the object's fields in the expected types, or else in the build's. This
        /// is the fastest way to read one. A loose field may hold a value of any type.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ContentValue Field(int index) =>
            Is(Storage.Object) ? FieldOfType(type.Definition!.Parts[index]) : FieldOfChoice(index);

        /// <summary>Returns an entry by its index, which is less than <see cref="EntryCount"/>.</summary>
        public ContentEntry EntryAt(int index)
        {
            if (index < 0 || index >= EntryCount) throw new System.ArgumentOutOfRangeException(nameof(index));
            return AsObject().Entries.EntryOfVector(index);
        }

        /// <summary>Returns the value of the entry that has a key. It is absent if there is none.</summary>
        public ContentValue FindEntry(string key)
        {
            ContentValue entries = AsObject().Entries;
            int index = entries.at > 0 ? buffer.Search(entries.at, key, isSorted: false) : -1;
            if (index >= 0) return entries.EntryOfVector(index).Value;
            ContentType? declared = entries.type?.Element!.Definition!.Parts[0];
            return declared == null ? default : new ContentValue(buffer, declared, AbsentAt);
        }

        private static IEnumerable<ContentEntry> MembersOf(ContentValue owner)
        {
            foreach (ContentField field in owner.type.Fields)
            {
                ContentValue value = InTable(owner.buffer, owner.at, field.Type);
                if (!value.IsAbsent) yield return new ContentEntry(field.Name, value);
            }
            for (int i = 0, count = owner.EntryCount; i < count; i++) yield return owner.Entries.EntryOfVector(i);
        }

        private ContentValue AsObject()
        {
            ContentValue owner = Resolved;
            return owner.IsObject ? owner : throw IsNot("an object");
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private ContentValue FieldOfType(ContentType field)
        {
            ContentValue value = InTable(buffer, at, field);
            return value.IsAbsent && field.Field!.IsLoose ? LooseField(value) : value;
        }

        /// <summary>If one loose field's value does not fit its type, all loose fields are stored as entries.</summary>
        private ContentValue LooseField(ContentValue absent)
        {
            ContentValue entry = Resolved.IsObject ? FindEntry(absent.type.Field!.Name) : default;
            return entry.IsAbsent ? absent : entry;
        }

        private ContentValue FieldOfChoice(int index)
        {
            ContentValue owner = Resolved;
            bool hasField = owner.Is(Storage.Object) && index < owner.type.Definition!.Parts.Length;
            return hasField ? owner.Field(index) : throw IsNot("an object with declared fields");
        }

        private ContentEntry EntryOfVector(int index) =>
            new ContentEntry(buffer, buffer.TableIn(at, index), type.Element!.Definition!);
    }

    /// <summary>A key and its value: an asset, or a member of an object.</summary>
    public readonly struct ContentEntry
    {
        private readonly FlatBuffer? buffer;
        private readonly int table;
        private readonly string? name;

        internal ContentEntry(FlatBuffer buffer, int table, Definition entry)
        {
            this.buffer = buffer;
            this.table = table;
            name = null;
            Value = ContentValue.Held(buffer, table, entry);
        }

        internal ContentEntry(string name, ContentValue value)
        {
            buffer = null;
            table = 0;
            this.name = name;
            Value = value;
        }

        /// <summary>The key, which is decoded at each call.</summary>
        public string Key => name ?? buffer?.String(buffer.KeyOf(table)) ?? "";

        /// <summary>The value.</summary>
        public ContentValue Value { get; }

        /// <summary>Gives the key and the value.</summary>
        public void Deconstruct(out string key, out ContentValue value) => (key, value) = (Key, Value);
    }
}
