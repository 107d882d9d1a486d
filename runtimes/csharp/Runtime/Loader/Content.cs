// `Content` is the object that a game reads its assets from. Each call goes to whichever build is current.
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Gamebake
{
    /// <summary>
    /// Baked assets. Whatever goes wrong with them is a <see cref="ContentException"/>. Use it from one thread at a
    /// time.
    /// </summary>
    public sealed partial class Content
    {
        private readonly Dictionary<string, AssetCollection> collections = new();

        private Content(LoadOptions? options) => Options = options?.Expecting(options.Expected) ?? new LoadOptions();

        /// <summary>The names of the asset types, without that of scripts.</summary>
        public IReadOnlyList<string> Types =>
            Build.Roots.Where(type => !type.IsBytecode).Select(type => type.Name).ToList();

        /// <summary>The tag of the current language. A build that has no languages counts as English.</summary>
        public string Language => Build.Texts.Tag;

        /// <summary>The build's languages, with the source language first.</summary>
        public IReadOnlyList<string> Languages => Build.Manifest.Languages.ConvertAll(language => language.Tag);

        internal Build Build { get; private set; } = null!;

        /// <summary>The options that the game gave. They stay the same when the build is replaced.</summary>
        internal readonly LoadOptions Options;

        /// <summary>The assets of a type.</summary>
        public AssetCollection this[string type]
        {
            get
            {
                if (collections.TryGetValue(type, out AssetCollection? assets)) return assets;
                return collections[type] = new AssetCollection(this, Build.TypeNamed(type).Root.Name);
            }
        }

        /// <summary>Opens the build in a folder.</summary>
        public static Content Load(string folder, LoadOptions? options = null)
        {
            string root = Path.GetFullPath(folder);
            return Load(file => File.ReadAllBytes(Path.Combine(root, file)), options);
        }

        /// <summary>
        /// Opens a build through a function that gives the bytes of a file, which is named from the build's folder with
        /// <c>/</c>. The content keeps the arrays, so nothing may change them afterwards.
        /// </summary>
        public static Content Load(Func<string, byte[]> read, LoadOptions? options = null)
        {
            var content = new Content(options);
            content.Build = Build.Open(content, new BuildReader(read, content.Options.Verify), content.Options);
            return content;
        }

        /// <summary>
        /// Opens a build through an asynchronous function, of which several calls may be under way at once.
        /// </summary>
        public static async Task<Content> LoadAsync(Func<string, Task<byte[]>> read, LoadOptions? options = null)
        {
            var content = new Content(options);
            content.Build =
                await Build.OpenAsync(content, new BuildReader(read, content.Options.Verify), content.Options);
            return content;
        }

        /// <summary>
        /// Reads the packs of types ahead, by default of all, in loaded packages and in those loaded later.
        /// </summary>
        public void LoadTypes(IEnumerable<string>? types = null, Action<long, long>? onProgress = null) =>
            Build.Apply(Build.PlanTypes(types), onProgress);

        /// <inheritdoc cref="LoadTypes"/>
        public Task LoadTypesAsync(IEnumerable<string>? types = null, Action<long, long>? onProgress = null) =>
            ChangeAsync(build => build.PlanTypes(types), onProgress);

        /// <summary>Loads a package and those that it needs.</summary>
        public void LoadPackage(string name, Action<long, long>? onProgress = null) =>
            Build.Apply(Build.PlanPackages(new[] { name }), onProgress);

        /// <inheritdoc cref="LoadPackage"/>
        public Task LoadPackageAsync(string name, Action<long, long>? onProgress = null) =>
            ChangeAsync(build => build.PlanPackages(new[] { name }), onProgress, name);

        /// <summary>Frees a package's assets. Throws if a package that is loaded, or being loaded, needs it.</summary>
        public void UnloadPackage(string name) => Build.Unload(name);

        /// <summary>Changes the language of the assets that are looked up from now on.</summary>
        public void SetLanguage(string language, Action<long, long>? onProgress = null) =>
            Build.Apply(Build.PlanLanguage(language), onProgress);

        /// <inheritdoc cref="SetLanguage"/>
        public Task SetLanguageAsync(string language, Action<long, long>? onProgress = null) =>
            ChangeAsync(build => build.PlanLanguage(language), onProgress);

        /// <summary>
        /// Fills an ICU message by the current language's rules, as in <c>Format(text, ("n", 3))</c>.
        /// </summary>
        public string Format(string message, params (string Name, JsonValue Value)[] values)
        {
            JsonValue byName = JsonValue.NewObject();
            foreach (var (name, value) in values) byName.Set(name, value);
            return Build.Texts.Format(message, byName);
        }

        /// <summary>
        /// Reads a file that an <c>x-file</c> field names, by the field's value or by its path from bake.json.
        /// </summary>
        public byte[] ReadFile(string path) => Build.Reader.Read(Build.Files.Stored(path));

        /// <inheritdoc cref="ReadFile"/>
        public async Task<byte[]> ReadFileAsync(string path) => await Build.Reader.ReadAsync(Build.Files.Stored(path));

        /// <summary>
        /// Returns where a linked file is stored, from the build's folder. That changes whenever its content does.
        /// </summary>
        public string FilePath(string path) => Build.Files.Stored(path).File;

        /// <summary>
        /// Returns a copy of what a processor gave for a linked file. It is absent if none gave anything.
        /// </summary>
        public JsonValue FileData(string path) => Build.Files.Data(path).Clone();

        /// <summary>Shows another build, which must have been opened for this content.</summary>
        internal void Swap(Build build) => Build = build;

        private Task ChangeAsync(Func<Build, Build.Change> plan, Action<long, long>? onProgress, string? package = null)
        {
            Build build = Build;
            return build.ApplyAsync(() => plan(build), onProgress, package);
        }
    }
}
