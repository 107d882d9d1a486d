// A `Delta` asks for a file by the chunks that the game has of similar ones, and puts the answer together. The cuts and
// the hashes must be the watcher's own, which docs/specification/live-link.md gives.
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Gamebake.Live
{
    internal sealed class Delta
    {
        private const int MinChunkSize = 256, MaxChunkSize = 16384, CutShift = 21;

        private static readonly uint[] Gear = Enumerable.Range(1, 256).Select(GearOf).ToArray();

        private readonly List<ArraySegment<byte>> chunks = new();
        private readonly List<byte> hashes = new();

        public Delta(IEnumerable<byte[]> similar)
        {
            foreach (byte[] file in similar)
            {
                for (int start = 0; start < file.Length;) start = AddChunk(file, start);
            }
        }

        /// <summary>The body of the request, or null if the game has nothing similar.</summary>
        public byte[]? Request => hashes.Count > 0 ? hashes.ToArray() : null;

        /// <summary>Returns the file. Throws if the answer is damaged, or makes more bytes than the limit.</summary>
        public byte[] Apply(byte[] answer, long limit)
        {
            if (chunks.Count == 0) return answer;
            using var file = new MemoryStream();
            for (int at = 0; at < answer.Length;)
            {
                if (answer.Length - at < 4) throw Damaged();
                int head = answer[at] << 24 | answer[at + 1] << 16 | answer[at + 2] << 8 | answer[at + 3];
                at += 4;
                if (head < 0 ? ~head >= chunks.Count : head > answer.Length - at) throw Damaged();
                ArraySegment<byte> part = head < 0 ? chunks[~head] : new ArraySegment<byte>(answer, at, head);
                if (file.Length + part.Count > limit) throw Damaged();
                file.Write(part.Array!, part.Offset, part.Count);
                at += Math.Max(head, 0);
            }
            return file.ToArray();
        }

        private static IOException Damaged() => new IOException("what the watcher sent is damaged");

        private static uint GearOf(int number)
        {
            uint mixed = unchecked((uint)number * 0x9e3779b1);
            mixed = unchecked((mixed ^ mixed >> 15) * 0x85ebca6b);
            return mixed ^ mixed >> 13;
        }

        /// <summary>Adds the chunk that starts at an offset, and returns its end.</summary>
        private int AddChunk(byte[] file, int start)
        {
            uint rolling = 0, low = 0x811c9dc5, high = 0x2545f491;
            int end = start, last = start + Math.Min(file.Length - start, MaxChunkSize);
            while (end < last && (end - start < MinChunkSize || rolling >> CutShift != 0))
            {
                uint gear = Gear[file[end++]];
                rolling = unchecked((rolling << 1) + gear);
                low = unchecked(((low << 5 | low >> 27) ^ gear) * 0x01000193);
                high = unchecked(((high << 13 | high >> 19) + gear) * 0x2c1b3c6d);
            }
            chunks.Add(new ArraySegment<byte>(file, start, end - start));
            ulong hash = (ulong)low << 32 | high;
            for (int shift = 56; shift >= 0; shift -= 8) hashes.Add((byte)(hash >> shift & 0xff));
            return end;
        }
    }
}
