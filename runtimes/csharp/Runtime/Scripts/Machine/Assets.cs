// Gives scripts the assets of one build, under the build's own names, and in the language that is current.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class Assets
    {
        private readonly Dictionary<(string Type, string Key), ContentObject> byKey =
            new Dictionary<(string, string), ContentObject>();

        private readonly Dictionary<(string Type, (object?, int) Place), string> keysByPlace =
            new Dictionary<(string, (object?, int)), string>();

        public Assets(Content content, Build? build = null) => (Content, Build) = (content, build ?? content.Build);

        public Content Content { get; }

        /// <summary>
        /// The build that was current when the scripts were read. A live link may have swapped it since.
        /// </summary>
        public Build Build { get; }

        public IEnumerable<string> KeysOf(string type) =>
            Build.FindType(type)?.Packs.Keys() ?? Enumerable.Empty<string>();

        public string CurrentKey(string type, string key) => Build.FindType(type)?.CurrentKey(key) ?? key;

        /// <summary>Returns an asset as it is stored, which is absent if there is none.</summary>
        public ContentValue Stored(string type, string key) => Build.FindType(type)?.AsBaked.Find(key) ?? default;

        /// <summary>Returns an asset as a script value, the same object each time. Throws if there is none.</summary>
        public ContentObject Get(string type, string key)
        {
            if (byKey.TryGetValue((type, key), out ContentObject? asset)) return asset;
            ContentEntry entry = Build.TypeNamed(type).AsBaked.Get(key);
            return byKey[(type, key)] = new ContentObject(this, type, entry.Key, entry.Value);
        }

        /// <summary>Returns an asset, or the object at a path inside it, or null if the build has neither.</summary>
        public ContentObject? Find(string type, string key, object[] path)
        {
            ContentValue value = ValueAt(Stored(type, key), path);
            if (path.Length == 0) return value.IsAbsent ? null : Get(type, key);
            return value.Kind == ValueKind.Object ? InCurrentLanguage(Get(type, key)).Inner(path, value) : null;
        }

        /// <summary>
        /// Returns a whole asset as the game's own look-up gives it, with the names that the game knows.
        /// </summary>
        public ContentValue ValueForGame(ContentObject content) =>
            content.Path.Length > 0 ? InCurrentLanguage(content).Value : Content[content.Type][content.Key];

        /// <summary>
        /// Returns the asset for a value that the game has looked up, or null if it is no such asset.
        /// </summary>
        public ContentObject? WithValue(string type, ContentValue value)
        {
            if (!keysByPlace.ContainsKey((type, value.Place)))
            {
                // The game may have kept the value since before a swap, and then only its own pack has its key.
                IEnumerable<ContentEntry> assets = Content[type].Concat(value.AssetsOfPack(Content, type));
                foreach ((string each, ContentValue asset) in assets) keysByPlace[(type, asset.Place)] = each;
            }

            return keysByPlace.TryGetValue((type, value.Place), out string? key) ? Get(type, key) : null;
        }

        /// <summary>Reads a field. The targets are the asset types that it refers to, joined by colons.</summary>
        public Boxed Field(ContentObject owner, string name, ScriptType type, string targets)
        {
            InCurrentLanguage(owner);
            if (type != ScriptType.Any && owner.Fields.TryGetValue(name, out Boxed cached)) return cached;
            ContentValue written = owner.Value[name];
            if (type != ScriptType.Any && written.IsAbsent) return Boxed.Unset(type);
            Boxed value = new FieldReader(owner, targets).Read(written, type, name).Shared();
            if (type != ScriptType.Any) owner.Fields[name] = value;
            return value;
        }

        /// <summary>Returns the description of a script's quest or step in the current language.</summary>
        public string Translate(Script script, string text) =>
            Build.Texts.TranslationInScript(script.FileKey, text) ?? text;

        private static ContentValue ValueAt(ContentValue asset, object[] path) => path.Aggregate(asset, (value, step) =>
            step is not int index ? value[(string)step] : value.Kind == ValueKind.List ? value[index] : default);

        /// <summary>Brings an object up to date that a script has held since before the language changed.</summary>
        private ContentObject InCurrentLanguage(ContentObject content)
        {
            if (content.Language == Build.Texts) return content;

            // The asset's package may have been unloaded, and the script then goes on with what it has.
            ContentValue asset = Stored(content.Type, content.Key);
            if (asset.IsAbsent) return content;
            (content.Value, content.Language) = (ValueAt(asset, content.Path), Build.Texts);
            content.Fields.Clear();
            return content;
        }
    }
}
