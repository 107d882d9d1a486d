// The `Converter` turns a value of an earlier version of a type into a value of the current one. It matches fields and
// members by their names and former names, and fills in defaults. A value that does not fit is never coerced. Where
// `from` is null, the value is taken to use the current names.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Gamebake
{
    internal sealed partial class Converter
    {
        private readonly ValuePath path = new();

        /// <summary>Returns a converted copy. Throws a <see cref="MisfitException"/> that names the field.</summary>
        public JsonValue Convert(JsonValue value, ContentType? from, ContentType to)
        {
            ContentType? earlier = from?.ChoiceFor(value);
            if (value.Kind == ValueKind.Null && to.IsNullable) return value;
            return to.Kind switch
            {
                TypeKind.Any => value.Clone(),
                TypeKind.Boolean => value.Kind == ValueKind.Boolean ? value : throw Misfit("true or false", value),
                TypeKind.String => value.Kind == ValueKind.String ? value : throw Misfit("text", value),
                TypeKind.Number => ConvertNumber(value, from == null, to),
                TypeKind.Enum => MemberNamed(value, earlier, to) ?? throw Misfit("a member of " + to.Name, value),
                TypeKind.List or TypeKind.Tuple => ConvertItems(value, earlier, to),
                TypeKind.Union => ConvertChoice(value, earlier, to),
                _ when value.Kind == ValueKind.Object => ConvertObject(value, earlier, to),
                _ => to.IsOpen ? value.Clone() : throw Misfit("an object", value),
            };
        }

        /// <summary>Returns a converted copy, or null if the value does not fit.</summary>
        public JsonValue? TryConvert(JsonValue value, ContentType? from, ContentType to)
        {
            int depth = path.Depth;
            try
            {
                return Convert(value, from, to);
            }
            catch (MisfitException)
            {
                path.ReturnTo(depth);
                return null;
            }
        }

        private static bool Holds(Storage width, decimal whole) => width switch
        {
            Storage.Int8 => whole is >= sbyte.MinValue and <= sbyte.MaxValue,
            Storage.UInt8 => whole is >= 0 and <= byte.MaxValue,
            Storage.Int16 => whole is >= short.MinValue and <= short.MaxValue,
            Storage.UInt16 => whole is >= 0 and <= ushort.MaxValue,
            Storage.Int32 => whole is >= int.MinValue and <= int.MaxValue,
            Storage.UInt32 => whole is >= 0 and <= uint.MaxValue,
            Storage.Int64 => whole is >= long.MinValue and <= long.MaxValue,
            Storage.UInt64 => whole is >= 0 and <= ulong.MaxValue,
            _ => Math.Abs(whole) <= (long)NumberText.MaxSafeInteger,
        };

        /// <summary>
        /// The type model is JSON, so it stores a default as text if a JSON number would lose digits.
        /// </summary>
        private static bool IsLongIntegerText(JsonValue value, out decimal whole)
        {
            string text = value.Kind == ValueKind.String ? value.AsString() : "";
            return decimal.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out whole)
                && text.TrimStart('-').Count(letter => letter is >= '0' and <= '9') >= 16 && text[0] != '+';
        }

        private MisfitException Misfit(string expected, JsonValue value) =>
            path.Misfit(expected + ", not " + JsonWriter.Describe(value));

        private JsonValue ConvertNumber(JsonValue value, bool mayBeText, ContentType to)
        {
            bool is64Bit = to.Storage is Storage.Int64 or Storage.UInt64;
            bool isWhole = value.TryGetWhole(out decimal whole)
                || (is64Bit && mayBeText && IsLongIntegerText(value, out whole));
            if (to.Storage < Storage.Float)
            {
                if (isWhole && Holds(to.Storage, whole))
                {
                    return is64Bit ? JsonValue.BigInteger(whole) : (JsonValue)(long)whole;
                }
            }
            else if (value.Kind == ValueKind.Number && (!value.IsBigInteger || Holds(Storage.Integer, whole)))
            {
                // A float may round a number, but not to zero or to infinity.
                double number = value.AsDouble(), stored = to.Storage == Storage.Float ? (double)(float)number : number;
                if (double.IsFinite(stored) && (stored != 0 || number == 0)) return to.IsPackedItem ? stored : number;
            }
            throw Misfit("a number that fits " + to.Width, value);
        }

        private JsonValue ConvertItems(JsonValue value, ContentType? from, ContentType to)
        {
            if (value.Kind != ValueKind.List) throw Misfit("a list", value);
            JsonValue items = JsonValue.NewList();
            for (int i = 0; i < value.Items.Count; i++)
            {
                ContentType type = to.ItemAt(i) ?? throw path.Misfit($"at most {NumberText.Format(i)} items");
                path.Enter(i);
                items.Add(Convert(value[i], from?.ItemAt(i), type));
                path.Leave();
            }
            return items.Items.Count >= to.Least
                ? items
                : throw path.Misfit($"at least {NumberText.Format(to.Least)} items");
        }

        private JsonValue ConvertChoice(JsonValue value, ContentType? from, ContentType to)
        {
            foreach (ContentType choice in to.Choices)
            {
                bool isChosen = choice.Tags == null
                    ? choice.IsFor(value.Kind)
                    : HasTagOf(value, from, choice, to.Tag ?? "");
                if (isChosen) return Convert(value, from, choice);
            }
            JsonValue tag = to.Tag == null ? JsonValue.Absent : value[to.Tag];
            return to.IsOpen && tag.IsAbsent
                ? value.Clone()
                : throw Misfit("a member of " + to.Name, tag.IsAbsent ? value : tag);
        }

        /// <summary>Both the field that is the tag, and the enum's member in it, may have been renamed.</summary>
        private bool HasTagOf(JsonValue value, ContentType? from, ContentType choice, string tag)
        {
            if (value.Kind != ValueKind.Object || choice.Kind != TypeKind.Object) return false;
            Definition? earlier = from?.Kind == TypeKind.Object ? from.Definition : null;
            Definition later = choice.Definition!;
            string name = value.Members.FirstOrDefault(each => SuccessorOf(each.Key, earlier, later)?.Name == tag).Key
                ?? tag;
            ContentType? type = later.FieldNamed(tag)?.Type;
            JsonValue written = type?.Kind == TypeKind.Enum
                ? MemberNamed(value[name], earlier?.FieldNamed(name)?.Type, type)
                : value[name];
            return choice.Tags!.Any(written.IsSameScalar);
        }

        private JsonValue ConvertObject(JsonValue value, ContentType? from, ContentType to)
        {
            ContentType? earlier = from?.Kind == TypeKind.Object ? from : null;
            Definition later = to.Definition!;
            var declared = new Dictionary<VersionedName, JsonValue>();
            var others = new List<KeyValuePair<string, JsonValue>>();
            foreach (var (name, member) in JsonWriter.InScriptOrder(value))
            {
                ContentField? old = earlier?.Definition!.FieldNamed(name);
                VersionedName? successor = SuccessorOf(name, earlier?.Definition, later);
                var field = (ContentField?)(successor ?? MergedInto(old, later));
                // When two fields have been merged, the value of the one that survives wins.
                if (field != null && successor == null && declared.ContainsKey(field)) continue;
                // A field that the schema has dropped is discarded. With no earlier type, it is the caller's mistake.
                bool isDropped = field == null && (to.Rest == null || (old != null && !to.IsMap));
                if (isDropped && from != null) continue;
                path.Enter(field?.Name ?? name);
                if (isDropped) throw path.Misfit("no such field in " + to.Name);
                ContentType? oldType = old?.Type ?? (earlier?.IsRest(name) == false ? null : earlier?.Rest);
                JsonValue converted = field == null
                    ? ConvertIf(to.IsRest(name), member, oldType, to.Rest!)
                    : ConvertIf(field.IsLoose ? null : true, member, oldType, field.Type);
                path.Leave();
                if (field != null) declared[field] = converted;
                else if (later.FieldNamed(name) == null)
                {
                    others.Add(new KeyValuePair<string, JsonValue>(name, converted));
                }
            }
            JsonValue result = WithDefaults(later, declared);
            foreach (var (name, member) in others) result.Set(name, member);
            return result;
        }

        /// <summary>If it is not known whether a type applies, it applies to a value that fits it.</summary>
        private JsonValue ConvertIf(bool? applies, JsonValue value, ContentType? from, ContentType to) =>
            applies == true
                ? Convert(value, from, to)
                : (applies == null ? TryConvert(value, from, to) : null) ?? value.Clone();

        private JsonValue WithDefaults(Definition type, Dictionary<VersionedName, JsonValue> declared)
        {
            JsonValue result = JsonValue.NewObject();
            foreach (ContentField field in type.Fields)
            {
                if (declared.TryGetValue(field, out JsonValue? member)) result.Set(field.Name, member);
                else if (field.IsAlways)
                {
                    path.Enter(field.Name);
                    JsonValue given = field.Type.Annotations["default"];
                    if (given.IsAbsent) throw path.Misfit("a value, since the field is required and has no default");
                    result.Set(field.Name, Convert(given, null, field.Type));
                    path.Leave();
                }
            }
            return result;
        }
    }
}
