// A `ContentChange` lists the assets and linked files that differ between two open builds.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    /// <summary>
    /// What a new build changed. An asset is written <c>Type:key</c>, and the lists of them are sorted.
    /// </summary>
    public sealed class ContentChange
    {
        private static readonly Comparer<string> Order = Comparer<string>.Create(Names.CompareUtf8);

        private readonly SortedSet<string> added = new(Order), changed = new(Order), removed = new(Order);

        internal ContentChange(Build before, Build after)
        {
            ILookup<string, Pack> old = ByType(before.AssetSets), now = ByType(after.AssetSets);
            ILookup<string, Pack> oldTexts = ByType(before.Texts.Sets), newTexts = ByType(after.Texts.Sets);
            bool isSameModel = before.Manifest.Model.File == after.Manifest.Model.File;
            foreach (string type in before.Roots.Concat(after.Roots).Select(root => root.Name).Distinct())
            {
                LoadedType? from = before.FindType(type), to = after.FindType(type);
                bool isSameLayout = isSameModel || LayoutOf(from) == LayoutOf(to);
                List<Pack> gone = isSameLayout ? OnlyIn(old[type], now[type]) : old[type].ToList();
                List<Pack> fresh = isSameLayout ? OnlyIn(now[type], old[type]) : now[type].ToList();
                // Lazy content may have lost a pack before reading it, and any new key may have been in that.
                SortedSet<string> unmatched = gone.Exists(pack => pack.Buffer == null) ? changed : added;
                Compare(type, Entries(gone, from?.Root.Entry), Entries(fresh, to?.Root.Entry), unmatched, removed);
                var oldEntries = Entries(OnlyIn(oldTexts[type], newTexts[type]), Texts.Entry);
                var newEntries = Entries(OnlyIn(newTexts[type], oldTexts[type]), Texts.Entry);
                Compare(type, oldEntries, newEntries, changed, changed);
            }
            changed.ExceptWith(added.Concat(removed));
            ILookup<string, FileListing> oldFiles = before.Manifest.Files.ToLookup(file => file.Path);
            Files = after.Manifest.Files
                .Where(file => oldFiles[file.Path].Any(was => was.Sha256 != file.Sha256 || Differ(was.Data, file.Data)))
                .Select(file => file.Path)
                .ToList();
        }

        /// <summary>The assets that are new.</summary>
        public IReadOnlyCollection<string> Added => added;

        /// <summary>The assets that have other values, or other translations in the current language.</summary>
        public IReadOnlyCollection<string> Changed => changed;

        /// <summary>The assets that are gone.</summary>
        public IReadOnlyCollection<string> Removed => removed;

        /// <summary>The linked files whose content or data has changed, by their paths from bake.json.</summary>
        public IReadOnlyCollection<string> Files { get; }

        private static ILookup<string, Pack> ByType(IEnumerable<PackSet> sets) =>
            sets.SelectMany(set => set.Runs).SelectMany(run => run.Packs).ToLookup(pack => pack.Listing.Type);

        private static string? LayoutOf(LoadedType? type) =>
            type == null ? null : new Layout(type.AsBaked.Root).Json.ToString();

        private static List<Pack> OnlyIn(IEnumerable<Pack> packs, IEnumerable<Pack> others)
        {
            HashSet<string> files = others.Select(pack => pack.Listing.File).ToHashSet();
            return packs.Where(pack => !files.Contains(pack.Listing.File)).ToList();
        }

        private static Dictionary<string, ContentValue> Entries(List<Pack> packs, Definition? entry)
        {
            var entries = new Dictionary<string, ContentValue>();
            foreach (Pack pack in packs)
            {
                if (pack.Buffer is not FlatBuffer buffer) continue;
                for (int i = 0; i < pack.Listing.Count; i++)
                {
                    entries[pack.KeyAt(i)] = ContentValue.Held(buffer, buffer.TableIn(pack.Entries, i), entry!);
                }
            }
            return entries;
        }

        /// <summary>The order of an object's members counts, since a game can see it.</summary>
        private static bool Differ(JsonValue a, JsonValue b) => Live.Wire.Encode(a) != Live.Wire.Encode(b);

        private void Compare(
            string type,
            Dictionary<string, ContentValue> old,
            Dictionary<string, ContentValue> now,
            SortedSet<string> onlyNew,
            SortedSet<string> onlyOld)
        {
            foreach (var (key, value) in now)
            {
                if (!old.Remove(key, out ContentValue was)) onlyNew.Add($"{type}:{key}");
                else if (Differ(was.ToJson(), value.ToJson())) changed.Add($"{type}:{key}");
            }
            foreach (string key in old.Keys) onlyOld.Add($"{type}:{key}");
        }
    }
}
