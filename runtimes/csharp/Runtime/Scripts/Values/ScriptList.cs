// A list of a script. Lists are copied on write: assigning one only marks it as shared, and each change returns the
// list that the script must store, which is a copy if this one is shared.
#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Gamebake.Scripts
{
    internal sealed class ScriptList
    {
        /// <summary>Every new list starts as this one, so that an unset variable allocates nothing.</summary>
        public static readonly ScriptList Empty = new ScriptList(Array.Empty<Boxed>()) { IsShared = true };

        private readonly List<Boxed> items;

        /// <summary>How deep lists have been nested in this one. Only damaged bytecode can reach the limit.</summary>
        private int depth;

        public ScriptList(IEnumerable<Boxed> items)
        {
            this.items = new List<Boxed>(items);
            foreach (Boxed item in this.items) Include(item);
        }

        private ScriptList(ScriptList original)
        {
            items = new List<Boxed>(original.items);
            (Size, Bytes, depth) = (original.Size, original.Bytes, original.depth);
        }

        public bool IsShared { get; set; }

        public int Count => items.Count;

        /// <summary>The count of items, with those of inner lists.</summary>
        public long Size { get; private set; }

        /// <summary>What the list counts towards the world's memory.</summary>
        public long Bytes { get; private set; }

        /// <summary>In which count of the world's memory the list was last included, and with how many bytes.</summary>
        public (long Number, long Bytes) LastCount { get; set; }

        public Boxed this[int index] => items[index];

        /// <summary>Returns how much an item adds to the size of a list.</summary>
        public static long SizeOf(Boxed item) => item.Reference is ScriptList list ? 1 + list.Size : 1;

        public T[] ConvertAll<T>(Converter<Boxed, T> convert) => Array.ConvertAll(items.ToArray(), convert);

        public Boxed ItemAt(double index)
        {
            if (index >= 0 && index < Count && index == (int)index) return items[(int)index].Shared();
            string has = Count == 0 ? "is empty" : $"has items 0 to {Count - 1}";
            throw new FaultException($"there is no item {NumberText.Format(index)}: the list {has}");
        }

        public int IndexOf(Meter meter, Boxed item)
        {
            int index = 0;
            while (index < Count && !items[index].IsSameAs(item)) index++;
            meter.SpendOnItems(index < Count ? index : Size);
            return index < Count ? index : -1;
        }

        public ScriptList Append(Meter meter, Boxed item)
        {
            ScriptList changed = Writable(meter, SizeOf(item.Shared()));
            changed.Include(item);
            changed.items.Add(item);
            return changed;
        }

        public ScriptList WithItem(Meter meter, double index, Boxed item)
        {
            Boxed old = ItemAt(index);
            ScriptList changed = Writable(meter, SizeOf(item.Shared()) - SizeOf(old));
            changed.Include(item);
            changed.Exclude(old);
            changed.items[(int)index] = item;
            return changed;
        }

        public ScriptList RemoveAt(Meter meter, double index)
        {
            Boxed old = ItemAt(index);
            ScriptList changed = Writable(meter, -SizeOf(old));
            meter.SpendOnItems(Count - (int)index);
            changed.Exclude(old);
            changed.items.RemoveAt((int)index);
            return changed;
        }

        public bool HasSameItemsAs(ScriptList other)
        {
            if (Count != other.Count) return false;
            for (int i = 0; i < Count; i++)
            {
                if (!items[i].IsSameAs(other.items[i])) return false;
            }

            return true;
        }

        public string ToText(int maxLength)
        {
            var text = new StringBuilder("[");
            for (int i = 0; i < Count && text.Length <= maxLength; i++)
            {
                text.Append(i > 0 ? ", " : "").Append(items[i].ToText(maxLength));
            }

            return text.Append(']').ToString();
        }

        private ScriptList Writable(Meter meter, long growth)
        {
            meter.CheckListSize(Size + growth);
            if (!IsShared) return this;
            meter.SpendOnItems(Count);
            return new ScriptList(this);
        }

        /// <summary>Counts a new item. An inner list is always shared, so no list can come to hold itself.</summary>
        private void Include(Boxed item)
        {
            if (item.Shared().Reference is ScriptList inner)
            {
                if (inner.depth >= ScriptType.MaxDepth) throw new FaultException("these lists are nested too deep");
                depth = Math.Max(depth, inner.depth + 1);
            }

            Size += SizeOf(item);
            Bytes += MemoryCost.OfItem(item);
        }

        private void Exclude(Boxed item)
        {
            Size -= SizeOf(item);
            Bytes -= MemoryCost.OfItem(item);
        }
    }
}
