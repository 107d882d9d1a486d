// Seeded random numbers, from the published generator sfc32. System.Random would not do, since it differs between
// runtimes, and a save must hold the generator's state.
#nullable enable
using System;

namespace Gamebake.Scripts
{
    internal sealed class RandomNumbers
    {
        private uint a, b, c, count;

        public RandomNumbers(double seed)
        {
            long bits = BitConverter.DoubleToInt64Bits(seed);
            (b, c, count) = unchecked(((uint)(bits >> 32), (uint)bits, 1u));

            // The first numbers are thrown away, because similar seeds give similar ones.
            for (int i = 0; i < 16; i++) Next();
        }

        public uint[] Save() => new[] { a, b, c, count };

        public void Restore(uint[] state) => (a, b, c, count) = (state[0], state[1], state[2], state[3]);

        /// <summary>Returns a number that is at least 0 and below 1.</summary>
        public double Next()
        {
            unchecked
            {
                uint result = a + b + count++;
                a = b ^ (b >> 9);
                b = c + (c << 3);
                c = ((c << 21) | (c >> 11)) + result;
                return result / 4294967296.0;
            }
        }
    }
}
