// `MapView<T>` gives the members of a map to generated code. Most are the entries of an object. A later schema may have
// made fields of some, which the game still knows as members of the map.
#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;

namespace Gamebake
{
    /// <summary>
    /// A map that reads each value when it is asked for. A member whose name matches none of the schema's patterns has
    /// no type, and is only in <see cref="Raw"/>.
    /// </summary>
    public readonly struct MapView<T> : IReadOnlyCollection<EntryView<T>>
    {
        private readonly Func<ContentValue, T> read;

        /// <summary>Generated code calls this.</summary>
        public MapView(ContentValue map, Func<ContentValue, T> read)
        {
            Raw = map;
            this.read = read;
        }

        /// <summary>The whole object, without types.</summary>
        public ContentValue Raw { get; }

        /// <summary>The number of members.</summary>
        public int Count
        {
            get
            {
                int count = Raw.EntryCount;
                if (FormerEntries.Length == 0 && Entry.Other == null) return count;
                count = 0;
                for (Enumerator members = GetEnumerator(); members.MoveNext();) count++;
                return count;
            }
        }

        private ContentField[] FormerEntries => Raw.Type!.Definition!.FormerEntries;

        private Definition Entry => Raw.Type!.Definition!.Entry!;

        /// <summary>
        /// The value of a key. Throws a <see cref="ContentException"/> that names the nearest if there is none.
        /// </summary>
        public T this[string key] => TryGetValue(key, out T? value) ? value : throw UnknownKey(key);

        /// <summary>Whether the map has a key.</summary>
        public bool ContainsKey(string key) => !Find(key).IsAbsent;

        /// <summary>Gives the value of a key, and returns whether there is one.</summary>
        public bool TryGetValue(string key, [MaybeNullWhen(false)] out T value)
        {
            ContentValue found = Find(key);
            value = found.IsAbsent ? default : read(found);
            return !found.IsAbsent;
        }

        /// <summary>Goes through the members without allocating.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<EntryView<T>> IEnumerable<EntryView<T>>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private ContentValue Find(string key)
        {
            ContentValue entry = Raw.FindEntry(key ?? throw new ArgumentNullException(nameof(key)));
            if (!entry.IsAbsent) return IsMember(entry) ? entry : default;
            foreach (ContentField field in FormerEntries)
            {
                if (field.Name == key) return Raw[key];
            }
            return default;
        }

        private bool IsMember(ContentValue value) => !value.IsAbsent && value.Type != Entry.Other;

        private ContentException UnknownKey(string key)
        {
            var keys = new List<string>();
            foreach (EntryView<T> member in this) keys.Add(member.Key);
            string message = $"the map has no member called {JsonWriter.Quote(key)}{Names.Suggest(key, keys)}";
            return new ContentException(ContentErrorCode.UnknownKey, message);
        }

        /// <summary>Goes through the members of a map.</summary>
        public struct Enumerator : IEnumerator<EntryView<T>>
        {
            private readonly MapView<T> map;
            private readonly int entryCount;
            private ContentEntry current;
            private int done;

            internal Enumerator(MapView<T> map)
            {
                this.map = map;
                entryCount = map.Raw.EntryCount;
                current = default;
                done = 0;
            }

            /// <inheritdoc/>
            public EntryView<T> Current => new EntryView<T>(current, map.read);

            object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext()
            {
                ContentField[] fields = map.FormerEntries;
                while (done < fields.Length + entryCount)
                {
                    int index = done++;
                    current = index < fields.Length
                        ? new ContentEntry(fields[index].Name, map.Raw[fields[index].Name])
                        : map.Raw.EntryAt(index - fields.Length);
                    if (map.IsMember(current.Value)) return true;
                }
                return false;
            }

            /// <inheritdoc/>
            public void Reset() => done = 0;

            /// <inheritdoc/>
            public void Dispose() { }
        }
    }
}
