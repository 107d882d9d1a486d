// The form that script values have outside number registers: in lists, in reference registers, and wherever a type is
// known only at run time. It is a struct, so that boxing a number or a boolean allocates nothing.
#nullable enable
using System;
using System.Linq;

namespace Gamebake.Scripts
{
    internal readonly struct Boxed
    {
        /// <summary>A text, vector, list, entity or content object, or else the type of the value in Number.</summary>
        public readonly object? Reference;
        public readonly double Number;

        /// <summary>The result of a call that returned nothing. It converts to the unset value of any type.</summary>
        public static readonly Boxed NoResult = new Boxed(ScriptType.Nothing);

        public Boxed(object? reference) => (Reference, Number) = (reference, 0);

        public Boxed(double number) => (Reference, Number) = (ScriptType.Number, number);

        public Boxed(bool truth) => (Reference, Number) = (ScriptType.Bool, truth ? 1 : 0);

        public bool IsNumber => Reference == ScriptType.Number;

        public bool IsBool => Reference == ScriptType.Bool;

        public bool IsNoResult => Reference == ScriptType.Nothing;

        /// <summary>Whether scripts see this as null, as they do an entity that does not exist.</summary>
        public bool IsMissing => Reference is null || Reference is Entity { Exists: false };

        /// <summary>The value's type. Any list is a list of Any, and null is an Entity.</summary>
        public ScriptType Type => Reference switch
        {
            ScriptType type => type,
            string => ScriptType.String,
            Vector vector => vector.Width == 2 ? ScriptType.Vec2 : ScriptType.Vec3,
            ScriptList => ScriptType.AnyList,
            ContentObject content => content.ScriptType,
            _ => ScriptType.Entity,
        };

        public bool IsTruthy => Reference switch
        {
            ScriptType => Number != 0,
            string text => text.Length > 0,
            Vector vector => vector.X != 0 || vector.Y != 0 || vector.Z != 0,
            ScriptList list => list.Count > 0,
            _ => !IsMissing,
        };

        /// <summary>The value as a message names it: "null", "a List", "a Number".</summary>
        public string Description => IsMissing ? "null" : Reference is ScriptList ? "a List" : Type.WithArticle;

        /// <summary>Returns the value that a variable of the type has before anything is assigned to it.</summary>
        public static Boxed Unset(ScriptType type) => type.Kind switch
        {
            ScriptTypeKind.Number => new Boxed(0.0),
            ScriptTypeKind.Bool => new Boxed(false),
            ScriptTypeKind.String => new Boxed(""),
            ScriptTypeKind.Vec2 => new Boxed(Vector.Zero2),
            ScriptTypeKind.Vec3 => new Boxed(Vector.Zero3),
            ScriptTypeKind.List => new Boxed(ScriptList.Empty),
            _ => default,
        };

        /// <summary>Marks the value as shared if it is a list, and returns it.</summary>
        public Boxed Shared()
        {
            if (Reference is ScriptList list) list.IsShared = true;
            return this;
        }

        public bool Has(ScriptType type)
        {
            if (type == ScriptType.Any) return true;
            switch (Reference)
            {
                case null:
                    return type.Kind is ScriptTypeKind.Entity or ScriptTypeKind.Content;
                case ScriptList list:
                    if (type.Item is null) return false;
                    for (int i = 0; i < list.Count; i++)
                    {
                        if (!list[i].Has(type.Item)) return false;
                    }

                    return true;
                case ContentObject content:
                    return type.ContentPath.Length == content.Path.Length + 1 && type.ContentPath[0] == content.Type;
                default:
                    return Type == type;
            }
        }

        /// <summary>Gives the value if it has the type, or the type's unset value for <see cref="NoResult"/>.</summary>
        public bool TryAs(ScriptType type, out Boxed value)
        {
            bool fits = Has(type);
            value = fits ? this : Unset(type);
            return fits || IsNoResult;
        }

        public Boxed As(ScriptType type, string what = "this value") =>
            TryAs(type, out Boxed value) ? value : throw NotA(type, what);

        public FaultException NotA(ScriptType type, string what)
        {
            string other = Reference is ScriptList && type.Item != null ? "a List of something else" : Description;
            return new FaultException($"{what} must be {type.WithArticle}, not {other}");
        }

        public bool IsSameAs(Boxed other)
        {
            if (Reference == other.Reference) return Number == other.Number;
            if (IsNoResult || other.IsNoResult) return !IsTruthy && !other.IsTruthy;
            return (Reference, other.Reference) switch
            {
                (string a, string b) => a == b,
                (Vector a, Vector b) => a.Width == b.Width && a.X == b.X && a.Y == b.Y && a.Z == b.Z,
                (ScriptList a, ScriptList b) => a.HasSameItemsAs(b),
                (ContentObject a, ContentObject b) =>
                    a.Type == b.Type && a.Key == b.Key && a.Path.SequenceEqual(b.Path),
                _ => IsMissing && other.IsMissing,
            };
        }

        /// <summary>Returns the value as a script prints it. A list is cut short once it is too long anyway.</summary>
        public string ToText(int maxLength) => Reference switch
        {
            string text => text,
            Vector vector => vector.ToString(),
            ScriptList list => list.ToText(maxLength),
            ContentObject content => content.ToString(),
            Entity { Exists: true } entity => entity.Id,
            _ when IsNumber => NumberText.Format(Number),
            _ when IsBool => Number != 0 ? "true" : "false",
            _ => IsNoResult ? "" : "null",
        };
    }

    /// <summary>A run-time error of a script. It stops the entity that was running.</summary>
    internal sealed class FaultException : InvalidOperationException
    {
        public FaultException(string message, Exception? cause = null)
            : base(message, cause)
        {
        }

        public static FaultException DivisionByZero() => new FaultException("this divides by zero");
    }
}
