// An `AssetCollection` gives the assets of one type, from whichever build its content shows.
#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Gamebake
{
    /// <summary>
    /// The assets of one type in the loaded packages, in the order of their keys' UTF-8 bytes. It follows changes of
    /// packages, of the language and of the build, so a game can keep it.
    /// </summary>
    public sealed class AssetCollection : IReadOnlyCollection<ContentEntry>
    {
        private readonly Content content;
        private Build? build;
        private LoadedType? loaded;

        internal AssetCollection(Content content, string name)
        {
            this.content = content;
            Name = name;
        }

        /// <summary>The name of the type.</summary>
        public string Name { get; }

        /// <summary>The type's fields, members and annotations.</summary>
        public ContentType Type => Loaded.Root.Type;

        /// <summary>The number of assets.</summary>
        public int Count => Loaded.Packs.Count;

        /// <summary>A new list of the keys.</summary>
        public IReadOnlyList<string> Keys => Loaded.Packs.Keys();

        private LoadedType Loaded
        {
            get
            {
                if (build != content.Build) (loaded, build) = (content.Build.TypeNamed(Name), content.Build);
                return loaded!;
            }
        }

        /// <summary>
        /// An asset. Throws a <see cref="ContentException"/> that names the nearest keys if there is none.
        /// </summary>
        public ContentValue this[string key] => GetEntry(key).Value;

        /// <summary>Returns an asset, which is absent if there is none.</summary>
        public ContentValue Find(string key) => TryGetEntry(key, out ContentEntry entry) ? entry.Value : default;

        /// <summary>
        /// Returns an asset with its current key, which a redirect may have changed. Throws if there is none.
        /// </summary>
        public ContentEntry GetEntry(string key) => Loaded.Get(key ?? throw new ArgumentNullException(nameof(key)));

        /// <summary>Gives an asset with its current key, and returns whether there is one.</summary>
        public bool TryGetEntry(string key, out ContentEntry entry) =>
            Loaded.TryFind(key ?? throw new ArgumentNullException(nameof(key)), out entry);

        /// <summary>Goes through the assets without allocating.</summary>
        public Enumerator GetEnumerator() => new Enumerator(Loaded);

        IEnumerator<ContentEntry> IEnumerable<ContentEntry>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Goes through the assets that were loaded when it was made.</summary>
        public struct Enumerator : IEnumerator<ContentEntry>
        {
            private readonly LoadedType type;
            private readonly PackSet.Stretch[] stretches;
            private int stretch, done;

            internal Enumerator(LoadedType type)
            {
                this.type = type;
                stretches = type.Packs.Order;
                stretch = done = 0;
                Current = default;
            }

            /// <inheritdoc/>
            public ContentEntry Current { get; private set; }

            object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext()
            {
                for (; stretch < stretches.Length; stretch++, done = 0)
                {
                    PackSet.Stretch current = stretches[stretch];
                    if (current.Start + done == current.End) continue;
                    Current = type.EntryAt(current.Pack, current.Start + done++);
                    return true;
                }
                return false;
            }

            /// <inheritdoc/>
            public void Reset() => stretch = done = 0;

            /// <inheritdoc/>
            public void Dispose() { }
        }
    }
}
