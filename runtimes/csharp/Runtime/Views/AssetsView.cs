// `AssetsView<T>` gives the assets of one type as the views that generated code declares.
#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;

namespace Gamebake
{
    /// <summary>
    /// The assets of one type, in the order of their keys' UTF-8 bytes. It follows changes of packages, of the language
    /// and of the build, so a game can keep it.
    /// </summary>
    public sealed class AssetsView<T> : IReadOnlyCollection<EntryView<T>>
    {
        private readonly AssetCollection assets;
        private readonly Func<ContentValue, T> read;

        /// <summary>Generated code calls this.</summary>
        public AssetsView(AssetCollection assets, Func<ContentValue, T> read)
        {
            this.assets = assets;
            this.read = read;
        }

        /// <summary>The number of assets.</summary>
        public int Count => assets.Count;

        /// <summary>A new list of the keys.</summary>
        public IReadOnlyList<string> Keys => assets.Keys;

        /// <summary>
        /// An asset. Throws a <see cref="ContentException"/> that names the nearest keys if there is none.
        /// </summary>
        public T this[string key] => read(assets[key]);

        /// <summary>Whether there is an asset of this key, or a redirect to one.</summary>
        public bool ContainsKey(string key) => assets.TryGetEntry(key, out _);

        /// <summary>Gives an asset, and returns whether there is one.</summary>
        public bool TryGetValue(string key, [MaybeNullWhen(false)] out T asset)
        {
            bool isFound = assets.TryGetEntry(key, out ContentEntry entry);
            asset = isFound ? read(entry.Value) : default;
            return isFound;
        }

        /// <summary>Goes through the assets without allocating.</summary>
        public Enumerator GetEnumerator() => new Enumerator(assets.GetEnumerator(), read);

        IEnumerator<EntryView<T>> IEnumerable<EntryView<T>>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Goes through the assets that were loaded when it was made.</summary>
        public struct Enumerator : IEnumerator<EntryView<T>>
        {
            private readonly Func<ContentValue, T> read;
            private AssetCollection.Enumerator entries;

            internal Enumerator(AssetCollection.Enumerator entries, Func<ContentValue, T> read)
            {
                this.entries = entries;
                this.read = read;
            }

            /// <inheritdoc/>
            public EntryView<T> Current => new EntryView<T>(entries.Current, read);

            object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => entries.MoveNext();

            /// <inheritdoc/>
            public void Reset() => entries.Reset();

            /// <inheritdoc/>
            public void Dispose() { }
        }
    }

    /// <summary>An asset or a member of a map, with its key.</summary>
    public readonly struct EntryView<T>
    {
        private readonly ContentEntry entry;
        private readonly Func<ContentValue, T> read;

        internal EntryView(ContentEntry entry, Func<ContentValue, T> read)
        {
            this.entry = entry;
            this.read = read;
        }

        /// <summary>The key, which is decoded at each call.</summary>
        public string Key => entry.Key;

        /// <summary>The value.</summary>
        public T Value => read(entry.Value);

        /// <summary>Gives the key and the value.</summary>
        public void Deconstruct(out string key, out T value) => (key, value) = (Key, Value);
    }
}
