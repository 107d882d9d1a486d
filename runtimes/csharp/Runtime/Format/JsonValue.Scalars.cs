// This part of `JsonValue` wraps and unwraps numbers, booleans and text.
#nullable enable
using System.Globalization;

namespace Gamebake
{
    public sealed partial class JsonValue
    {
        private bool IsInt32 => Kind == ValueKind.Number && number == unchecked((int)number);

        /// <summary>Wraps true or false.</summary>
        public static implicit operator JsonValue(bool value) => value ? True : False;

        /// <summary>Wraps a number.</summary>
        public static implicit operator JsonValue(double value) => new JsonValue(ValueKind.Number, value, null);

        /// <summary>Wraps a float as the shortest decimal that rounds to it.</summary>
        public static implicit operator JsonValue(float value) => NumberText.Widen(value);

        /// <summary>Wraps a number.</summary>
        public static implicit operator JsonValue(int value) => (double)value;

        /// <summary>Wraps a number.</summary>
        public static implicit operator JsonValue(uint value) => (double)value;

        /// <summary>Wraps an integer, and keeps all its digits.</summary>
        public static implicit operator JsonValue(long value) =>
            NumberText.IsSafeInteger(value) ? (JsonValue)(double)value : BigInteger(value);

        /// <summary>Wraps an integer, and keeps all its digits.</summary>
        public static implicit operator JsonValue(ulong value) =>
            value <= long.MaxValue ? (JsonValue)(long)value : BigInteger(value);

        /// <summary>Wraps text, or null.</summary>
        public static implicit operator JsonValue(string? value) =>
            value == null ? Null : new JsonValue(ValueKind.String, 0, value);

        /// <summary>Returns true or false.</summary>
        public bool AsBoolean() => Kind == ValueKind.Boolean ? IsTrue : throw IsNot("true or false");

        /// <summary>Returns text.</summary>
        public string AsString() => held as string ?? throw IsNot("text");

        /// <summary>Returns a number.</summary>
        public double AsDouble() => Kind == ValueKind.Number ? number : throw IsNot("a number");

        /// <summary>Returns a whole number that fits.</summary>
        public int AsInt32() => IsInt32 ? (int)number : throw IsNot("a whole number that fits");

        /// <summary>Returns a whole number that fits.</summary>
        public long AsInt64() => IsInt32 ? (long)number : (long)AsWhole(long.MinValue, long.MaxValue);

        /// <summary>Returns a whole number that fits.</summary>
        public ulong AsUInt64() => (ulong)AsWhole(0, ulong.MaxValue);

        internal static JsonValue BigInteger(decimal value) =>
            new JsonValue(ValueKind.Number, ToDouble(value), value);

        /// <summary>
        /// Returns a number, true, false or null as JavaScript's <c>String</c> does, and text as it is.
        /// </summary>
        internal string ScalarText() => Kind switch
        {
            ValueKind.Number =>
                held is decimal big ? big.ToString(CultureInfo.InvariantCulture) : NumberText.Format(number),
            ValueKind.Boolean => IsTrue ? "true" : "false",
            ValueKind.Null => "null",
            ValueKind.Absent => "undefined",
            _ => AsString(),
        };

        /// <summary>Whether both are the same text, number or boolean.</summary>
        internal bool IsSameScalar(JsonValue other) =>
            Kind == other.Kind && number == other.number && Equals(held, other.held);

        /// <summary>Gives a 64-bit integer, or a number that is whole and within 2^53 - 1.</summary>
        internal bool TryGetWhole(out decimal whole)
        {
            bool isSafe = Kind == ValueKind.Number && NumberText.IsSafeInteger(number);
            whole = held is decimal big ? big : isSafe ? (long)number : 0;
            return isSafe || IsBigInteger;
        }

        /// <summary>A cast from decimal may round twice, and this sum of two exact halves rounds once.</summary>
        private static double ToDouble(decimal whole)
        {
            const long Half = 1L << 32;
            decimal low = whole % Half;
            return (double)(long)((whole - low) / Half) * Half + (long)low;
        }

        private decimal AsWhole(decimal least, decimal most) =>
            TryGetWhole(out decimal whole) && whole >= least && whole <= most
                ? whole
                : throw IsNot("a whole number that fits");
    }
}
