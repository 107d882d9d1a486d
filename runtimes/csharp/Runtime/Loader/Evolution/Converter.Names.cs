// This part of the `Converter` follows the renames of fields and of the members of enums.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    internal sealed partial class Converter
    {
        /// <summary>For a pair of definitions, what each earlier name has become.</summary>
        private readonly Dictionary<(Definition?, Definition), Dictionary<string, VersionedName?>> pairings = new();

        private static VersionedName[] NamesIn(Definition? definition) =>
            definition == null ? Array.Empty<VersionedName>()
            : definition.Kind == Storage.Enum ? (VersionedName[])definition.Members : definition.Fields;

        /// <summary>Returns the item that an earlier item with no successor was merged into.</summary>
        private static VersionedName? MergedInto(VersionedName? old, Definition later) =>
            old == null ? null : FormerlyCalled(old.Id, later);

        private static VersionedName? FormerlyCalled(string id, Definition later) =>
            Array.Find(NamesIn(later), item => item.Was.Contains(id));

        /// <summary>
        /// Returns the item that an earlier name has become. A name that is new is looked up as it is.
        /// </summary>
        private VersionedName? SuccessorOf(string name, Definition? earlier, Definition later)
        {
            if (!pairings.TryGetValue((earlier, later), out var byName))
            {
                pairings[(earlier, later)] = byName = new Dictionary<string, VersionedName?>();
                VersionedName[] before = NamesIn(earlier), now = NamesIn(later);
                foreach (VersionedName item in now) byName.TryAdd(item.Name, item);
                foreach (VersionedName item in now) byName.TryAdd(item.Id, item);
                int[] successors = Renames.Successors(before, now);
                for (int i = 0; i < before.Length; i++)
                {
                    byName[before[i].Name] = successors[i] < 0 ? null : now[successors[i]];
                }
            }
            return byName.TryGetValue(name, out VersionedName? found) ? found : null;
        }

        /// <summary>Returns the current name of the member that a value named, or null.</summary>
        private string? MemberNamed(JsonValue value, ContentType? from, ContentType to)
        {
            if (value.Kind != ValueKind.String) return null;
            string name = value.AsString();
            Definition? earlier = from?.Kind == TypeKind.Enum ? from.Definition : null;
            Definition later = to.Definition!;
            VersionedName? member = SuccessorOf(name, earlier, later);
            if (earlier != null) member ??= MergedInto(Array.Find(earlier.Members, old => old.Name == name), later);
            else if (from != null) member ??= FormerlyCalled(name, later);
            return member?.Name;
        }
    }
}
