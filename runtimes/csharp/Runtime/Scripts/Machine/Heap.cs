// A binary min-heap. Each item stores its own index, so that any item can be removed without a search.
#nullable enable
using System.Collections.Generic;

namespace Gamebake.Scripts
{
    internal interface IHeapItem
    {
        /// <summary>The item with the lowest rank comes first.</summary>
        double Rank { get; }

        /// <summary>The item's index in the heap, or -1 if it is in none.</summary>
        int HeapIndex { get; set; }
    }

    internal sealed class Heap<T>
        where T : class, IHeapItem
    {
        private readonly List<(double Rank, T Item)> entries = new List<(double, T)>();

        public T? First => entries.Count > 0 ? entries[0].Item : null;

        public void Add(T item)
        {
            entries.Add(default);
            Sift((item.Rank, item), entries.Count - 1);
        }

        public void Remove(T item)
        {
            if (item.HeapIndex < 0) return;
            (double Rank, T Item) last = entries[entries.Count - 1];
            entries.RemoveAt(entries.Count - 1);
            if (last.Item != item) Sift(last, item.HeapIndex);
            item.HeapIndex = -1;
        }

        /// <summary>Puts an entry where it belongs, by moving a hole up or down.</summary>
        private void Sift((double Rank, T Item) entry, int hole)
        {
            for (; hole > 0 && entries[(hole - 1) / 2].Rank > entry.Rank; hole = (hole - 1) / 2)
            {
                Put(entries[(hole - 1) / 2], hole);
            }

            for (int child = 2 * hole + 1; child < entries.Count; hole = child, child = 2 * hole + 1)
            {
                if (child + 1 < entries.Count && entries[child + 1].Rank < entries[child].Rank) child++;
                if (entries[child].Rank >= entry.Rank) break;
                Put(entries[child], hole);
            }

            Put(entry, hole);
        }

        private void Put((double Rank, T Item) entry, int index)
        {
            entries[index] = entry;
            entry.Item.HeapIndex = index;
        }
    }
}
