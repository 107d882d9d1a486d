// A Library is one build as scripts see it: the verified scripts, and the assets. A world gets a new one at each
// reload.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class Library
    {
        public Library(Assets assets, IEnumerable<Script> scripts)
        {
            Assets = assets;
            foreach (Script script in scripts) Scripts.Set(script.Key, script);
            foreach (NativeDeclaration native in Natives.Where(each => each.IsProperty))
            {
                Properties[native.Name] = native.Type;
            }

            IEnumerable<Script> quests = Scripts.Values.SelectMany(script => script.Quests);
            foreach (Script quest in quests.OrderBy(each => each.Key, Comparer<string>.Create(Names.CompareUtf8)))
            {
                Quests.Set(quest.Key, quest);
            }
        }

        public Assets Assets { get; }

        public OrderedMap<Script> Scripts { get; } = new OrderedMap<Script>();

        /// <summary>The quests by their ids, in the order of their names.</summary>
        public OrderedMap<Script> Quests { get; } = new OrderedMap<Script>();

        /// <summary>The type of each native property that any script declares.</summary>
        public Dictionary<string, ScriptType> Properties { get; } = new Dictionary<string, ScriptType>();

        public IEnumerable<NativeDeclaration> Natives => Scripts.Values.SelectMany(script => script.Natives);

        /// <summary>
        /// Reads and verifies a build's scripts. Those that an earlier library has read are taken over.
        /// </summary>
        public static Library Of(Content content, Library? earlier = null, Build? build = null)
        {
            var assets = new Assets(content, build);
            return new Library(assets, assets.KeysOf(ScriptReader.AssetType).Select(key =>
            {
                ContentValue stored = assets.Stored(ScriptReader.AssetType, key);
                if (earlier?.Scripts.Find(key) is Script same && same.Stored == stored) return same;
                Script script = ScriptReader.Read(key, stored.ToJson());
                script.Stored = stored;
                return script;
            }));
        }

        /// <summary>Returns the script or the quest that has a key, or had it before a rename.</summary>
        public Script? Find(string key) =>
            Scripts.Find(Assets.CurrentKey(ScriptReader.AssetType, key)) ?? Quests.Find(key);

        public Script ScriptToSpawn(string key) =>
            Find(key) is { Quest: null } script
                ? script
                : throw Unknown("script", key, Scripts.Values.Select(each => each.Key));

        public Script QuestNamed(string name) =>
            Quests.Find(QuestInfo.IdOf(name))
                ?? throw Unknown("quest", name, Quests.Values.Select(each => each.Quest!.Name));

        private static ContentException Unknown(string what, string name, IEnumerable<string> names)
        {
            string message = $"no {what} is called {JsonWriter.Quote(name)}{Names.Suggest(name, names)}";
            return new ContentException(ContentErrorCode.UnknownKey, message);
        }
    }
}
