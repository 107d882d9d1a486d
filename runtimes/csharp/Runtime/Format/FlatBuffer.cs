// This class reads from one FlatBuffer that may be damaged. Every read is checked against the buffer's bounds. Offsets
// only point forward, so following them always ends.
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;

namespace Gamebake
{
    internal sealed class FlatBuffer
    {
        public static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);

        public readonly byte[] Bytes;
        /// <summary>The content in which this buffer's references are looked up.</summary>
        public readonly Content? Owner;
        /// <summary>A pack's asset type, as its own build had it, since a view can outlive that build.</summary>
        public readonly RootType? Root;

        private readonly string? file;
        /// <summary>One asset's translations, by the position of the offset to each source text.</summary>
        private Dictionary<int, string>? translations;
        /// <summary>For each large map that has been searched, the index of each key.</summary>
        private Dictionary<int, Dictionary<string, int>>? mapIndexes;
        private Dictionary<int, string>? keptStrings;

        public FlatBuffer(byte[] bytes, string? file, Content? owner, RootType? root = null)
        {
            Bytes = bytes;
            Owner = owner;
            Root = root;
            this.file = file;
        }

        /// <summary>Returns a buffer over the same bytes, in which some strings read as their translations.</summary>
        public FlatBuffer With(Dictionary<int, string> texts) =>
            new FlatBuffer(Bytes, file, Owner, Root) { translations = texts };

        public ContentException Damaged(string why) =>
            ContentException.Damaged(file, "the pack is damaged", new FormatException(why));

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public byte UInt8(int at) => Bytes[Checked(at, 1)];

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ushort UInt16(int at) => BitConverter.ToUInt16(Bytes, Checked(at, 2));

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Int32(int at) => BitConverter.ToInt32(Bytes, Checked(at, 4));

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public long Int64(int at) => BitConverter.ToInt64(Bytes, Checked(at, 8));

        /// <summary>Returns the position that the offset stored at a position points to.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Follow(int at)
        {
            int offset = Int32(at);
            if (unchecked((uint)offset) >= (uint)(Bytes.Length - at)) ThrowOutOfBounds();
            return at + offset;
        }

        /// <summary>Returns the position of a table's slot, or 0 if the slot is absent.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Slot(int table, int slot)
        {
            int vtable = unchecked(table - Int32(table)), entry = 4 + 2 * slot;
            int offset = entry < UInt16(vtable) ? UInt16(unchecked(vtable + entry)) : 0;
            return offset == 0 ? 0 : table + offset;
        }

        /// <summary>Returns the number of items in a vector. They start 4 bytes after it.</summary>
        public int Length(int vector, int itemSize)
        {
            int length = Int32(vector);
            if (length < 0 || (long)length * itemSize > Bytes.Length - vector - 4) ThrowOutOfBounds();
            return length;
        }

        /// <summary>Returns the bytes of the string that the offset at a position points to.</summary>
        public ReadOnlySpan<byte> Utf8(int at)
        {
            int vector = Follow(at), length = Length(vector, 1);
            if (UInt8(vector + 4 + length) != 0) throw Damaged("text without an end");
            return new ReadOnlySpan<byte>(Bytes, vector + 4, length);
        }

        public string String(int at)
        {
            if (translations != null && translations.TryGetValue(at, out string? translated)) return translated;
            try
            {
                ReadOnlySpan<byte> text = Utf8(at);
                return text.IsEmpty ? "" : StrictUtf8.GetString(text);
            }
            catch (DecoderFallbackException)
            {
                throw Damaged("text that is not UTF-8");
            }
        }

        /// <summary>
        /// Decodes a key only once, so that a game can follow a reference in every frame without garbage.
        /// </summary>
        public string KeptString(int at)
        {
            keptStrings ??= new Dictionary<int, string>();
            return keptStrings.TryGetValue(at, out string? kept) ? kept : keptStrings[at] = String(at);
        }

        /// <summary>Returns the position of the table that is an item of a vector.</summary>
        public int TableIn(int vector, int index) => Follow(vector + 4 + 4 * index);

        /// <summary>Returns the position of the offset to an entry's key.</summary>
        public int KeyOf(int entry)
        {
            int at = Slot(entry, 0);
            return at != 0 ? at : throw Damaged("an entry without a key");
        }

        /// <summary>Returns the index of the entry that has a key, or -1.</summary>
        public int Search(int entries, string key, bool isSorted)
        {
            const int MaxScanned = 16, MaxOnStack = 128;
            int count = Length(entries, 4);
            if (!isSorted && count > MaxScanned)
            {
                return IndexOfMap(entries, count).TryGetValue(key, out int at) ? at : -1;
            }
            if (!Names.IsWellFormed(key)) return -1;
            Span<byte> wanted = key.Length <= MaxOnStack ? stackalloc byte[3 * MaxOnStack] : new byte[3 * key.Length];
            wanted = wanted.Slice(0, key.Length == 0 ? 0 : Encoding.UTF8.GetBytes(key.AsSpan(), wanted));
            return Search(entries, count, wanted, isSorted);
        }

        /// <summary>.NET is slow to compile a loop beside <c>stackalloc</c>, so the loop stands apart.</summary>
        private int Search(int entries, int count, ReadOnlySpan<byte> wanted, bool isSorted)
        {
            for (int low = 0, high = count; low < high;)
            {
                int probe = isSorted ? (low + high) / 2 : high - 1;
                int order = Utf8(KeyOf(TableIn(entries, probe))).SequenceCompareTo(wanted);
                if (order == 0) return probe;
                if (isSorted && order < 0) low = probe + 1;
                else high = probe;
            }
            return -1;
        }

        private Dictionary<string, int> IndexOfMap(int entries, int count)
        {
            mapIndexes ??= new Dictionary<int, Dictionary<string, int>>();
            if (mapIndexes.TryGetValue(entries, out var index)) return index;
            index = new Dictionary<string, int>(count);
            for (int i = 0; i < count; i++) index[String(KeyOf(TableIn(entries, i)))] = i;
            return mapIndexes[entries] = index;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Checked(int at, int size)
        {
            if (at < 0 || at > Bytes.Length - size) ThrowOutOfBounds();
            return at;
        }

        private void ThrowOutOfBounds() => throw Damaged("an offset that leads past the end");
    }
}
