// The types of script values. Bytecode and saves spell a type as text, such as `List<Number>` or `@Weapon/stats`.
#nullable enable
using System;
using System.Linq;

namespace Gamebake.Scripts
{
    internal enum ScriptTypeKind : byte
    {
        Number,
        Bool,
        Vec2,
        Vec3,
        String,
        Entity,
        Any,
        Nothing,
        List,
        Content,

        /// <summary>A name that this runtime does not know. No value has such a type.</summary>
        Unknown,
    }

    internal sealed class ScriptType
    {
        /// <summary>Lists nest no deeper than this, so that code may walk them by recursion.</summary>
        public const int MaxDepth = 300;

        public static readonly ScriptType Number = new ScriptType("Number", ScriptTypeKind.Number, 1);
        public static readonly ScriptType Bool = new ScriptType("Bool", ScriptTypeKind.Bool, 1);
        public static readonly ScriptType Vec2 = new ScriptType("Vec2", ScriptTypeKind.Vec2, 2);
        public static readonly ScriptType Vec3 = new ScriptType("Vec3", ScriptTypeKind.Vec3, 3);
        public static readonly ScriptType String = new ScriptType("String", ScriptTypeKind.String);
        public static readonly ScriptType Entity = new ScriptType("Entity", ScriptTypeKind.Entity);
        public static readonly ScriptType Any = new ScriptType("Any", ScriptTypeKind.Any);
        public static readonly ScriptType Nothing = new ScriptType("Nothing", ScriptTypeKind.Nothing);
        public static readonly ScriptType AnyList = Parse("List<Any>");

        private ScriptType(string name, ScriptTypeKind kind, int width = 0)
        {
            Name = name;
            Kind = kind;
            Width = width;
        }

        public string Name { get; }

        public ScriptTypeKind Kind { get; }

        /// <summary>How many number registers a value takes, or 0 if it takes a reference register.</summary>
        public int Width { get; }

        /// <summary>The type of a list's items.</summary>
        public ScriptType? Item { get; private set; }

        /// <summary>For a content type, the asset type's name and then the steps to an object inside it.</summary>
        public string[] ContentPath { get; private set; } = Array.Empty<string>();

        /// <summary>The type as messages write it: "a Number", "an Entity", "a Weapon.stats".</summary>
        public string WithArticle
        {
            get
            {
                string name = Describe();
                return (name.Length > 0 && "aeioAEIO".Contains(name[0]) ? "an " : "a ") + name;
            }
        }

        /// <exception cref="FormatException">The type nests too deep.</exception>
        public static ScriptType Parse(string name) => Parse(name, 0);

        public static ScriptType OfContent(string[] path)
        {
            string name = "@" + string.Join("/", path.Select(Escape));
            return new ScriptType(name, ScriptTypeKind.Content) { ContentPath = path };
        }

        public bool Is(ScriptType other) => this == other || (Kind >= ScriptTypeKind.List && Name == other.Name);

        private static ScriptType Parse(string name, int depth)
        {
            if (name.StartsWith("List<", StringComparison.Ordinal) && name.Length > 5)
            {
                if (depth >= MaxDepth) throw new FormatException("a type nests too deep");
                ScriptType item = Parse(name.Substring(5, name.Length - 6), depth + 1);
                return new ScriptType(name, ScriptTypeKind.List) { Item = item };
            }

            if (name.StartsWith('@'))
            {
                string[] path = Array.ConvertAll(name.Substring(1).Split('/'), Uri.UnescapeDataString);
                return new ScriptType(name, ScriptTypeKind.Content) { ContentPath = path };
            }

            return name switch
            {
                "Number" => Number,
                "Bool" => Bool,
                "Vec2" => Vec2,
                "Vec3" => Vec3,
                "String" => String,
                "Entity" => Entity,
                "Any" => Any,
                "Nothing" => Nothing,
                _ => new ScriptType(name, ScriptTypeKind.Unknown),
            };
        }

        /// <summary>Escapes a step as JavaScript's encodeURIComponent does, since saves hold the result.</summary>
        private static string Escape(string step) =>
            string.Concat(
                System.Text.Encoding.UTF8.GetBytes(step).Select(code =>
                    code < 128 && (char.IsLetterOrDigit((char)code) || "-_.!~*'()".Contains((char)code))
                        ? ((char)code).ToString()
                        : FormattableString.Invariant($"%{code:X2}")));

        private string Describe() => Kind switch
        {
            ScriptTypeKind.List => $"List<{Item!.Describe()}>",
            ScriptTypeKind.Content => string.Join(".", ContentPath).Replace(".[]", "[]").Replace(".{}", "{}"),
            _ => Name,
        };
    }
}
