// This part of `ContentValue` reads numbers, booleans, text and the members of enums.
#nullable enable
using System;

namespace Gamebake
{
    public readonly partial struct ContentValue
    {
        /// <summary>
        /// The index of an enum's member among those of the expected types, or else of the build's. It is -1 for a
        /// member that the game does not know.
        /// </summary>
        public int EnumIndex
        {
            get
            {
                ContentValue value = Resolved;
                return value.Is(Storage.Enum) ? value.Member.KnownIndex : throw IsNot("a member of an enum");
            }
        }

        /// <summary>Whether this is an int64 or a uint64, which JavaScript loads as a bigint.</summary>
        internal bool IsBigInteger => Resolved.Is(Storage.Int64) || Resolved.Is(Storage.UInt64);

        /// <summary>The position of the offset to a string, or 0 if this is no string.</summary>
        internal int StringOffset => Resolved.Is(Storage.String) ? Resolved.at : 0;

        private EnumMember Member =>
            type.Definition!.MemberNumbered(buffer.UInt16(at)) ?? throw buffer.Damaged("an unknown member of an enum");

        /// <summary>Returns true or false.</summary>
        public bool AsBoolean()
        {
            ContentValue value = Resolved;
            return value.Is(Storage.Boolean) ? buffer.UInt8(value.at) != 0 : throw IsNot("true or false");
        }

        /// <summary>Returns text, or the name of an enum's member. Text is decoded at each call.</summary>
        public string AsString()
        {
            ContentValue value = Resolved;
            if (value.Is(Storage.String)) return buffer.String(value.at);
            return value.Is(Storage.Enum) ? value.Member.Name : throw IsNot("text");
        }

        /// <summary>
        /// Returns a number of any width. A float gives the shortest decimal that rounds to it, unless it is in a
        /// packed list.
        /// </summary>
        public double AsDouble()
        {
            ContentValue value = Resolved;
            if (value.Is(Storage.Number)) return BitConverter.Int64BitsToDouble(buffer.Int64(value.at));
            if (value.Is(Storage.Float))
            {
                return value.type.IsPackedItem ? value.AsSingle() : NumberText.Widen(value.AsSingle());
            }
            if (value.Is(Storage.UInt64)) return JsonValue.BigInteger(value.AsUInt64()).AsDouble();
            return value.TryGetInteger(out long whole) ? whole : throw IsNot("a number");
        }

        /// <summary>Returns a number, rounded to a float if it is wider.</summary>
        public float AsSingle() =>
            Is(Storage.Float) ? BitConverter.Int32BitsToSingle(buffer.Int32(at)) : (float)AsDouble();

        /// <summary>Returns a whole number that fits.</summary>
        public int AsInt32()
        {
            if (Is(Storage.Int32)) return buffer.Int32(at);
            long whole = AsInt64();
            return whole is >= int.MinValue and <= int.MaxValue ? (int)whole : throw IsNot("a number that fits int32");
        }

        /// <summary>Returns a whole number that fits.</summary>
        public long AsInt64()
        {
            if (Is(Storage.Integer)) return buffer.Int64(at);
            if (Resolved.TryGetInteger(out long whole)) return whole;
            double number = AsDouble();
            return NumberText.IsSafeInteger(number) ? (long)number : throw IsNot("a number that fits int64");
        }

        /// <summary>Returns a whole number that fits.</summary>
        public ulong AsUInt64()
        {
            ContentValue value = Resolved;
            if (value.Is(Storage.UInt64)) return unchecked((ulong)buffer.Int64(value.at));
            long whole = AsInt64();
            return whole >= 0 ? (ulong)whole : throw IsNot("a number that fits uint64");
        }

        private bool Is(Storage storage) => at > 0 && type.Storage == storage;

        private bool TryGetInteger(out long whole)
        {
            whole = 0;
            if (at <= 0 || type.Storage is < Storage.Int8 or > Storage.UInt64) return false;
            whole = type.Storage switch
            {
                Storage.Int8 => unchecked((sbyte)buffer.UInt8(at)),
                Storage.UInt8 => buffer.UInt8(at),
                Storage.Int16 => unchecked((short)buffer.UInt16(at)),
                Storage.UInt16 => buffer.UInt16(at),
                Storage.Int32 => buffer.Int32(at),
                Storage.UInt32 => unchecked((uint)buffer.Int32(at)),
                _ => buffer.Int64(at),
            };
            return whole >= 0 || type.Storage != Storage.UInt64;
        }
    }
}
