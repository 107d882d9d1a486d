// An asset, or the object at a path inside one, as a script value.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class ContentObject
    {
        private ScriptType? scriptType;

        public ContentObject(Assets assets, string type, string key, ContentValue value)
        {
            Assets = assets;
            Type = type;
            Key = key;
            Value = value;
            Language = assets.Build.Texts;
        }

        public Assets Assets { get; }

        /// <summary>The name of the asset's type.</summary>
        public string Type { get; }

        public string Key { get; }

        /// <summary>The steps from the asset to the object: a string for a member, and an int for an item.</summary>
        public object[] Path { get; private set; } = Array.Empty<object>();

        public ContentValue Value { get; set; }

        /// <summary>The language that the value and the fields are in.</summary>
        public Texts Language { get; set; }

        /// <summary>The fields that were read with a type known at bake time, so that each is decoded once.</summary>
        public Dictionary<string, Boxed> Fields { get; } = new Dictionary<string, Boxed>();

        public ScriptType ScriptType =>
            scriptType ??= ScriptType.OfContent(Path.Select(step => $"{step}").Prepend(Type).ToArray());

        /// <summary>Returns the object at a path from the same asset.</summary>
        public ContentObject Inner(object[] path, ContentValue value) =>
            new ContentObject(Assets, Type, Key, value) { Path = path, Language = Language };

        public override string ToString() =>
            Key + string.Concat(Path.Select(step => step is int ? $"[{step}]" : $".{step}"));
    }
}
