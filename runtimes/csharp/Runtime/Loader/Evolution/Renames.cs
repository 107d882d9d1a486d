// These functions find which current field, or enum member, an earlier one has become. Names alone cannot say, because
// a name may be given up and later used for something else. So each has an id, and a list of its former ids.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    internal static class Renames
    {
        /// <summary>Returns, for each earlier item, the index of the later item that it has become, or -1.</summary>
        public static int[] Successors(VersionedName[] earlier, VersionedName[] later)
        {
            var found = new int[earlier.Length];
            bool isUnchanged = earlier.Length == later.Length;
            for (int i = 0; i < found.Length; i++)
            {
                found[i] = i;
                isUnchanged = isUnchanged && earlier[i].Id == later[i].Id
                    && earlier[i].Was.Count + later[i].Was.Count == 0;
            }
            return isUnchanged ? found : Pair(earlier, later);
        }

        /// <summary>The surest ways to pair two items go first.</summary>
        private static int[] Pair(VersionedName[] earlier, VersionedName[] later)
        {
            int[] found = Enumerable.Repeat(-1, earlier.Length).ToArray();
            var isTaken = new bool[later.Length];
            void PairBy(
                Func<VersionedName, IEnumerable<string>> idsOfOld, Func<VersionedName, IEnumerable<string>> idsOfNew)
            {
                var free = new Dictionary<string, int>();
                for (int i = 0; i < later.Length; i++)
                {
                    if (!isTaken[i]) foreach (string id in idsOfNew(later[i])) free[id] = i;
                }
                for (int i = 0; i < earlier.Length; i++)
                {
                    foreach (string id in idsOfOld(earlier[i]))
                    {
                        if (found[i] < 0 && free.TryGetValue(id, out int now) && !isTaken[now])
                        {
                            (found[i], isTaken[now]) = (now, true);
                        }
                    }
                }
            }

            // Two branches may have renamed one item differently, or given one name to two items. So an equal id does
            // not count if the old item's original id now belongs to another item.
            var origins = new HashSet<string>(later.SelectMany(OriginalId));
            var byId = later.ToLookup(item => item.Id);
            bool HasOtherOrigin(VersionedName old) => OriginalId(old)
                .Any(id => origins.Contains(id) && byId[old.Id].LastOrDefault()?.Was.Contains(id) != true);
            PairBy(old => HasOtherOrigin(old) ? Array.Empty<string>() : CurrentId(old), CurrentId);
            PairBy(OriginalId, OriginalId);
            PairBy(CurrentId, FormerIds);
            // When a game goes back a version, the earlier list is in fact the newer, and it has the record of the
            // rename.
            PairBy(FormerIds, CurrentId);
            // A bake.lock that was made anew has lost the ids of reused names, so names are the last resort.
            PairBy(old => new[] { old.Name }, now => now.OwnId == null ? CurrentId(now) : Array.Empty<string>());
            return found;
        }

        private static IEnumerable<string> CurrentId(VersionedName item) => new[] { item.Id };

        private static IEnumerable<string> OriginalId(VersionedName item) => item.Was.Take(1);

        private static IEnumerable<string> FormerIds(VersionedName item) => item.Was.Reverse();
    }
}
