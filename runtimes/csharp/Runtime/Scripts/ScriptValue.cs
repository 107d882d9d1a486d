// A value on its way between a script and the game. It is a struct with room for a vector, so only a list allocates.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>What a <see cref="ScriptValue"/> holds.</summary>
    public enum ScriptValueKind
    {
        /// <summary>No value: an argument that was left out, or a call that gave no result.</summary>
        None,

        /// <summary>No entity, or no asset.</summary>
        Null,
        Number,
        Bool,
        Text,
        Vec2,
        Vec3,
        List,
        Entity,

        /// <summary>An asset, or an object inside one.</summary>
        Asset,
    }

    /// <summary>
    /// A script's value. The game's values convert to it implicitly. It may give an entity by its id, an asset by its
    /// key, and a vector as a list. Reading it as a kind that it is not throws an <see cref="InvalidCastException"/>.
    /// </summary>
    public readonly struct ScriptValue
    {
        /// <summary>The value itself, or else the type of the value in X, Y and Z. Null has the type Entity.</summary>
        internal readonly object? Reference;
        internal readonly double X, Y, Z;

        internal ScriptValue(object? reference, double x = 0, double y = 0, double z = 0) =>
            (Reference, X, Y, Z) = (reference, x, y, z);

        /// <summary>No entity, or no asset.</summary>
        public static ScriptValue Null => new ScriptValue(ScriptType.Entity);

        /// <summary>What the value is.</summary>
        public ScriptValueKind Kind => Reference switch
        {
            null => ScriptValueKind.None,
            ScriptType { Kind: ScriptTypeKind.Number } => ScriptValueKind.Number,
            ScriptType { Kind: ScriptTypeKind.Bool } => ScriptValueKind.Bool,
            ScriptType { Kind: ScriptTypeKind.Vec2 } => ScriptValueKind.Vec2,
            ScriptType { Kind: ScriptTypeKind.Vec3 } => ScriptValueKind.Vec3,
            ScriptType => ScriptValueKind.Null,
            string => ScriptValueKind.Text,
            ScriptValue[] => ScriptValueKind.List,
            Entity => ScriptValueKind.Entity,
            _ => ScriptValueKind.Asset,
        };

        /// <summary>Whether there is no value at all, as in the default of this type.</summary>
        public bool IsNone => Reference is null;

        /// <summary>Whether this is a script's <c>null</c>.</summary>
        public bool IsNull => Reference == ScriptType.Entity;

        /// <summary>The value as a message names it.</summary>
        internal string Description => Kind switch
        {
            ScriptValueKind.Text => JsonWriter.Quote(AsString()),
            ScriptValueKind.List => "this array",
            > ScriptValueKind.Text => "this object",
            _ => ToString(),
        };

        public static implicit operator ScriptValue(double value) => new ScriptValue(ScriptType.Number, value);

        public static implicit operator ScriptValue(bool value) => new ScriptValue(ScriptType.Bool, value ? 1 : 0);

        public static implicit operator ScriptValue(string? value) => value is null ? Null : new ScriptValue(value);

        public static implicit operator ScriptValue(Vec2 value) => new ScriptValue(ScriptType.Vec2, value.X, value.Y);

        public static implicit operator ScriptValue(Vec3 value) =>
            new ScriptValue(ScriptType.Vec3, value.X, value.Y, value.Z);

        public static implicit operator ScriptValue(Entity? value) => value is null ? Null : new ScriptValue(value);

        /// <summary>Converts an asset, or a value inside one. An absent value gives no value.</summary>
        public static implicit operator ScriptValue(ContentValue value) =>
            value.Kind == ValueKind.Object ? new ScriptValue(value) : FromPlain(value.ToJson(), value);

        /// <summary>Makes a list of these items.</summary>
        public static ScriptValue List(params ScriptValue[] items) => new ScriptValue(items.Clone());

        /// <summary>Makes a list by converting each item.</summary>
        public static ScriptValue List<T>(IEnumerable<T> items, Func<T, ScriptValue> convert) =>
            new ScriptValue(items.Select(convert).ToArray());

        [MethodImpl(Jit.Inline | Jit.Optimise)]
        public double AsNumber() => Reference == ScriptType.Number ? X : throw IsNot("a Number");

        [MethodImpl(Jit.Inline | Jit.Optimise)]
        public bool AsBool() => Reference == ScriptType.Bool ? X != 0 : throw IsNot("a Bool");

        public string AsString() => Reference as string ?? throw IsNot("a String");

        [MethodImpl(Jit.Inline | Jit.Optimise)]
        public Vec2 AsVec2() => Reference == ScriptType.Vec2 ? new Vec2(X, Y) : throw IsNot("a Vec2");

        [MethodImpl(Jit.Inline | Jit.Optimise)]
        public Vec3 AsVec3() => Reference == ScriptType.Vec3 ? new Vec3(X, Y, Z) : throw IsNot("a Vec3");

        /// <summary>Returns an entity that exists, or null.</summary>
        public Entity? AsEntity() => IsNull ? null : Reference as Entity ?? throw IsNot("an Entity");

        /// <summary>Returns an asset as the content gives it. For null, the result is absent.</summary>
        public ContentValue AsAsset() => Reference switch
        {
            ContentObject asset => asset.Assets.ValueForGame(asset),
            ContentValue value => value,
            _ => IsNull ? default : throw IsNot("an asset"),
        };

        /// <summary>Returns the key of an asset that a script has given, or null.</summary>
        public string? AsAssetKey() =>
            IsNull ? null : (Reference as ContentObject)?.Key ?? throw IsNot("an asset of a script");

        /// <summary>Returns the items of a list. Later changes to the script's list do not show in them.</summary>
        public IReadOnlyList<ScriptValue> AsList() => Reference as ScriptValue[] ?? throw IsNot("a List");

        /// <summary>Returns a new list, by converting each item.</summary>
        public List<T> AsList<T>(Func<ScriptValue, T> convert) => AsList().Select(convert).ToList();

        /// <summary>Returns the value as a script prints it.</summary>
        public override string ToString() => Kind switch
        {
            ScriptValueKind.None => "nothing",
            ScriptValueKind.Null => "null",
            ScriptValueKind.Number => NumberText.Format(X),
            ScriptValueKind.Bool => X != 0 ? "true" : "false",
            ScriptValueKind.Vec2 => AsVec2().ToString(),
            ScriptValueKind.Vec3 => AsVec3().ToString(),
            ScriptValueKind.List => $"[{string.Join(", ", AsList())}]",
            _ => $"{Reference}",
        };

        /// <summary>Decoding the value first has shown that its lists are finite, even in a damaged pack.</summary>
        private static ScriptValue FromPlain(JsonValue plain, ContentValue value) => plain.Kind switch
        {
            ValueKind.Absent => default(ScriptValue),
            ValueKind.Null => Null,
            ValueKind.Boolean => plain.AsBoolean(),
            ValueKind.Number => plain.AsDouble(),
            ValueKind.String => plain.AsString(),
            ValueKind.List => new ScriptValue(plain.Items.Select((item, i) => FromPlain(item, value[i])).ToArray()),
            _ => new ScriptValue(value),
        };

        private InvalidCastException IsNot(string expected) =>
            new InvalidCastException($"expected {expected}, not {Description}");
    }
}
