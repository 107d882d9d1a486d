// This part of `ContentValue` decodes a whole value. Damaged offsets can make tables share children, so that a small
// file decodes to a vast value. A sound value has fewer parts than its file has bytes, and this counts them.
#nullable enable

namespace Gamebake
{
    public readonly partial struct ContentValue
    {
        /// <summary>Returns a copy of the whole value, as plain data that can be changed.</summary>
        public JsonValue ToJson()
        {
            int budget = buffer?.Bytes.Length ?? 1;
            return ToJson(ref budget, 0);
        }

        private JsonValue ToJson(ref int budget, int depth)
        {
            if (--budget < 0 || JsonValue.IsTooDeep(depth)) throw buffer.Damaged("tables that hold each other");
            ContentValue value = Resolved;
            if (value.IsObject) return value.ObjectToJson(ref budget, depth + 1);
            return value.Kind == ValueKind.List ? value.ListToJson(ref budget, depth + 1) : value.ScalarToJson();
        }

        private JsonValue ObjectToJson(ref int budget, int depth)
        {
            JsonValue members = JsonValue.NewObject();
            foreach (ContentEntry member in MembersOf(this))
            {
                members.Set(member.Key, member.Value.ToJson(ref budget, depth));
            }
            return members;
        }

        private JsonValue ListToJson(ref int budget, int depth)
        {
            JsonValue items = JsonValue.NewList();
            for (int i = 0, count = Count; i < count; i++) items.Add(this[i].ToJson(ref budget, depth));
            return items;
        }

        private JsonValue ScalarToJson() => Kind switch
        {
            ValueKind.Absent => JsonValue.Absent,
            ValueKind.Null => JsonValue.Null,
            ValueKind.Boolean => AsBoolean(),
            ValueKind.String => AsString(),
            _ when Is(Storage.Int64) => JsonValue.BigInteger(AsInt64()),
            _ when Is(Storage.UInt64) => JsonValue.BigInteger(AsUInt64()),
            _ => AsDouble(),
        };
    }
}
