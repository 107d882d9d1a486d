// The type model says where each value lies in a pack. This file reads it from JSON and checks it, so that the code
// which reads packs can rely on its shape.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake
{
    /// <summary>An asset type, and the entry that holds each asset of it.</summary>
    internal sealed class RootType
    {
        public RootType(string name, Definition entry, bool isBytecode)
        {
            Name = name;
            Entry = entry;
            IsBytecode = isBytecode;
        }

        public readonly string Name;
        public readonly Definition Entry;
        public readonly bool IsBytecode;
        public ContentType Type => Entry.Parts[0];
    }

    internal sealed class TypeModel
    {
        /// <summary>Sources nest 256 levels at most, and a level takes up to three tables.</summary>
        public const int MaxTableDepth = 1024;

        /// <summary>A vtable's size is 16 bits wide, and it has two other entries.</summary>
        private const int MaxSlot = 32764;

        /// <summary>The stored name of each <see cref="Storage"/>. Lists and maps have none.</summary>
        private static readonly string?[] StorageNames =
        {
            "boolean", "int8", "uint8", "int16", "uint16", "int32", "uint32", "integer", "int64", "uint64", "float",
            "number", "enum", "string", null, null, "tuple", "entry", "object", "union", "value",
        };

        /// <summary>The stored name of each <see cref="ValueKind"/>.</summary>
        private static readonly string?[] KindNames =
            { null, "null", "boolean", "number", "string", "array", "object" };

        private readonly Definition[] definitions;

        /// <summary>Throws a <see cref="FormatException"/> if this is no type model.</summary>
        public TypeModel(JsonValue json)
        {
            var stored = json["definitions"].Items;
            definitions = new Definition[stored.Count];
            for (int i = 0; i < definitions.Length; i++)
            {
                definitions[i] = new Definition(StorageNamed(stored[i]["kind"], true), stored[i]["name"].AsString());
            }
            for (int i = 0; i < definitions.Length; i++) Fill(definitions[i], stored[i]);
            Types = ReadEach(json["types"], (type, _) =>
            {
                Definition entry = DefinitionAt(type["entry"]);
                Require(entry.Kind == Storage.Entry, "a type without an entry");
                return new RootType(type["name"].AsString(), entry, type["isBytecode"].IsTrue);
            });
        }

        public readonly RootType[] Types;

        public static string NameOf(Storage storage) => StorageNames[(int)storage]!;

        public static string NameOf(ValueKind kind) => KindNames[(int)kind]!;

        public RootType? Find(string name) => Array.Find(Types, type => type.Name == name);

        private static void Require(bool isSound, string fault)
        {
            if (!isSound) throw new FormatException(fault);
        }

        private static Storage StorageNamed(JsonValue name, bool isDefinition)
        {
            int index = Array.IndexOf(StorageNames, name.AsString());
            var storage = (Storage)index;
            bool needsDefinition = storage is Storage.Enum or (>= Storage.Tuple and <= Storage.Union);
            Require(index >= 0 && needsDefinition == isDefinition, "an unknown type");
            return storage;
        }

        private static T[] ReadEach<T>(JsonValue list, Func<JsonValue, int, T> read)
        {
            var items = new T[list.Items.Count];
            for (int i = 0; i < items.Length; i++) items[i] = read(list[i], i);
            return items;
        }

        private static string[] Strings(JsonValue list) =>
            list.IsAbsent ? Array.Empty<string>() : ReadEach(list, (item, _) => item.AsString());

        private static string? OptionalString(JsonValue text) => text.IsAbsent ? null : text.AsString();

        private static int SlotNumber(JsonValue json)
        {
            int slot = json.AsInt32();
            Require(slot is >= 0 and <= MaxSlot, "a slot that no table can have");
            return slot;
        }

        private Definition DefinitionAt(JsonValue json)
        {
            int index = json.AsInt32();
            Require(index >= 0 && index < definitions.Length, "an unknown definition");
            return definitions[index];
        }

        private void Fill(Definition definition, JsonValue json)
        {
            JsonValue other = json["other"];
            if (!other.IsAbsent && definition.Kind is Storage.Object or Storage.Entry or Storage.Union)
            {
                definition.Other = ReadSlot(other);
                definition.Patterns = new KeyPatterns(Strings(other["patterns"]));
            }
            switch (definition.Kind)
            {
                case Storage.Enum:
                    definition.Members = ReadEach(json["members"], (member, i) => new EnumMember(
                        member["name"].AsString(), OptionalString(member["id"]), Strings(member["was"]),
                        member["number"].AsInt32(), i));
                    break;
                case Storage.Object:
                    definition.Fields = ReadEach(json["fields"], (field, _) => new ContentField(
                        field["name"].AsString(), OptionalString(field["id"]), Strings(field["was"]), ReadSlot(field),
                        field["always"].IsTrue, field["loose"].IsTrue));
                    definition.Parts = Array.ConvertAll(definition.Fields, field => field.Type);
                    definition.Rest = json["extras"].IsAbsent ? null : ReadExtras(json["extras"]);
                    definition.IsMap = json["map"].IsTrue;
                    break;
                case Storage.Entry:
                    definition.Parts = new[] { ReadSlot(json["value"]) };
                    break;
                case Storage.Tuple:
                    FillTuple(definition, json);
                    break;
                default:
                    definition.Parts = ReadEach(json["members"], ReadChoice);
                    definition.Tag = OptionalString(json["tag"]);
                    break;
            }
        }

        private void FillTuple(Definition definition, JsonValue json)
        {
            definition.Parts = ReadEach(json["items"], (item, _) => ReadSlot(item));
            definition.Rest = json["rest"].IsAbsent ? null : ReadSlot(json["rest"]);
            definition.Least = json["least"].IsAbsent ? 0 : json["least"].AsInt32();
            Require(definition.Rest?.Storage is null or Storage.List, "further items that are no list");
        }

        private ContentType ReadChoice(JsonValue json, int index)
        {
            ContentType choice = ReadSlot(json);
            int kind = Array.IndexOf(KindNames, json["json"].AsString());
            Require(kind >= 0, "an unknown kind of value");
            choice.ChosenBy = (ValueKind)kind;
            choice.KnownIndex = index;
            choice.Tags = json["tags"].IsAbsent ? null : json["tags"].Items;
            return choice;
        }

        private ContentType ReadExtras(JsonValue json)
        {
            Definition entry = DefinitionAt(json["type"]);
            Require(entry.Kind == Storage.Entry, "a map without an entry");
            var element = new ContentType(Storage.Entry) { Definition = entry };
            return new ContentType(Storage.Map, SlotNumber(json["slot"])) { Element = element };
        }

        private ContentType ReadSlot(JsonValue json)
        {
            JsonValue stored = json["type"], list = json["list"];
            Definition? definition = stored.Kind == ValueKind.Number ? DefinitionAt(stored) : null;
            Storage storage = definition?.Kind ?? StorageNamed(stored, false);
            Require(storage != Storage.Entry, "an entry outside a map");
            var type = new ContentType(storage) { Definition = storage == Storage.Any ? Definition.Any : definition };
            if (!list.IsAbsent)
            {
                Annotate(type, json["nullItemsSlot"], json["itemAttributes"]);
                type = new ContentType(Storage.List) { Element = type, IsPackedVector = list.AsString() == "packed" };
                type.Element.IsPackedItem = type.IsPackedVector;
                Require(
                    !type.IsPackedVector || storage is > Storage.Boolean and <= Storage.Number, "a packed non-number");
            }
            type.Slot = SlotNumber(json["slot"]);
            Annotate(type, json["nullSlot"], json["attributes"]);
            return type;
        }

        private static void Annotate(ContentType type, JsonValue nullSlot, JsonValue attributes)
        {
            if (!nullSlot.IsAbsent) type.NullSlot = SlotNumber(nullSlot);
            type.Annotations = attributes.Kind == ValueKind.Object ? attributes : JsonValue.NewObject();
        }
    }
}
