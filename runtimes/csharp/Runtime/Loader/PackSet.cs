// A `PackSet` holds the packs of one type in the loaded packages: its assets, or their translations into one language.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake
{
    internal sealed class PackSet
    {
        private readonly Build build;
        private Stretch[]? order;

        public PackSet(Build build) => this.build = build;

        public readonly List<PackRun> Runs = new();

        public int Count
        {
            get
            {
                long count = 0;
                foreach (PackRun run in Runs)
                {
                    foreach (Pack pack in run.Packs) count += pack.Listing.Count;
                }
                return (int)Math.Min(count, int.MaxValue);
            }
        }

        /// <summary>
        /// All the entries in key order. With several packages, finding that order reads all the packs.
        /// </summary>
        public Stretch[] Order => order ??= Runs.Count > 1 ? Merge() : Concatenate();

        public void Add(PackRun run)
        {
            Runs.Add(run);
            order = null;
        }

        public void Remove(string package)
        {
            Runs.RemoveAll(run => run.Package == package);
            order = null;
        }

        /// <summary>Returns the pack that has exactly this key, or null.</summary>
        public Pack? Find(string key, out int index)
        {
            foreach (PackRun run in Runs)
            {
                if (run.CandidateFor(key) is not Pack pack) continue;
                index = build.BufferOf(pack).Search(pack.Entries, key, isSorted: true);
                if (index >= 0) return pack;
            }
            index = -1;
            return null;
        }

        public List<string> Keys()
        {
            var keys = new List<string>();
            foreach (Stretch stretch in Order) AddKeys(stretch, keys);
            return keys;
        }

        /// <summary>
        /// Returns the keys to suggest for a wrong one. A pack that cannot be read must not hide that it is wrong.
        /// </summary>
        public List<string> KeysForHint()
        {
            var keys = new List<string>();
            foreach (Stretch stretch in Concatenate())
            {
                try
                {
                    AddKeys(stretch, keys);
                }
                catch (ContentException)
                {
                    // The other packs may still have a key to suggest.
                }
            }
            return keys;
        }

        private void AddKeys(Stretch stretch, List<string> keys)
        {
            build.BufferOf(stretch.Pack);
            for (int i = stretch.Start; i < stretch.End; i++) keys.Add(stretch.Pack.KeyAt(i));
        }

        private Stretch[] Concatenate()
        {
            var stretches = new List<Stretch>();
            foreach (PackRun run in Runs)
            {
                foreach (Pack pack in run.Packs) stretches.Add(new Stretch(pack, 0, pack.Listing.Count));
            }
            return stretches.ToArray();
        }

        private Stretch[] Merge()
        {
            var keys = new List<string>();
            var places = new List<Stretch>();
            foreach (Stretch whole in Concatenate())
            {
                AddKeys(whole, keys);
                for (int i = 0; i < whole.End; i++) places.Add(new Stretch(whole.Pack, i, i + 1));
            }
            Stretch[] sorted = places.ToArray();
            Array.Sort(keys.ToArray(), sorted, Comparer<string>.Create(Names.CompareUtf8));
            return sorted;
        }

        /// <summary>Neighbouring entries of one pack.</summary>
        internal sealed class Stretch
        {
            public Stretch(Pack pack, int start, int end)
            {
                Pack = pack;
                Start = start;
                End = end;
            }

            public readonly Pack Pack;
            public readonly int Start;
            public readonly int End;
        }
    }
}
