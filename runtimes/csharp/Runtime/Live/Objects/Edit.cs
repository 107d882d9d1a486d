// An `Edit` is one of a tool's commands. Whatever its operation, it comes down to a new value at one path.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Live
{
    internal sealed class Edit
    {
        private readonly JsonValue index = JsonValue.Absent, to = JsonValue.Absent;

        public Edit(string id, JsonPath path, JsonValue value) => (Op, Id, Path, Value) = ("set", id, path, value);

        public Edit(JsonValue command)
        {
            Op = command["op"].AsString();
            if (Op is not ("set" or "unset" or "revert" or "insert" or "move" or "remove" or "call"))
            {
                throw new ArgumentException("only the game makes, renames and removes its objects");
            }
            (Id, Path, Value) = (command["id"].AsString(), new JsonPath(command["path"].Items), command["value"]);
            (index, to) = (command["index"], command["to"]);
        }

        public string Op { get; }
        public string Id { get; }
        public JsonPath Path { get; }
        public JsonValue Value { get; }

        public bool IsCall => Op == "call";

        public bool RearrangesList => Op is "insert" or "move" or "remove";

        public static bool IsMethod(ContentType type) => type.Annotations["x-method"].IsTrue;

        /// <summary>Returns the type at a path. Throws if there is no such field or item, or it is read-only.</summary>
        public static ContentType WritableTypeAt(ContentType type, JsonValue whole, JsonPath path)
        {
            JsonValue value = whole;
            for (int i = 0; i < path.Length; value = JsonPath.ChildOf(value, path[i++]))
            {
                ContentType? inner = InnerType(type, value, path[i]);
                bool isMissing = value.Kind == ValueKind.List && JsonPath.ChildOf(value, path[i]).IsAbsent;
                if (inner == null || isMissing || IsMethod(type))
                {
                    var names = type.ChoiceFor(value)?.Fields.Select(field => field.Name) ?? Enumerable.Empty<string>();
                    throw new ArgumentException($"there is no {path.Take(i + 1)}{Names.Suggest(path[i], names)}");
                }
                type = IsReadOnly(inner) ? throw new ArgumentException($"{path.Take(i + 1)} is read-only") : inner;
            }
            return type;
        }

        /// <summary>Throws if replacing a value would change a read-only field at any depth.</summary>
        public static void RefuseReadOnly(ContentType? type, JsonValue before, JsonValue after, JsonPath path)
        {
            if (type == null || type.Kind == TypeKind.Any && !IsReadOnly(type)) return;
            if (IsReadOnly(type) && !AreEqual(before, after)) throw new ArgumentException($"{path} is read-only");
            if (before.Kind != ValueKind.Object) return;
            foreach (var (name, member) in before.Members)
            {
                RefuseReadOnly(InnerType(type, before, name), member, after[name], path.Append(name));
            }
        }

        /// <summary>Returns the path to change, and its new value, which is absent if the member is to go.</summary>
        public (JsonPath Path, JsonValue Value) AssignmentIn(JsonValue whole)
        {
            JsonValue owner = Path.Length > 0 ? Path.Parent.ValueIn(whole) : JsonValue.Absent;
            bool isRemoval = Op is "unset" or "revert";
            if (owner.Kind == ValueKind.List)
            {
                string last = Path[Path.Length - 1];
                // As in a JSON pointer, setting "-" or the index just past the end appends.
                if (Op == "set" && (last == "-" || JsonPath.IndexOf(last) == owner.Items.Count))
                {
                    return (Path.Parent, JsonValue.NewList(owner.Items).Add(Value));
                }
                if (isRemoval)
                {
                    int removed = Checked(Path.Parent, last, owner.Items.Count);
                    return (Path.Parent, JsonValue.NewList(owner.Items.Where((_, i) => i != removed)));
                }
            }
            return (Path, RearrangesList ? Rearranged(Path.ValueIn(whole)) : isRemoval ? JsonValue.Absent : Value);
        }

        private static bool IsReadOnly(ContentType type) => type.Annotations["readOnly"].IsTrue;

        private static bool AreEqual(JsonValue a, JsonValue b) => a.Kind == b.Kind && a.Kind switch
        {
            ValueKind.List => a.Items.Count == b.Items.Count && a.Items.Zip(b.Items, AreEqual).All(same => same),
            ValueKind.Object =>
                a.Members.Count == b.Members.Count && a.Members.All(each => AreEqual(each.Value, b[each.Key])),
            _ => a.ScalarText() == b.ScalarText(),
        };

        private static ContentType? InnerType(ContentType outer, JsonValue value, string step)
        {
            ContentType? type = outer.ChoiceFor(value);
            return type?.Kind switch
            {
                TypeKind.Any => type,
                TypeKind.Object => type.Definition!.FieldNamed(step)?.Type ?? (type.IsMap ? type.Rest : null),
                _ => JsonPath.IndexOf(step) < 0 ? null : type?.ItemAt(JsonPath.IndexOf(step)),
            };
        }

        private static int Checked(JsonPath list, string step, int count) =>
            JsonPath.IndexOf(step) is int index and >= 0 && index < count
                ? index
                : throw new ArgumentException($"{list} has no item {step}");

        private JsonValue Rearranged(JsonValue list)
        {
            if (list.Kind is not (ValueKind.List or ValueKind.Absent or ValueKind.Null))
            {
                throw new ArgumentException($"{Path} is no list");
            }
            var items = list.Kind == ValueKind.List ? new List<JsonValue>(list.Items) : new List<JsonValue>();
            int count = items.Count, at = Checked(Path, index.ScalarText(), Op == "insert" ? count + 1 : count);
            if (Op == "insert") items.Insert(at, Value);
            else items.RemoveAt(at);
            if (Op == "move") items.Insert(Checked(Path, to.ScalarText(), count), list[at]);
            return JsonValue.NewList(items);
        }
    }
}
