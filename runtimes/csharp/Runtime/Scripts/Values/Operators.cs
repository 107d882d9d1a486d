// Operators on values whose types were not known at bake time, and so are checked at run time.
#nullable enable
namespace Gamebake.Scripts
{
    internal static class Operators
    {
        public static Boxed Apply(Meter meter, string symbol, Boxed left, Boxed right)
        {
            Boxed a = left.IsNoResult ? UnsetLike(right) : left, b = right.IsNoResult ? UnsetLike(left) : right;
            if (a.IsNumber && b.IsNumber) return OnNumbers(symbol, a.Number, b.Number);
            if (symbol == "+" && (a.Reference is string || b.Reference is string))
            {
                return new Boxed(meter.Join(meter.TextOf(a), meter.TextOf(b)));
            }

            return new Boxed(
                OnVectors(symbol, a, b)
                ?? throw new FaultException($"{symbol} cannot be used on {a.Description} and {b.Description}"));
        }

        /// <summary>
        /// A call that gave no result counts as the unset value of the other operand's type, or as 0.
        /// </summary>
        private static Boxed UnsetLike(Boxed other)
        {
            Boxed unset = Boxed.Unset(other.Type);
            return unset.Reference is null ? new Boxed(0.0) : unset;
        }

        private static Boxed OnNumbers(string symbol, double x, double y) => symbol switch
        {
            "+" => new Boxed(x + y),
            "-" => new Boxed(x - y),
            "*" => new Boxed(x * y),
            "/" or "%" when y == 0 => throw FaultException.DivisionByZero(),
            "/" => new Boxed(x / y),
            "%" => new Boxed(x % y),
            "<" => new Boxed(x < y),
            "<=" => new Boxed(x <= y),
            ">" => new Boxed(x > y),
            ">=" => new Boxed(x >= y),
            _ => throw new FaultException($"{symbol} is no operator"),
        };

        private static Vector? OnVectors(string symbol, Boxed a, Boxed b)
        {
            Vector? u = a.Reference as Vector, v = b.Reference as Vector;
            bool fits = u is null ? v != null && a.IsNumber && symbol == "*"
                : v is null ? b.IsNumber && (symbol is "*" or "/")
                : u.Width == v.Width && (symbol is "+" or "-" or "*");
            return fits
                ? Vector.From(
                    (u ?? v)!.Width, axis => OnNumbers(symbol, u?[axis] ?? a.Number, v?[axis] ?? b.Number).Number)
                : null;
        }
    }
}
