// Converts script values to the plain data of a saved world, and back.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class SavedValues
    {
        private readonly Machine machine;

        public SavedValues(Machine machine) => this.machine = machine;

        /// <summary>The ids of entities whose scripts are gone. A reference to one is restored as null.</summary>
        public HashSet<string> GoneIds { get; } = new HashSet<string>();

        /// <summary>Writes -0, the infinities and NaN as text, because JSON would lose them.</summary>
        public static JsonValue SaveNumber(double value) =>
            value == 0 && double.IsNegative(value) ? "-0"
            : double.IsFinite(value) ? (JsonValue)value
            : NumberText.Format(value);

        public static double RestoreNumber(JsonValue saved) => saved.Kind != ValueKind.String
            ? saved.AsDouble()
            : saved.AsString() switch
            {
                "-0" => BitConverter.Int64BitsToDouble(long.MinValue),
                "NaN" => double.NaN,
                "Infinity" => double.PositiveInfinity,
                "-Infinity" => double.NegativeInfinity,
                _ => throw new FormatException($"{saved} is no number"),
            };

        /// <summary>
        /// Reads the assets in a snapshot, so that a pack that cannot be read fails before a reload begins.
        /// </summary>
        public static void ReadContent(JsonValue snapshot, Assets assets)
        {
            foreach (JsonValue entity in snapshot["entities"].Items)
            {
                IEnumerable<JsonValue> frames = entity["handlers"].Items.SelectMany(handler => handler["frames"].Items);
                IEnumerable<JsonValue> owners = frames.Concat(entity["scopes"].Items).Append(entity);
                foreach (JsonValue each in owners.SelectMany(owner => owner["variables"].Items))
                {
                    Read(ScriptType.Parse(each[1].AsString()), each[2]);
                }
            }

            void Read(ScriptType type, JsonValue saved)
            {
                if (saved.Kind != ValueKind.List) return;
                if (type == ScriptType.Any) Read(ScriptType.Parse(saved[0].AsString()), saved[1]);
                if (type.Kind == ScriptTypeKind.Content) assets.Stored(type.ContentPath[0], saved[0].AsString());
                for (int i = 0; type.Item != null && i < saved.Items.Count; i++) Read(type.Item, saved[i]);
            }
        }

        /// <summary>Returns a list that has a name, a type and a value for each register.</summary>
        public JsonValue Save(Registers from, IEnumerable<TypedRegister> places) => JsonValue.NewList(
            places.Select(place => JsonValue.NewList(place.Name, place.Type.Name, Save(from[place], place.Type))));

        /// <summary>Returns null if the value refers to content that the build no longer has.</summary>
        public Boxed? Restore(ScriptType type, JsonValue saved)
        {
            if (type == ScriptType.Any) return Restore(ScriptType.Parse(saved[0].AsString()), saved[1]);
            if (type == ScriptType.Nothing) return Boxed.NoResult;
            if (saved.Kind == ValueKind.Null) return default(Boxed).As(type);
            switch (type.Kind)
            {
                case ScriptTypeKind.Number: return new Boxed(RestoreNumber(saved));
                case ScriptTypeKind.Bool: return new Boxed(saved.AsBoolean());
                case ScriptTypeKind.String: return new Boxed(saved.AsString());
                case ScriptTypeKind.Vec2 or ScriptTypeKind.Vec3 when saved.Items.Count == type.Width:
                    return new Boxed(Vector.From(type.Width, axis => RestoreNumber(saved[axis])));
                case ScriptTypeKind.Entity:
                    return new Boxed(
                        GoneIds.Contains(saved.AsString()) ? null : machine.Population.GetOrReserve(saved.AsString()));
                case ScriptTypeKind.List:
                    Boxed?[] items = saved.Items.Select(item => Restore(type.Item!, item)).ToArray();
                    if (items.Any(item => item is null)) return null;
                    return new Boxed(new ScriptList(items.Select(item => item!.Value)));
                case ScriptTypeKind.Content:
                    object[] path = saved.Items.Skip(1).Select(RestoreStep).ToArray();
                    ContentObject? found = machine.Library.Assets.Find(type.ContentPath[0], saved[0].AsString(), path);
                    return found is null ? null : new Boxed(found);
                default: throw new FormatException($"this value is not {type.WithArticle}");
            }
        }

        private static object RestoreStep(JsonValue step) =>
            step.Kind == ValueKind.Number ? step.AsInt32() : step.AsString();

        private static JsonValue SaveStep(object step) => step is int index ? (JsonValue)index : (string)step;

        private JsonValue Save(Boxed value, ScriptType type) => value.Reference switch
        {
            _ when type == ScriptType.Any => JsonValue.NewList(value.Type.Name, Save(value, value.Type)),
            _ when value.IsNumber => SaveNumber(value.Number),
            _ when value.IsBool => value.IsTruthy,
            string text => text,
            Vector vector =>
                JsonValue.NewList(Enumerable.Range(0, vector.Width).Select(axis => SaveNumber(vector[axis]))),
            ScriptList list => JsonValue.NewList(list.ConvertAll(item => Save(item, type.Item ?? ScriptType.Any))),
            ContentObject content => JsonValue.NewList(content.Path.Select(SaveStep).Prepend(content.Key)),
            Entity entity when entity.Exists || machine.Population.IsReserved(entity) => entity.Id,
            _ => JsonValue.Null,
        };
    }
}
