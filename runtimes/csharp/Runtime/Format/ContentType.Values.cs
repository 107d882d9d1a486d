// This part of `ContentType` finds the types of the parts of a value.
#nullable enable
using System.Linq;

namespace Gamebake
{
    public sealed partial class ContentType
    {
        /// <summary>Returns the member of a union that a value belongs to, or null. Any other type is itself.</summary>
        internal ContentType? ChoiceFor(JsonValue value)
        {
            if (Storage != Storage.Union) return this;
            JsonValue tag = value[Tag ?? ""];
            foreach (ContentType choice in Definition!.Parts)
            {
                if (choice.Tags == null ? choice.IsFor(value.Kind) : choice.Tags.Any(tag.IsSameScalar)) return choice;
            }
            return null;
        }

        internal bool IsFor(ValueKind kind) => Kind switch
        {
            TypeKind.Boolean => kind == ValueKind.Boolean,
            TypeKind.Number => kind == ValueKind.Number,
            TypeKind.String or TypeKind.Enum => kind == ValueKind.String,
            TypeKind.List or TypeKind.Tuple => kind == ValueKind.List,
            TypeKind.Object => kind == ValueKind.Object,
            _ => false,
        };

        /// <summary>Returns the type of an item of a list or a tuple, or null if it can have none there.</summary>
        internal ContentType? ItemAt(int index) =>
            Kind == TypeKind.Tuple ? (index < Items.Count ? Items[index] : Rest) : Kind == TypeKind.List ? Item : null;

        /// <summary>
        /// Whether an object's undeclared member is of the type <see cref="Rest"/>. Null means unknown.
        /// </summary>
        internal bool? IsRest(string name) =>
            Definition!.Entry?.Other == null ? true : Definition.Entry.Patterns!.Match(name);
    }
}
