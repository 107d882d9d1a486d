// `Checksum.Of` hashes plain data as the JavaScript runtime does. The order of an object's members does not count.
#nullable enable
using System;
using System.Linq;

namespace Gamebake
{
    internal static class Checksum
    {
        public const uint FnvBasis = 0x811c9dc5;
        public const uint FnvPrime = 0x01000193;

        public static uint Of(JsonValue value) => Add(FnvBasis, value);

        private static uint Add(uint hash, JsonValue value)
        {
            switch (value.Kind)
            {
                case ValueKind.String:
                    return Add(hash, "\"" + value.AsString());
                case ValueKind.List:
                    hash = Add(hash, "[");
                    foreach (JsonValue item in value.Items) hash = Add(hash, item);
                    return Add(hash, "]");
                case ValueKind.Object:
                    hash = Add(hash, "{");
                    foreach (var member in value.Members.OrderBy(each => each.Key, StringComparer.Ordinal))
                    {
                        hash = Add(Add(hash, member.Key), member.Value);
                    }
                    return Add(hash, "}");
                default:
                    return Add(hash, value.ScalarText());
            }
        }

        private static uint Add(uint hash, string text)
        {
            foreach (char unit in text) hash = unchecked((hash ^ unit) * FnvPrime);
            return unchecked((hash ^ (hash >> 15) ^ (uint)text.Length) * 0x85ebca6b);
        }
    }
}
