// These structs give a list in a pack to generated code: any list by its items, and a packed one as a span.
#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Gamebake
{
    /// <summary>A list that reads each item when it is asked for. The default value is empty.</summary>
    public readonly struct ListView<T> : IReadOnlyList<T>
    {
        private readonly ContentValue list;
        private readonly Func<ContentValue, T> read;
        private readonly int skipped;

        /// <summary>Generated code calls this. It skips the items of a tuple that have types of their own.</summary>
        public ListView(ContentValue list, Func<ContentValue, T> read, int skipped = 0)
        {
            this.list = list;
            this.read = read;
            this.skipped = skipped;
            Count = Math.Max(list.Count - skipped, 0);
        }

        /// <summary>The number of items.</summary>
        public int Count { get; }

        /// <summary>The item at an index.</summary>
        public T this[int index] => index >= 0 && index < Count
            ? read(list[skipped + index])
            : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>Goes through the items without allocating.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Goes through the items of a list.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly ListView<T> items;
            private int index;

            internal Enumerator(ListView<T> items)
            {
                this.items = items;
                index = -1;
            }

            /// <inheritdoc/>
            public T Current => items[index];

            object? IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++index < items.Count;

            /// <inheritdoc/>
            public void Reset() => index = -1;

            /// <inheritdoc/>
            public void Dispose() { }
        }
    }

    /// <summary>
    /// A packed list of numbers, in a place where a span cannot be: one that may be null, or an item.
    /// </summary>
    public readonly struct PackedList<T> where T : struct
    {
        private readonly ContentValue list;

        /// <summary>Generated code calls this.</summary>
        public PackedList(ContentValue list) => this.list = list;

        /// <summary>The numbers, which lie in the pack's own bytes.</summary>
        public ReadOnlySpan<T> Span => list.AsSpan<T>();

        /// <summary>Goes through the numbers.</summary>
        public ReadOnlySpan<T>.Enumerator GetEnumerator() => Span.GetEnumerator();
    }
}
