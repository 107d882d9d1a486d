// `ObjectTypes` is the build's type model with a type for each script, so that tools show entities as they show assets.
// Nothing is ever encoded with the added types, so every slot number is 0.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake.Live
{
    internal sealed class ObjectTypes
    {
        private static readonly string[] Axes = { "x", "y", "z" };

        private readonly JsonValue definitions;
        private readonly int[] vectors;
        private readonly Dictionary<string, ContentType> byName = new();

        public ObjectTypes(Build build, IEnumerable<Library> libraries)
        {
            Model = JsonReader.Parse(build.ModelBytes);
            definitions = Model["definitions"];
            vectors = new[] { DefineVector(2), DefineVector(3) };
            var seen = new HashSet<string>();
            foreach (Library library in libraries)
            {
                foreach (Script script in library.Scripts.Values.Concat(library.Quests.Values))
                {
                    if (seen.Add(script.Key)) AddType(NameOf(script), EntityOf(script, library));
                }
            }
            AddType(ExposedStory.Type, Slot("value").Set("attributes", ReadOnly()));
            foreach (RootType type in new TypeModel(Model).Types) byName[type.Name] = type.Type;
        }

        public JsonValue Model { get; }

        /// <summary>Colons are escaped, because in <c>Type:key</c> the first colon ends the type.</summary>
        public static string NameOf(Script script) => script.Quest != null
            ? "Quest/" + script.Quest.Name
            : "Entity/" + script.Key.Replace(":", "%3A", StringComparison.Ordinal);

        public ContentType? TypeOf(string id) => byName.GetValueOrDefault(id.Split(':')[0]);

        private static JsonValue Slot(JsonValue type) => JsonValue.NewObject().Set("slot", 0).Set("type", type);

        private static JsonValue Attribute(string name, JsonValue value) => JsonValue.NewObject().Set(name, value);

        private static JsonValue ReadOnly() => Attribute("readOnly", true);

        /// <summary>Returns the functions that a tool can call, by name. Several states may declare one.</summary>
        private static IEnumerable<IGrouping<string, Routine>> EventsOf(Script script)
        {
            ScopeDefinition[] scopes = script.States.Prepend(script.Top).ToArray();
            var initialisers = scopes.SelectMany(scope => scope.Variables).Select(each => each.Initialiser).ToHashSet();
            return scopes
                .SelectMany(scope => scope.Functions)
                .Where(each => each.Key is not ("OnEnter" or "OnUpdate" or "OnExit" or "(When)"))
                .Where(each => !initialisers.Contains(each.Value))
                .GroupBy(each => each.Key, each => each.Value);
        }

        private int Define(string kind, string name, string part, JsonValue value) =>
            definitions.Add(Attribute("kind", kind).Set("name", name).Set(part, value)).Items.Count - 1;

        private int DefineVector(int width) => Define("object", $"Vec{width}", "fields", JsonValue.NewList(
            Axes.Take(width).Select(axis => Slot("number").Set("name", axis).Set("always", true))));

        private void AddType(string name, JsonValue value) =>
            Model["types"].Add(Attribute("name", name).Set("entry", Define("entry", "Entry", "value", value)));

        private JsonValue ObjectOf(string name, IEnumerable<JsonValue> fields) =>
            Slot(Define("object", name, "fields", JsonValue.NewList(fields))).Set("name", name);

        private JsonValue EntityOf(Script script, Library library)
        {
            var states = script.States.Select((state, i) => Attribute("name", state.Name).Set("number", i));
            JsonValue state = Slot(Define("enum", "State", "members", JsonValue.NewList(states))).Set("name", "state");
            List<JsonValue> events = EventsOf(script).Select(MethodOf).ToList();
            JsonValue lines = ReadOnly().Set("x-ui", Attribute("widget", "lines"));
            JsonValue[] fields =
            {
                state,
                Slot("string").Set("name", "error").Set("attributes", lines),
                ObjectOf("variables", script.Top.Variables.Select(each => FieldOf(each.Name, each.Type))),
                Slot("value").Set("name", "stateVariables").Set("attributes", ReadOnly()),
                ObjectOf("properties", library.Properties.Select(each => FieldOf(each.Key, each.Value))),
                ObjectOf("events", events),
            };
            return ObjectOf("Entity", fields.Skip(script.States.Length > 0 ? 0 : 1));
        }

        private JsonValue MethodOf(IGrouping<string, Routine> functions)
        {
            var parameters = functions.SelectMany(each => each.Parameters).GroupBy(each => each.Name);
            return ObjectOf(functions.Key, parameters.Select(same => FieldOf(same.Key, same.Last().Type)))
                .Set("attributes", Attribute("x-method", true));
        }

        private JsonValue FieldOf(string name, ScriptType type) => SlotOf(type).Set("name", name);

        private JsonValue SlotOf(ScriptType type) => type.Kind switch
        {
            ScriptTypeKind.Number => Slot("number"),
            ScriptTypeKind.Bool => Slot("boolean"),
            ScriptTypeKind.String => Slot("string"),
            ScriptTypeKind.Vec2 or ScriptTypeKind.Vec3 => Slot(vectors[type.Width - 2]),
            ScriptTypeKind.List => ListOf(type.Item!).Set("list", "plain"),
            _ => Slot("string").Set("nullSlot", 0).Set("attributes", type.ContentPath.Length > 0
                ? Attribute("x-ref", type.ContentPath[0])
                : Attribute("description", "An entity's id.")),
        };

        private JsonValue ListOf(ScriptType item)
        {
            JsonValue inner = SlotOf(item);
            if (item.Item == null)
            {
                return Slot(inner["type"])
                    .Set("itemAttributes", inner["attributes"]).Set("nullItemsSlot", inner["nullSlot"]);
            }
            // The model has a list of lists as a list of tuples, each of which only wraps a list.
            int wrapper = Define("tuple", item.Name, "rest", inner);
            definitions[wrapper]["items"] = JsonValue.NewList();
            return Slot(wrapper);
        }
    }
}
