// A `Definition` is an enum or a table of the type model. Fields and enum members have names that can change over time.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake
{
    /// <summary>A name, with the ids that identify it across versions of a schema.</summary>
    public abstract class VersionedName
    {
        private protected VersionedName(string name, string? ownId, IReadOnlyList<string> was)
        {
            Name = name;
            OwnId = ownId;
            Was = was;
        }

        /// <summary>The name that values use.</summary>
        public string Name { get; }

        /// <summary>
        /// The ids from before each rename, the oldest first. An id is a name, unless that was reused.
        /// </summary>
        public IReadOnlyList<string> Was { get; }

        /// <summary>The id, if it differs from the name.</summary>
        internal string? OwnId { get; }

        internal string Id => OwnId ?? Name;
    }

    /// <summary>A member of an enum.</summary>
    public sealed class EnumMember : VersionedName
    {
        internal EnumMember(string name, string? id, IReadOnlyList<string> was, int number, int knownIndex)
            : base(name, id, was)
        {
            KnownNumber = Number = number;
            KnownIndex = knownIndex;
        }

        internal int Number { get; }

        /// <summary>The index among the members that the game was compiled with, or -1.</summary>
        internal int KnownIndex { get; }

        /// <summary>The number that the game was compiled with, or -1.</summary>
        internal int KnownNumber;
    }

    /// <summary>A declared member of an object.</summary>
    public sealed class ContentField : VersionedName
    {
        internal ContentField(
            string name, string? id, IReadOnlyList<string> was, ContentType type, bool isAlways, bool isLoose)
            : base(name, id, was)
        {
            Type = type;
            IsAlways = isAlways;
            IsLoose = isLoose;
            type.Field = this;
        }

        /// <summary>The field's type.</summary>
        public ContentType Type { get; }

        /// <summary>Whether every value has the field, because it is required or has a default.</summary>
        public bool IsAlways { get; }

        /// <summary>Whether some branch of the schema allows any value under this name.</summary>
        public bool IsLoose { get; }
    }

    internal sealed class Definition
    {
        /// <summary>The table that holds any plain data. It is a union in which no member means null.</summary>
        public static readonly Definition Any = DefineAny();

        public readonly Storage Kind;
        public readonly string Name;
        public EnumMember[] Members = Array.Empty<EnumMember>();
        public ContentField[] Fields = Array.Empty<ContentField>();
        /// <summary>The fields that the game knows only as members of a map, and that fit the type of those.</summary>
        public ContentField[] FormerEntries = Array.Empty<ContentField>();
        /// <summary>
        /// A tuple's items, a union's members, an entry's one value, or the types of an object's fields in the order
        /// that the game was compiled with.
        /// </summary>
        public ContentType[] Parts = Array.Empty<ContentType>();
        /// <summary>The vector of a tuple's further items, or of the entries for an object's other members.</summary>
        public ContentType? Rest;
        /// <summary>The slot for a value that the other slots do not describe.</summary>
        public ContentType? Other;
        /// <summary>An entry's value is in <see cref="Other"/> if its key matches none of these.</summary>
        public KeyPatterns? Patterns;
        public string? Tag;
        public int Least;
        public bool IsMap;

        private Dictionary<string, ContentField>? fieldsByName;
        private Dictionary<int, EnumMember>? membersByNumber;

        public Definition(Storage kind, string name)
        {
            Kind = kind;
            Name = name;
        }

        /// <summary>The entry that holds each of an object's other members.</summary>
        public Definition? Entry => Rest?.Element!.Definition;

        public ContentField? FieldNamed(string name)
        {
            if (fieldsByName == null)
            {
                var index = new Dictionary<string, ContentField>(Fields.Length);
                foreach (ContentField each in Fields) index[each.Name] = each;
                fieldsByName = index;
            }
            return fieldsByName.TryGetValue(name, out ContentField? field) ? field : null;
        }

        public EnumMember? MemberNumbered(int number)
        {
            if (membersByNumber == null)
            {
                var index = new Dictionary<int, EnumMember>(Members.Length);
                foreach (EnumMember each in Members) index[each.Number] = each;
                membersByNumber = index;
            }
            return membersByNumber.TryGetValue(number, out EnumMember? member) ? member : null;
        }

        /// <summary>Returns a copy whose arrays can be replaced.</summary>
        public Definition Copy()
        {
            var copy = (Definition)MemberwiseClone();
            copy.fieldsByName = null;
            copy.membersByNumber = null;
            return copy;
        }

        private static Definition DefineAny()
        {
            var any = new Definition(Storage.Any, "Value");
            var value = new ContentType(Storage.Any, 1) { Definition = any };
            var entry = new Definition(Storage.Entry, "Member") { Parts = new[] { value } };
            any.Parts = new[]
            {
                new ContentType(Storage.Map, 4) { Element = new ContentType(Storage.Entry) { Definition = entry } },
                new ContentType(Storage.Boolean, 0),
                new ContentType(Storage.Number, 1),
                new ContentType(Storage.String, 2),
                new ContentType(Storage.List, 3) { Element = value },
                new ContentType(Storage.Int64, 5),
                new ContentType(Storage.UInt64, 6),
            };
            return any;
        }
    }
}
