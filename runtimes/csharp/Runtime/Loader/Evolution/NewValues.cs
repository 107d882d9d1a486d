// These functions make a new value of a type: its default, or else the emptiest value that has all that it must have.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    internal sealed class NewValues
    {
        private readonly Converter converter = new();
        /// <summary>The objects that are being made. One that must contain itself gets null there.</summary>
        private readonly HashSet<Definition> enclosing = new();

        public JsonValue Create(ContentType type, int depth = 0)
        {
            JsonValue.CheckDepth(depth++);
            JsonValue listed = type.Annotations["enum"];
            // A default that does not fit its own type is skipped, as it is at bake time.
            JsonValue? preferred = IfItFits(type.Annotations["default"], type);
            if (listed.Kind == ValueKind.List && listed.Items.Count > 0) preferred ??= IfItFits(listed[0], type);
            return preferred ?? type.Kind switch
            {
                TypeKind.Boolean => false,
                TypeKind.String => "",
                TypeKind.Enum when type.Members.Count > 0 => type.Members[0].Name,
                TypeKind.Number => NearestToZero(type),
                TypeKind.List => JsonValue.NewList(),
                TypeKind.Tuple => JsonValue.NewList(type.Items.Take(type.Least).Select(item => Create(item, depth))),
                TypeKind.Union when type.Choices.Count > 0 => CreateChoice(type, depth),
                TypeKind.Object => CreateObject(type.Definition!, depth),
                _ => JsonValue.Null,
            };
        }

        /// <summary>Returns a number near zero that is within the schema's range and obeys its multipleOf.</summary>
        private static JsonValue NearestToZero(ContentType type)
        {
            double? Keyword(string name) =>
                type.Annotations[name] is { Kind: ValueKind.Number } given ? given.AsDouble() : null;
            double? above = Keyword("exclusiveMinimum"), below = Keyword("exclusiveMaximum");
            double? multiple = Keyword("multipleOf");
            double low = Math.Max(Keyword("minimum") ?? double.NegativeInfinity, above ?? double.NegativeInfinity);
            double high = Math.Min(Keyword("maximum") ?? double.PositiveInfinity, below ?? double.PositiveInfinity);
            double nearest = Math.Min(Math.Max(0, low), high);
            double step = multiple ?? 1, steps = Math.Truncate(nearest / step);
            var choices = new List<double> { (steps + 0) * step, (steps + 1) * step, (steps - 1) * step };
            if (multiple == null && type.Storage >= Storage.Float)
            {
                choices.Insert(0, nearest);
                choices.Add((low + high) / 2);
            }
            return choices
                .Where(each => each >= low && each <= high && each != above && each != below)
                .DefaultIfEmpty(Math.Truncate(nearest))
                .First();
        }

        private JsonValue? IfItFits(JsonValue value, ContentType type) =>
            value.IsAbsent ? null : converter.TryConvert(value, null, type);

        private JsonValue CreateChoice(ContentType union, int depth)
        {
            bool MustHoldUnion(ContentType choice) =>
                choice.Fields.Any(field => field.IsAlways && field.Type.Definition == union.Definition);
            ContentType chosen = union.Choices.FirstOrDefault(choice => !MustHoldUnion(choice)) ?? union.Choices[0];
            JsonValue value = Create(chosen, depth);
            return chosen.Tags?.Count > 0 && value.Kind == ValueKind.Object
                ? value.Set(union.Tag ?? "", chosen.Tags[0])
                : value;
        }

        private JsonValue CreateObject(Definition type, int depth)
        {
            if (!enclosing.Add(type)) return JsonValue.Null;
            JsonValue value = JsonValue.NewObject();
            foreach (ContentField field in type.Fields)
            {
                if (field.IsAlways) value.Set(field.Name, Create(field.Type, depth));
            }
            enclosing.Remove(type);
            return value;
        }
    }
}
