// A `Build` is one build in memory: its manifest, its type model, and the packs of its loaded packages. It stands for
// the same build all its life. To reload, open another one and give it to `Content.Swap`.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Gamebake
{
    internal sealed partial class Build
    {
        /// <summary>Opening starts again this many times if a publish replaces the build meanwhile.</summary>
        private const int MaxAttempts = 20;

        private readonly Content owner;
        private readonly Dictionary<string, LoadedType> types = new();
        private readonly Dictionary<string, PackSet> assets = new();
        private LinkedFiles? files;

        private Build(Content owner, BuildReader reader, LoadOptions options, Manifest manifest, byte[] modelBytes)
        {
            this.owner = owner;
            Reader = reader;
            Manifest = manifest;
            ModelBytes = modelBytes;
            typesReadAhead = options.Lazy ?? reader.IsSynchronous ? new HashSet<string>() : null;
            Texts = new Texts(this, options.Language == null ? null : Texts.Choose(manifest, options.Language));
            JsonValue model = Manifest.ParseJsonFile(manifest.Model.File, modelBytes);
            JsonValue? expected = options.Expected == null ? null : JsonReader.Parse(options.Expected);
            RootType[] baked = ReadModel(manifest.Model.File, model).Types;
            Roots = expected == null || SameTypes.Match(model, expected)
                ? baked
                : Adapter.Adapt(baked, new TypeModel(expected), options.AllowUnknownMembers);
            for (int i = 0; i < baked.Length; i++)
            {
                PackSet packs = assets[baked[i].Name] = new PackSet(this);
                var asBaked = new LoadedType(this, baked[i], packs, null);
                types[baked[i].Name] = Roots[i] == baked[i] ? asBaked : new LoadedType(this, Roots[i], packs, asBaked);
            }
            foreach (PackListing pack in manifest.Packs)
            {
                if (types.ContainsKey(pack.Type)) continue;
                throw ContentException.Damaged(Manifest.FileName, $"the type of {pack.File} is not in the build");
            }
        }

        public readonly Manifest Manifest;

        public readonly byte[] ModelBytes;

        public readonly BuildReader Reader;

        public IEnumerable<PackSet> AssetSets => assets.Values;

        /// <summary>The packs of the loaded packages and the current language, whether or not they are read.</summary>
        public IEnumerable<Pack> Packs => AllSets().SelectMany(set => set.Runs).SelectMany(run => run.Packs);

        /// <summary>The asset types, with the names and indexes that the game knows.</summary>
        public readonly RootType[] Roots;

        /// <summary>The current language. It is another object after each change of language.</summary>
        public Texts Texts { get; private set; }

        public LinkedFiles Files => files ??= new LinkedFiles(Manifest.Files);

        public static Build Open(Content owner, BuildReader reader, LoadOptions options)
        {
            Manifest manifest = reader.ReadManifest();
            for (int attempt = 1; ; attempt++)
            {
                try
                {
                    var build = new Build(owner, reader, options, manifest, reader.Read(manifest.Model));
                    build.Apply(build.PlanPackages(options.Packages), options.OnProgress);
                    return build;
                }
                catch (ContentException)
                {
                    if (attempt == MaxAttempts || reader.Replacement(manifest) is not Manifest latest) throw;
                    manifest = latest;
                }
            }
        }

        public static async Task<Build> OpenAsync(Content owner, BuildReader reader, LoadOptions options)
        {
            Manifest manifest = await reader.ReadManifestAsync();
            for (int attempt = 1; ; attempt++)
            {
                try
                {
                    var build = new Build(owner, reader, options, manifest, await reader.ReadAsync(manifest.Model));
                    await build.ApplyAsync(() => build.PlanPackages(options.Packages), options.OnProgress);
                    return build;
                }
                catch (ContentException)
                {
                    if (attempt == MaxAttempts || await reader.ReplacementAsync(manifest) is not Manifest latest) throw;
                    manifest = latest;
                }
            }
        }

        public LoadedType? FindType(string name) => types.TryGetValue(name, out LoadedType? type) ? type : null;

        /// <summary>Returns a type. Throws, and names the nearest ones, if there is none.</summary>
        public LoadedType TypeNamed(string name) => FindType(name) ?? throw UnknownType(name, types.Keys);

        public static ContentException UnknownType(string name, IEnumerable<string> known) => new ContentException(
            ContentErrorCode.UnknownType,
            $"the build has no type called {JsonWriter.Quote(name)}{Names.Suggest(name, known)}");

        /// <summary>Returns a pack's bytes, and reads them first if it has to.</summary>
        public FlatBuffer BufferOf(Pack pack) => pack.Buffer ?? ReadNow(pack);

        /// <summary>Throws if the game must load a type before it uses it.</summary>
        public void CheckUsable(string type)
        {
            if (!Reader.IsSynchronous && !IsReadAhead(type)) throw NotLoaded(type);
        }

        private static ContentException NotLoaded(string type)
        {
            string call = $"await content.LoadTypesAsync(new[] {{ {JsonWriter.Quote(type)} }})";
            return new ContentException(
                ContentErrorCode.NotLoaded, $"the type {type} is not loaded yet; call `{call}` first");
        }

        private static TypeModel ReadModel(string file, JsonValue json)
        {
            try
            {
                return new TypeModel(json);
            }
            catch (FormatException cause)
            {
                throw ContentException.Damaged(file, "the type model is damaged", cause);
            }
        }

        /// <summary>
        /// A pack is named by its content, so only one that cannot be read may mean that the build is gone.
        /// </summary>
        private static ContentException Stale(ContentException cause, string? file) => new ContentException(
            ContentErrorCode.Stale,
            "the build has been replaced since it was opened; load it again",
            file,
            cause);

        private FlatBuffer ReadNow(Pack pack)
        {
            var change = new Change();
            change.Unread.Add(pack);
            CheckUsable(pack.Listing.Type);
            Apply(change, null);
            return pack.Buffer!;
        }
    }
}
