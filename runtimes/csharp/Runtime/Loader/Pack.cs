// A `Pack` is one listed pack file, which may not have been read yet. A `PackRun` is the packs of one type in one
// package. The manifest gives each pack's first key, so a look-up needs one pack of a run at most.
#nullable enable
using System.Collections.Generic;

namespace Gamebake
{
    internal sealed class Pack
    {
        public Pack(PackListing listing) => Listing = listing;

        public readonly PackListing Listing;

        /// <summary>The bytes, once they have been read.</summary>
        public FlatBuffer? Buffer { get; private set; }

        /// <summary>The position of the vector of entries, which are sorted by key.</summary>
        public int Entries { get; private set; }

        /// <summary>
        /// For each asset that has been read in the current language, the buffer that has its translations.
        /// </summary>
        public FlatBuffer?[]? Translated { get; set; }

        /// <summary>Goes through the bytes of a pack that has been opened, and that no build need list now.</summary>
        public static IEnumerable<ContentEntry> AssetsIn(FlatBuffer buffer, Definition entry)
        {
            int entries = buffer.Follow(buffer.Slot(buffer.Follow(0), 0));
            for (int i = 0, count = buffer.Length(entries, 4); i < count; i++)
            {
                yield return new ContentEntry(buffer, buffer.TableIn(entries, i), entry);
            }
        }

        /// <summary>Keeps the bytes. Throws unless they have as many entries as the manifest says.</summary>
        public void Open(FlatBuffer buffer)
        {
            int slot = buffer.Slot(buffer.Follow(0), 0), entries = buffer.Follow(slot);
            if (slot == 0 || buffer.Length(entries, 4) != Listing.Count)
            {
                throw buffer.Damaged("a wrong number of entries");
            }
            Entries = entries;
            Buffer = buffer;
        }

        public string KeyAt(int index) => Buffer!.String(Buffer.KeyOf(Buffer.TableIn(Entries, index)));
    }

    internal sealed class PackRun
    {
        private PackRun(PackListing first)
        {
            Type = first.Type;
            Package = first.Package;
        }

        public readonly string Type;
        public readonly string Package;
        public readonly List<Pack> Packs = new();

        /// <summary>Makes the runs of one package, none of whose packs has been read.</summary>
        public static List<PackRun> Of(List<PackListing> listings, string package)
        {
            var runs = new List<PackRun>();
            var byType = new Dictionary<string, PackRun>();
            foreach (PackListing listing in listings)
            {
                if (listing.Package != package) continue;
                if (!byType.TryGetValue(listing.Type, out PackRun? run))
                {
                    runs.Add(byType[listing.Type] = run = new PackRun(listing));
                }
                run.Packs.Add(new Pack(listing));
            }
            return runs;
        }

        /// <summary>Returns the pack whose range of keys includes a key, or null.</summary>
        public Pack? CandidateFor(string key)
        {
            int low = 0;
            for (int high = Packs.Count; low < high;)
            {
                int middle = (low + high) / 2;
                if (Names.CompareUtf8(Packs[middle].Listing.First, key) <= 0) low = middle + 1;
                else high = middle;
            }
            return low == 0 ? null : Packs[low - 1];
        }
    }
}
