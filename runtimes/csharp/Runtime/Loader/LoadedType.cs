// A `LoadedType` gives the assets of one type in one build, in the current language.
#nullable enable
using System.Linq;

namespace Gamebake
{
    internal sealed class LoadedType
    {
        private readonly Build build;
        private readonly PackSet packs;

        public LoadedType(Build build, RootType root, PackSet packs, LoadedType? asBaked)
        {
            this.build = build;
            this.packs = packs;
            Root = root;
            AsBaked = asBaked ?? this;
        }

        public readonly RootType Root;

        /// <summary>
        /// The same assets under the build's own names, which scripts use even if the game has older ones.
        /// </summary>
        public readonly LoadedType AsBaked;

        /// <summary>The packs. Throws if the game must load the type before it uses it.</summary>
        public PackSet Packs
        {
            get
            {
                build.CheckUsable(Root.Name);
                return packs;
            }
        }

        /// <summary>Returns an asset. Throws, and names the nearest keys, if there is none.</summary>
        public ContentEntry Get(string key) => TryFind(key, out ContentEntry entry) ? entry : throw UnknownKey(key);

        /// <summary>Returns an asset, which is absent if there is none.</summary>
        public ContentValue Find(string key) => TryFind(key, out ContentEntry entry) ? entry.Value : default;

        public bool TryFind(string key, out ContentEntry entry)
        {
            // Nearly every key is normal already, so it is tried as it is first.
            Pack? pack = Packs.Find(build.Manifest.Redirect(Root.Name, key) ?? key, out int index);
            if (pack == null && Nfc.Normalize(key) != key) pack = packs.Find(CurrentKey(key), out index);
            entry = pack == null ? default : EntryAt(pack, index);
            return pack != null;
        }

        /// <summary>Returns the key under which an asset is stored: in NFC, and after any redirect.</summary>
        public string CurrentKey(string key)
        {
            string normal = Nfc.Normalize(key);
            return build.Manifest.Redirect(Root.Name, normal) ?? normal;
        }

        public ContentEntry EntryAt(Pack pack, int index)
        {
            FlatBuffer buffer = build.BufferOf(pack);
            int table = buffer.TableIn(pack.Entries, index);
            if (build.Texts.HasTranslations && !Root.IsBytecode)
            {
                buffer = build.Texts.Translate(AsBaked.Root, pack, index);
            }
            return new ContentEntry(buffer, table, Root.Entry);
        }

        private ContentException UnknownKey(string key)
        {
            var absent = build.Manifest.Packs
                .Where(pack => pack.Type == Root.Name && !build.IsLoaded(pack.Package))
                .Select(pack => JsonWriter.Quote(pack.Package))
                .Distinct()
                .ToList();
            string unloaded = absent.Count > 0 ? $" (not loaded: the package {string.Join(", and ", absent)})" : "";
            string message = $"no {Root.Name} is called {JsonWriter.Quote(key)}{unloaded}";
            return new ContentException(ContentErrorCode.UnknownKey, message + Names.Suggest(key, packs.KeysForHint()));
        }
    }
}
