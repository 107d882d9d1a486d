// Arithmetic on vectors that lie in number registers. A vector is given by the index of its x in the bank. Each
// component has a line of its own, since a loop over two or three costs more than their arithmetic.
#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal static class VectorMaths
    {
        [MethodImpl(Jit.Inline)]
        public static void Copy(double[] target, int to, double[] source, int from, int width)
        {
            target[to] = source[from];
            if (width == 1) return;
            target[to + 1] = source[from + 1];
            if (width == 3) target[to + 2] = source[from + 2];
        }

        [MethodImpl(Jit.Inline)]
        public static void Make(double[] n, int to, double x, double y, int zIndex, int width)
        {
            if (width == 3) n[to + 2] = n[zIndex];
            n[to] = x;
            n[to + 1] = y;
        }

        [MethodImpl(Jit.Inline)]
        public static void Add(double[] n, int to, int u, int v, int width)
        {
            n[to] = n[u] + n[v];
            n[to + 1] = n[u + 1] + n[v + 1];
            if (width == 3) n[to + 2] = n[u + 2] + n[v + 2];
        }

        [MethodImpl(Jit.Inline)]
        public static void Subtract(double[] n, int to, int u, int v, int width)
        {
            n[to] = n[u] - n[v];
            n[to + 1] = n[u + 1] - n[v + 1];
            if (width == 3) n[to + 2] = n[u + 2] - n[v + 2];
        }

        [MethodImpl(Jit.Inline)]
        public static void Multiply(double[] n, int to, int u, int v, int width)
        {
            n[to] = n[u] * n[v];
            n[to + 1] = n[u + 1] * n[v + 1];
            if (width == 3) n[to + 2] = n[u + 2] * n[v + 2];
        }

        [MethodImpl(Jit.Inline)]
        public static void Scale(double[] n, int to, int u, double factor, int width)
        {
            n[to] = n[u] * factor;
            n[to + 1] = n[u + 1] * factor;
            if (width == 3) n[to + 2] = n[u + 2] * factor;
        }

        public static void Divide(double[] n, int to, int u, double divisor, int width)
        {
            n[to] = n[u] / divisor;
            n[to + 1] = n[u + 1] / divisor;
            if (width == 3) n[to + 2] = n[u + 2] / divisor;
        }

        [MethodImpl(Jit.Inline)]
        public static double Dot(double[] n, int u, int v, int width)
        {
            double xy = n[u] * n[v] + n[u + 1] * n[v + 1];
            return width == 3 ? xy + n[u + 2] * n[v + 2] : xy;
        }

        public static void Normalize(double[] n, int to, int u, int width)
        {
            double length = Math.Sqrt(Dot(n, u, u, width));
            if (length == 0) Array.Clear(n, to, width);
            else Divide(n, to, u, length, width);
        }

        public static void Cross(double[] n, int to, int u, int v) =>
            (n[to], n[to + 1], n[to + 2]) = (
                n[u + 1] * n[v + 2] - n[u + 2] * n[v + 1],
                n[u + 2] * n[v] - n[u] * n[v + 2],
                n[u] * n[v + 1] - n[u + 1] * n[v]);

        public static bool AreEqual(double[] n, int u, int v, int width) =>
            n[u] == n[v] && n[u + 1] == n[v + 1] && (width == 2 || n[u + 2] == n[v + 2]);
    }
}
