// These functions turn numbers into text and back exactly as JavaScript does. The framework's own cannot be used:
// they differ between .NET and Mono, and Mono's are neither shortest nor always exact.
#nullable enable
using System;
using System.Globalization;
using System.Numerics;
using System.Text;

namespace Gamebake
{
    internal static class NumberText
    {
        public const double MaxSafeInteger = 9007199254740991;

        /// <summary>No double needs more digits than this to be told from the midpoint beside it.</summary>
        private const int MaxDigits = 800;

        /// <summary>The powers of ten that a double holds exactly.</summary>
        private static readonly double[] PowersOfTen =
        {
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
            1e19, 1e20, 1e21, 1e22,
        };

        public static bool IsSafeInteger(double value) =>
            Math.Abs(value) <= MaxSafeInteger && Math.Floor(value) == value;

        public static string Format(long value) => value.ToString(CultureInfo.InvariantCulture);

        /// <summary>Returns what JavaScript's <c>String(value)</c> does.</summary>
        public static string Format(double value)
        {
            if (IsSafeInteger(value)) return Format((long)value);
            if (double.IsNaN(value)) return "NaN";
            if (value < 0) return "-" + Format(-value);
            if (double.IsInfinity(value)) return "Infinity";
            string digits = ShortestDigits(value, out int point);
            if (point > 21 || point <= -6)
            {
                string mantissa = digits.Length > 1 ? digits.Insert(1, ".") : digits;
                return mantissa + (point > 0 ? "e+" : "e") + Format(point - 1);
            }
            if (point <= 0) return "0." + new string('0', -point) + digits;
            return point < digits.Length ? digits.Insert(point, ".") : digits.PadRight(point, '0');
        }

        /// <summary>
        /// Returns the fewest digits that read back as a positive, finite value. It is 0.digits times 10^point.
        /// </summary>
        public static string ShortestDigits(double value, out int point)
        {
            // At most one decimal of 15 digits reads back as a given double, and this division is exactly rounded.
            for (int places = 0; places < PowersOfTen.Length && value * PowersOfTen[places] < 1e15; places++)
            {
                double whole = Math.Floor(value * PowersOfTen[places] + 0.5);
                if (whole / PowersOfTen[places] != value) continue;
                string digits = Format((long)whole);
                point = digits.Length - places;
                return digits.TrimEnd('0');
            }
            return GenerateDigits(value, out point);
        }

        /// <summary>Returns all the digits of a positive, finite value. It is 0.digits times 10^point.</summary>
        public static string ExactDigits(double value, out int point)
        {
            BigInteger mantissa = Split(value, out int exponent);
            BigInteger whole = exponent >= 0 ? mantissa << exponent : mantissa * BigInteger.Pow(5, -exponent);
            string digits = whole.ToString(CultureInfo.InvariantCulture);
            point = digits.Length + Math.Min(exponent, 0);
            return digits.TrimEnd('0');
        }

        /// <summary>Returns the shortest decimal that rounds to a float: 0.1, and not 0.10000000149011612.</summary>
        public static double Widen(float single)
        {
            double exact = single, size = Math.Abs(exact);
            if (size == 0 || !double.IsFinite(exact)) return exact;
            for (double scale = 1; size >= 1e-4 && size * scale < 1e7; scale *= 10)
            {
                double candidate = Math.Floor(exact * scale + 0.5) / scale;
                if ((float)candidate == single) return candidate;
            }
            string digits = ExactDigits(size, out int point);
            long leading = 0;
            for (int count = 1; count < digits.Length; count++)
            {
                leading = leading * 10 + (digits[count - 1] - '0');
                double candidate = FromDecimal(digits[count] >= '5' ? leading + 1 : leading, point - count);
                if ((float)candidate == (float)size) return exact < 0 ? -candidate : candidate;
            }
            return exact;
        }

        /// <summary>
        /// Returns the nearest double to a decimal such as <c>-1.5e3</c>, <c>.5</c> or <c>+2.</c>, or NaN for other
        /// text.
        /// </summary>
        public static double Parse(string text)
        {
            int at = 0;
            bool isNegative = ReadSign(text, ref at), hasDigits = false, hasPoint = false, hasDropped = false;
            long small = 0, exponent = 0;
            int count = 0;
            StringBuilder? large = null;
            for (; at < text.Length; at++)
            {
                char letter = text[at];
                if (letter == '.' && !hasPoint)
                {
                    hasPoint = true;
                    continue;
                }
                if (letter < '0' || letter > '9') break;
                hasDigits = true;
                if (hasPoint) exponent--;
                if (count > 0 || letter != '0') count++;
                if (count <= 18) small = small * 10 + (letter - '0');
                else if (count <= MaxDigits) (large ??= new StringBuilder(Format(small))).Append(letter);
                else (exponent, hasDropped) = (exponent + 1, hasDropped || letter != '0');
            }
            if (!hasDigits || !ReadExponent(text, at, ref exponent)) return double.NaN;
            // One more digit stands for all those that were dropped, since they can only break a tie.
            int scale = (int)Math.Max(-2000, Math.Min(2000, exponent));
            double size = large == null ? FromDecimal(small, scale) : Round(large, hasDropped ? '1' : '0', scale - 1);
            return isNegative
                ? BitConverter.Int64BitsToDouble(BitConverter.DoubleToInt64Bits(size) | long.MinValue)
                : size;
        }

