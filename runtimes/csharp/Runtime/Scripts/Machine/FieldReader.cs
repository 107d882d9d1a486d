// Converts one field of content to a script value. The compiler gives the type and the targets of a reference. Where it
// could not know which field would be read, the schema's types supply the same facts.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class FieldReader
    {
        private readonly ContentObject owner;
        private readonly string[] declaredTargets;
        private readonly List<object> path;

        public FieldReader(ContentObject owner, string targets)
        {
            this.owner = owner;
            declaredTargets = targets.Split(':', StringSplitOptions.RemoveEmptyEntries);
            path = new List<object>(owner.Path);
        }

        public Boxed Read(ContentValue value, ScriptType type, string name)
        {
            // Decoding a list shows that it is finite, even in a damaged pack.
            if (value.Kind == ValueKind.List) value.ToJson();
            return Convert(value, type, name);
        }

        private static string[] NamesIn(JsonValue names) => names.Kind == ValueKind.List
            ? names.Items.Select(name => name.ScalarText()).ToArray()
            : new[] { names.ScalarText() };

        /// <summary>Returns the script type that decides what an absent field reads as.</summary>
        private static ScriptType ScriptTypeOf(ContentType? type) => type?.Kind switch
        {
            TypeKind.Number => ScriptType.Number,
            TypeKind.Boolean => ScriptType.Bool,
            TypeKind.String or TypeKind.Enum => ScriptType.String,
            TypeKind.List or TypeKind.Tuple => ScriptType.AnyList,
            _ => ScriptType.Any,
        };

        private Boxed Convert(ContentValue value, ScriptType type, object step)
        {
            switch (value.Kind)
            {
                case ValueKind.Absent or ValueKind.Null:
                    if (type != ScriptType.Any) return Boxed.Unset(type);
                    return TargetsOf(value, null).Length > 0 ? default : Boxed.Unset(ScriptTypeOf(value.Type));
                case ValueKind.Object:
                    return new Boxed(owner.Inner(path.Append(step).ToArray(), value));
                case ValueKind.List:
                    path.Add(step);
                    ScriptType item = type.Item ?? ScriptType.Any;
                    var list = new ScriptList(Enumerable.Range(0, value.Count).Select(i => Convert(value[i], item, i)));
                    path.RemoveAt(path.Count - 1);
                    return new Boxed(list);
            }

            JsonValue scalar = value.ToJson();
            if (type.Kind is ScriptTypeKind.Any or ScriptTypeKind.Content
                && TargetsOf(value, scalar) is { Length: > 0 } targets)
            {
                return Follow(scalar.ScalarText(), targets);
            }

            if (scalar.IsBigInteger && !NumberText.IsSafeInteger(scalar.AsDouble()))
            {
                throw new FaultException($"{scalar.ScalarText()} has too many digits for a Number");
            }

            Boxed plain = scalar.Kind switch
            {
                ValueKind.Number => new Boxed(scalar.AsDouble()),
                ValueKind.Boolean => new Boxed(scalar.AsBoolean()),
                _ => new Boxed(scalar.AsString()),
            };
            return plain.Has(type) ? plain : throw plain.NotA(type, $"the field \"{step}\"");
        }

        /// <summary>Returns the asset that a key names. An external or dangling key reads as an absent field.</summary>
        private Boxed Follow(string key, string[] targets)
        {
            if (Array.Find(targets, type => Exists(type, key)) is not string target) return default;
            bool isScript = target == ScriptReader.AssetType && owner.Assets.CurrentKey(target, key) == key;
            return isScript ? new Boxed(key) : new Boxed(owner.Assets.Get(target, key));
        }

        /// <summary>
        /// Returns the asset types that a value may be a key of. The scalar is null if there is none.
        /// </summary>
        private string[] TargetsOf(ContentValue value, JsonValue? scalar)
        {
            if (declaredTargets.Length > 0 || value.Type is null) return declaredTargets;
            JsonValue annotations = value.Choice.Type!.Annotations;
            if (!annotations["x-ref"].IsAbsent) return NamesIn(annotations["x-ref"]);
            if (!value.Type.Annotations["x-ref"].IsAbsent) return NamesIn(value.Type.Annotations["x-ref"]);

            // A field can have x-ref in only some of its schema's branches. Its value is then a key if a type has it.
            JsonValue inBranch = annotations["x-ref-in-branch"];
            string key = (scalar ?? value.ToJson()).ScalarText();
            if (inBranch.IsAbsent || NamesIn(inBranch["except"]).Contains(key)) return declaredTargets;
            return Array.FindAll(NamesIn(inBranch["types"]), type => scalar is null || Exists(type, key));
        }

        private bool Exists(string type, string key) => !owner.Assets.Stored(type, key).IsAbsent;
    }
}
