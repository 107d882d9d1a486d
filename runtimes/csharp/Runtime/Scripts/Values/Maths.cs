// The maths functions of scripts, which give the same bits in every runtime. Math.Sin and the like do not, so these use
// only operations whose results IEEE 754 defines exactly. docs/specification/bytecode.md fixes their order.
#nullable enable
using System;

namespace Gamebake.Scripts
{
    internal static class Maths
    {
        // π/2 and ln 2 are each split in two. The high part has so few bits that multiplying it here does not round.
        private const double QuarterTurnHigh = 1.5707963267341256;
        private const double QuarterTurnLow = 6.077100506506192e-11;
        private const double Ln2High = 0.6931471803691238;
        private const double Ln2Low = 1.9082149292705877e-10;
        private const double Ln2 = 0.6931471805599453;
        private const double Sqrt2 = 1.4142135623730951;

        public static double Apply(MathsFunction function, double x, double y)
        {
            double result = Evaluate(function, x, y);
            if (!double.IsNaN(result)) return result;
            string arguments =
                NumberText.Format(x) + (function == MathsFunction.Pow ? ", " + NumberText.Format(y) : "");
            throw new FaultException($"{OpCodes.MathsNames[(int)function]}({arguments}) has no answer");
        }

        private static double Evaluate(MathsFunction function, double x, double y) => function switch
        {
            MathsFunction.Abs => Math.Abs(x),
            MathsFunction.Sign => Sign(x),
            MathsFunction.Floor => Math.Floor(x),
            MathsFunction.Ceil => Math.Ceiling(x),
            MathsFunction.Round => x < 0 ? -RoundHalfUp(-x) : RoundHalfUp(x),

            // Mono's Math.Min and Math.Max do not tell -0 from 0.
            MathsFunction.Min => x < y || double.IsNaN(x) || (x == y && double.IsNegative(x)) ? x : y,
            MathsFunction.Max => x > y || double.IsNaN(x) || (x == y && double.IsNegative(y)) ? x : y,
            MathsFunction.Sqrt => Math.Sqrt(x),
            MathsFunction.Pow => Power(x, y),
            MathsFunction.Exp => Exp(x),
            MathsFunction.Log => Log(x),
            MathsFunction.Sin => Sine(x, 0),
            MathsFunction.Cos => Sine(x, 1),
            MathsFunction.Tan => Sine(x, 0) / Sine(x, 1),
            MathsFunction.Asin => Atan2(x, Math.Sqrt((1 - x) * (1 + x))),
            MathsFunction.Acos => Atan2(Math.Sqrt((1 - x) * (1 + x)), x),
            MathsFunction.Atan => Atan(x),
            _ => Atan2(x, y),
        };

        private static double Sign(double x) => x > 0 ? 1 : x < 0 ? -1 : x;

        /// <summary>Rounds a half towards positive infinity, and keeps the sign of a result of zero.</summary>
        private static double RoundHalfUp(double x) => x - Math.Floor(x) >= 0.5 ? Math.Ceiling(x) : Math.Floor(x);

        /// <summary>Returns the sine of an angle plus some quarter turns, by a series around the nearest one.</summary>
        private static double Sine(double angle, int quarterTurnsAhead)
        {
            double x = Math.Abs(angle) < 1e6 ? angle : angle % (2 * Math.PI);
            double turns = RoundHalfUp(x / (Math.PI / 2));
            double rest = x - turns * QuarterTurnHigh - turns * QuarterTurnLow;
            int quadrant = unchecked((int)turns + quarterTurnsAhead) & 3;
            bool isCosine = (quadrant & 1) == 1;
            double sum = 1;
            for (int n = isCosine ? 18 : 19; n > 1; n -= 2) sum = 1 - sum * rest * rest / (n * (n - 1));
            return (quadrant < 2 ? sum : -sum) * (isCosine ? 1 : rest);
        }

        /// <summary>Returns x + x s / 3 + x s² / 5 + ..., which is atan(x) for s = -x² and atanh(x) for x².</summary>
        private static double OddSeries(double x, double s)
        {
            double sum = 0;
            for (int n = 45; n > 1; n -= 2) sum = s * (1.0 / n + sum);
            return x + x * sum;
        }

        private static double Atan(double x)
        {
            if (x < 0) return -Atan(-x);
            if (x > 1) return Math.PI / 2 - Atan(1 / x);

            // The series converges slowly near 1, so a larger x is measured from an angle of π/4.
            double reduced = x > 0.42 ? (x - 1) / (x + 1) : x;
            return (x > 0.42 ? Math.PI / 4 : 0) + OddSeries(reduced, -reduced * reduced);
        }

        private static double Atan2(double y, double x) =>
            x == 0 ? Sign(y) * Math.PI / 2 : Atan(y / x) + (x > 0 ? 0 : y < 0 ? -Math.PI : Math.PI);

        private static double IntegerPower(double x, double exponent)
        {
            double result = 1;
            for (double left = Math.Abs(exponent), square = x; left > 0; left = Math.Floor(left / 2), square *= square)
            {
                if (left % 2 == 1) result *= square;
            }

            return exponent < 0 ? 1 / result : result;
        }

        private static double Exp(double x)
        {
            if (double.IsNaN(x)) return x;
            if (Math.Abs(x) > 800) return x > 0 ? double.PositiveInfinity : 0;
            int doublings = (int)RoundHalfUp(x / Ln2);
            double rest = x - doublings * Ln2High - doublings * Ln2Low;
            double sum = 1;
            for (int n = 16; n > 0; n--) sum = 1 + sum * rest / n;

            // The power of two is applied in halves, since alone it could overflow where the result does not.
            return sum * IntegerPower(2, doublings >> 1) * IntegerPower(2, doublings - (doublings >> 1));
        }

        private static double Log(double x)
        {
            if (!(x > 0)) return double.NaN;
            if (double.IsPositiveInfinity(x)) return x;
            int doublings = 0;
            double rest = x;
            for (; rest > Sqrt2; rest /= 2) doublings++;
            for (; rest < Sqrt2 / 2; rest *= 2) doublings--;
            double ratio = (rest - 1) / (rest + 1);
            return doublings * Ln2High + (2 * OddSeries(ratio, ratio * ratio) + doublings * Ln2Low);
        }

        private static double Power(double x, double y)
        {
            if (x == 0) return y < 0 ? double.NaN : y == 0 ? 1 : 0;
            if (double.IsFinite(y) && Math.Floor(y) == y) return IntegerPower(x, y);
            return y == 0.5 ? Math.Sqrt(x) : Exp(y * Log(x));
        }
    }
}