        private static bool ReadSign(string text, ref int at) =>
            at < text.Length && (text[at] == '-' || text[at] == '+') && text[at++] == '-';

        private static bool ReadExponent(string text, int at, ref long exponent)
        {
            if (at == text.Length) return true;
            if ((text[at++] | 0x20) != 'e') return false;
            bool isNegative = ReadSign(text, ref at);
            if (at == text.Length) return false;
            long written = 0;
            for (; at < text.Length; at++)
            {
                if (text[at] < '0' || text[at] > '9') return false;
                written = Math.Min(written * 10 + (text[at] - '0'), 1L << 40);
            }
            exponent += isNegative ? -written : written;
            return true;
        }

        private static double FromDecimal(long digits, int scale)
        {
            if (digits > MaxSafeInteger || Math.Abs(scale) >= PowersOfTen.Length) return Round(digits, scale);
            return scale < 0 ? digits / PowersOfTen[-scale] : digits * PowersOfTen[scale];
        }

        private static double Round(StringBuilder digits, char last, int scale) =>
            Round(BigInteger.Parse(digits.Append(last).ToString(), CultureInfo.InvariantCulture), scale);

        /// <summary>Returns the nearest double to digits times 10^scale. A tie goes to the even one.</summary>
        private static double Round(BigInteger digits, int scale)
        {
            if (digits.IsZero) return 0;
            BigInteger top = digits * BigInteger.Pow(10, Math.Max(scale, 0));
            BigInteger bottom = BigInteger.Pow(10, Math.Max(-scale, 0));
            // The estimate errs on the low side, and the loop raises it until the quotient has 53 bits.
            int exponent = Math.Max(-1074, (int)Math.Floor(BigInteger.Log(top, 2) - BigInteger.Log(bottom, 2)) - 53);
            if (exponent < 0) top <<= -exponent;
            else bottom <<= exponent;
            for (; top >= bottom << 53; exponent++) bottom <<= 1;
            if (exponent > 971) return double.PositiveInfinity;
            long mantissa = (long)BigInteger.DivRem(top, bottom, out BigInteger rest);
            int side = (rest << 1).CompareTo(bottom);
            if (side > 0 || (side == 0 && (mantissa & 1) == 1)) mantissa++;
            return BitConverter.Int64BitsToDouble(((long)(exponent + 1074) << 52) + mantissa);
        }

        /// <summary>Returns the whole number that gives the value when it is multiplied by 2^exponent.</summary>
        private static long Split(double value, out int exponent)
        {
            long bits = BitConverter.DoubleToInt64Bits(value), fraction = bits & ((1L << 52) - 1);
            int biased = (int)(bits >> 52);
            exponent = Math.Max(biased, 1) - 1075;
            return biased == 0 ? fraction : fraction | (1L << 52);
        }

        /// <summary>
        /// Takes digits off an exact fraction until they lie between the midpoints to its neighbours.
        /// </summary>
        private static string GenerateDigits(double value, out int point)
        {
            long mantissa = Split(value, out int exponent);
            // A midpoint itself reads back as the even neighbour.
            int reach = (mantissa & 1) == 0 ? 1 : 0;
            BigInteger unit = BigInteger.One << Math.Max(exponent, 0);
            BigInteger bottom = new BigInteger(4) << Math.Max(-exponent, 0);
            point = (int)Math.Floor(Math.Log10(value)) - 1;
            if (point >= 0) bottom *= BigInteger.Pow(10, point);
            else unit *= BigInteger.Pow(10, -point);
            BigInteger rest = unit * mantissa * 4, above = unit * 2;
            BigInteger below = mantissa == 1L << 52 && exponent > -1074 ? unit : above;
            for (; bottom.CompareTo(rest + above) < reach; point++) bottom *= 10;
            var digits = new StringBuilder(17);
            while (true)
            {
                int digit = (int)BigInteger.DivRem(rest * 10, bottom, out rest);
                above *= 10;
                below *= 10;
                bool mayStop = rest.CompareTo(below) < reach, mayRaise = bottom.CompareTo(rest + above) < reach;
                if (mayRaise && (!mayStop || Math.Sign((rest << 1).CompareTo(bottom)) + (digit & 1) > 0)) digit++;
                digits.Append((char)('0' + digit));
                if (mayStop || mayRaise) return digits.ToString();
            }
        }
    }
}
