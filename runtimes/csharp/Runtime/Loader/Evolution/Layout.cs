// A layout is the part of the type model that one type uses, without annotations. A save carries it as JSON, and a
// type's checksum is a hash of it that ignores order and slot numbers.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Gamebake
{
    internal sealed class Layout
    {
        /// <summary>
        /// A recursive type has no leaves to hash first, so all is hashed in rounds, each one table deeper.
        /// </summary>
        private const int ChecksumRounds = 64;

        private readonly List<Definition> reached = new();
        private readonly Dictionary<Definition, int> indexes = new();
        private readonly JsonValue definitions = JsonValue.NewList();

        public Layout(RootType root)
        {
            JsonValue type = JsonValue.NewObject().Set("name", root.Name).Set("entry", IndexOf(root.Entry));
            // Writing one definition may reach others, and this loop gets to those too.
            for (int i = 0; i < reached.Count; i++) definitions.Add(Write(reached[i]));
            Json = JsonValue.NewObject().Set("types", JsonValue.NewList(type)).Set("definitions", definitions);
        }

        public JsonValue Json { get; }

        public string ComputeChecksum()
        {
            var parts =
                definitions.Items.Select(each => (Own: HashOfDefinition(each), Slots: HashesOfSlots(each))).ToArray();
            var sums = new uint[parts.Length];
            for (int round = 0; round < ChecksumRounds; round++)
            {
                uint[] last = sums;
                sums = Array.ConvertAll(parts, part => part.Slots.Aggregate(
                    part.Own, (all, slot) => unchecked(all + Mix(slot.Hash, slot.Inner < 0 ? 0 : last[slot.Inner]))));
            }
            return sums[0].ToString("x8", CultureInfo.InvariantCulture);
        }

        private static uint Mix(uint sum, uint inner)
        {
            uint mixed = unchecked(((sum ^ inner ^ (inner >> 15)) + 0x9e3779b9) * 0x85ebca6b) ^ (sum >> 13);
            return unchecked((mixed ^ (mixed >> 16)) * 0xc2b2ae35);
        }

        private static JsonValue Sorted(IEnumerable<JsonValue> scalars) =>
            JsonValue.NewList(scalars.OrderBy(each => each.ScalarText(), StringComparer.Ordinal));

        private static uint HashOfDefinition(JsonValue definition)
        {
            bool isEnum = definition["kind"].IsSameScalar("enum");
            JsonValue own = isEnum
                ? Sorted(definition["members"].Items.Select(member => member["name"]))
                : definition["tag"];
            return Checksum.Of(JsonValue.NewList(definition["kind"], own));
        }

        private static (uint Hash, int Inner)[] HashesOfSlots(JsonValue definition)
        {
            bool isTuple = definition["kind"].IsSameScalar("tuple");
            return definition.Members
                .SelectMany(part => part.Value.Kind == ValueKind.List ? part.Value.Items : new[] { part.Value })
                .Where(slot => !slot["slot"].IsAbsent)
                .Select((slot, i) =>
                {
                    JsonValue type = slot["type"], tags = slot["tags"];
                    JsonValue name = slot["name"].IsAbsent ? slot["json"] : slot["name"];
                    if (name.IsAbsent) name = isTuple ? (JsonValue)i : false;
                    bool isBuiltIn = type.Kind == ValueKind.String;
                    JsonValue identity =
                        JsonValue.NewList(name, slot["always"], tags.IsAbsent ? tags : Sorted(tags.Items));
                    uint hash = Checksum.Of(JsonValue.NewList(
                        identity, isBuiltIn ? type : false, slot["list"],
                        !slot["nullSlot"].IsAbsent, !slot["nullItemsSlot"].IsAbsent));
                    return (hash, isBuiltIn ? -1 : type.AsInt32());
                })
                .ToArray();
        }

        private static JsonValue If(bool isPresent, JsonValue value) => isPresent ? value : JsonValue.Absent;

        private static JsonValue Strings(IEnumerable<string> texts) =>
            JsonValue.NewList(texts.Select(text => (JsonValue)text));

        private static JsonValue Named(JsonValue json, VersionedName item) =>
            json.Set("name", item.Name)
                .Set("id", If(item.OwnId != null, item.OwnId))
                .Set("was", If(item.Was.Count > 0, Strings(item.Was)));

        private int IndexOf(Definition definition)
        {
            if (indexes.TryAdd(definition, reached.Count)) reached.Add(definition);
            return indexes[definition];
        }

        private JsonValue Write(Definition definition)
        {
            JsonValue json = JsonValue.NewObject()
                .Set("kind", TypeModel.NameOf(definition.Kind))
                .Set("name", definition.Name);
            switch (definition.Kind)
            {
                case Storage.Enum:
                    return json.Set("members", JsonValue.NewList(
                        definition.Members.Select(
                            member => Named(JsonValue.NewObject(), member).Set("number", member.Number))));
                case Storage.Object:
                    json.Set("fields", JsonValue.NewList(definition.Fields.Select(field =>
                        Named(Write(field.Type), field)
                            .Set("always", If(field.IsAlways, true))
                            .Set("loose", If(field.IsLoose, true)))));
                    json.Set("extras", Write(definition.Rest)).Set("map", If(definition.IsMap, true));
                    return json.Set("other", Write(definition.Other));
                case Storage.Entry:
                    json.Set("value", Write(definition.Parts[0]));
                    if (definition.Other == null) return json;
                    JsonValue patterns = Strings(definition.Patterns!.Sources);
                    return json.Set("other", Write(definition.Other).Set("patterns", patterns));
                case Storage.Tuple:
                    json.Set("items", JsonValue.NewList(definition.Parts.Select(item => Write(item))));
                    json.Set("rest", Write(definition.Rest));
                    return json.Set("least", If(definition.Least > 0, definition.Least));
                default:
                    json.Set("tag", If(definition.Tag != null, definition.Tag));
                    json.Set("members", JsonValue.NewList(definition.Parts.Select(choice => Write(choice)
                        .Set("json", TypeModel.NameOf(choice.ChosenBy))
                        .Set("tags", choice.Tags == null ? JsonValue.Absent : JsonValue.NewList(choice.Tags)))));
                    return json.Set("other", Write(definition.Other));
            }
        }

        private JsonValue Write(ContentType? slot)
        {
            if (slot == null) return JsonValue.Absent;
            ContentType item = slot.Element ?? slot;
            bool isBuiltIn = item.Definition == null || item.Storage == Storage.Any;
            return JsonValue.NewObject()
                .Set("slot", slot.Slot)
                .Set("type", isBuiltIn ? (JsonValue)TypeModel.NameOf(item.Storage) : IndexOf(item.Definition!))
                .Set("list", If(item != slot, slot.IsPackedVector ? "packed" : "plain"))
                .Set("nullSlot", If(slot.IsNullable, slot.NullSlot))
                .Set("nullItemsSlot", If(item != slot && item.IsNullable, item.NullSlot));
        }
    }
}
