// This part of `ContentValue` reads lists and tuples.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Gamebake
{
    public readonly partial struct ContentValue
    {
        /// <summary>The number of items in a list or a tuple.</summary>
        public int Count
        {
            get
            {
                ContentValue list = Resolved;
                if (list.Is(Storage.List)) return buffer.Length(list.at, list.type.Element!.Size);
                if (!list.Is(Storage.Tuple)) throw IsNot("a list");
                ContentValue rest = list.FurtherItems;
                return list.LeadingItems + (rest.HasValue ? rest.Count : 0);
            }
        }

        /// <summary>The number of a tuple's items that have slots of their own.</summary>
        private int LeadingItems
        {
            get
            {
                ContentType[] items = type.Definition!.Parts;
                int count = 0;
                while (count < items.Length && !InTable(buffer, at, items[count]).IsAbsent) count++;
                return count;
            }
        }

        private ContentValue FurtherItems => type.Definition!.Rest is { } rest ? InTable(buffer, at, rest) : default;

        /// <summary>An item of a list or a tuple. It is absent if the index is out of range.</summary>
        public ContentValue this[int index]
        {
            get
            {
                ContentValue list = Resolved;
                if (list.Is(Storage.List)) return list.ItemOfVector(index);
                if (!list.Is(Storage.Tuple)) throw IsNot("a list");
                int leading = list.LeadingItems;
                if (index >= 0 && index < leading)
                {
                    return InTable(list.buffer, list.at, list.type.Definition!.Parts[index]);
                }
                ContentValue rest = list.FurtherItems;
                return index >= 0 && rest.HasValue ? rest.ItemOfVector(index - leading) : default;
            }
        }

        /// <summary>
        /// Returns a list of numbers without copying it. They must be stored as <typeparamref name="T"/>.
        /// </summary>
        public ReadOnlySpan<T> AsSpan<T>() where T : struct
        {
            ContentValue list = Resolved;
            if (list.Is(Storage.Tuple) && list.type.Unwrapped != list.type)
            {
                list = list.FurtherItems;
                if (!list.HasValue) return default;
            }
            if (!list.Is(Storage.List) || list.nulls != 0 || !IsStoredAs<T>(list.type.Element!.Storage))
            {
                throw IsNot("a list of numbers of that width");
            }
            var bytes = new ReadOnlySpan<byte>(buffer.Bytes, list.at + 4, list.Count * list.type.Element.Size);
            return MemoryMarshal.Cast<byte, T>(bytes);
        }

        private static bool IsStoredAs<T>(Storage storage) => storage switch
        {
            Storage.Int8 => typeof(T) == typeof(sbyte),
            Storage.UInt8 => typeof(T) == typeof(byte),
            Storage.Int16 => typeof(T) == typeof(short),
            Storage.UInt16 => typeof(T) == typeof(ushort),
            Storage.Int32 => typeof(T) == typeof(int),
            Storage.UInt32 => typeof(T) == typeof(uint),
            Storage.Integer or Storage.Int64 => typeof(T) == typeof(long),
            Storage.UInt64 => typeof(T) == typeof(ulong),
            Storage.Float => typeof(T) == typeof(float),
            _ => storage == Storage.Number && typeof(T) == typeof(double),
        };

        private ContentValue ItemOfVector(int index)
        {
            ContentType item = type.Element!;
            int size = item.Size;
            if (index < 0 || index >= buffer.Length(at, size)) return default;
            if (nulls != 0 && IsNullItem(index)) return new ContentValue(buffer, item, NullAt);
            int stored = at + 4 + index * size;
            return new ContentValue(buffer, item, item.Storage < Storage.List ? stored : buffer.Follow(stored));
        }

        private bool IsNullItem(int index)
        {
            for (int low = 0, high = buffer.Length(nulls, 4); low < high;)
            {
                int middle = (low + high) / 2, found = buffer.Int32(nulls + 4 + 4 * middle);
                if (found == index) return true;
                if (found < index) low = middle + 1;
                else high = middle;
            }
            return false;
        }
    }
}
