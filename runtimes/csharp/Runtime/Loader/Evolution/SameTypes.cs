// Most games are compiled against the very types that they load. Seeing that is much less work than adapting them.
#nullable enable

namespace Gamebake
{
    internal static class SameTypes
    {
        /// <summary>Whether a stored type model equals a bare one, which has no annotations.</summary>
        public static bool Match(JsonValue stored, JsonValue bare)
        {
            if (stored.Kind != bare.Kind || stored.Kind < ValueKind.List) return stored.IsSameScalar(bare);
            if (stored.Kind == ValueKind.List)
            {
                bool isSame = stored.Items.Count == bare.Items.Count;
                for (int i = 0; isSame && i < bare.Items.Count; i++) isSame = Match(stored[i], bare[i]);
                return isSame;
            }
            int matched = 0;
            for (int i = 0; i < stored.Members.Count; i++)
            {
                var member = stored.Members[i];
                if (member.Key is "attributes" or "itemAttributes") continue;
                if (!Match(member.Value, bare[member.Key])) return false;
                matched++;
            }
            return matched == bare.Members.Count;
        }
    }
}
