// These types lead from a field to the asset or the file that it names. Both look in the content as it is now, so a
// view from before a reload leads to the new asset.
#nullable enable
using System;
using System.Threading.Tasks;

namespace Gamebake
{
    /// <summary>The types that a reference may name. Generated code follows references through it.</summary>
    public sealed class ReferenceTargets
    {
        private readonly string[] types;
        private readonly string[] except;

        /// <summary>
        /// The first of the types that has a key wins. The values in <paramref name="except"/> are no keys.
        /// </summary>
        public ReferenceTargets(string[] types, string[]? except = null)
        {
            this.types = types;
            this.except = except ?? Array.Empty<string>();
        }

        /// <summary>Whether the loaded content has the asset.</summary>
        public bool Exists(ContentValue reference) => Follow(reference, out _) >= 0;

        /// <summary>Returns the asset of a reference that has one type. Throws if there is none.</summary>
        public ContentValue Get(ContentValue reference) => reference.Content[types[0]][reference.AsKey()];

        /// <summary>Returns the asset if it is of the type at an index, and else an absent value.</summary>
        public ContentValue Find(ContentValue reference, int index) =>
            Follow(reference, out ContentValue asset) == index ? asset : default;

        /// <summary>Returns the index of the asset's type, or -1.</summary>
        private int Follow(ContentValue reference, out ContentValue asset)
        {
            string key = reference.AsKey();
            asset = default;
            if (Array.IndexOf(except, key) >= 0) return -1;
            for (int i = 0; i < types.Length; i++)
            {
                asset = reference.Content[types[i]].Find(key);
                if (!asset.IsAbsent) return i;
            }
            return -1;
        }
    }

    /// <summary>The file that an <c>x-file</c> field names.</summary>
    public readonly struct FileRef
    {
        private readonly ContentValue value;

        /// <summary>Generated code calls this.</summary>
        public FileRef(ContentValue value) => this.value = value;

        /// <summary>The path as the field has it.</summary>
        public string Name => value.AsKey();

        /// <summary>
        /// Where the file is stored, from the build's folder. That changes whenever its content does.
        /// </summary>
        public string StoredPath => value.Content.FilePath(Path);

        /// <summary>What a processor gave for the file. It is absent if none gave anything.</summary>
        public JsonValue Data => value.Content.FileData(Path);

        /// <summary>
        /// The path from bake.json, since the folders of two fields may each have a file of one name.
        /// </summary>
        private string Path => value.Content.Build.Files.PathOf(Name, value.Type!.Annotations["x-file"]);

        /// <summary>Reads the file.</summary>
        public byte[] Read() => value.Content.ReadFile(Path);

        /// <inheritdoc cref="Read"/>
        public Task<byte[]> ReadAsync() => value.Content.ReadFileAsync(Path);

        /// <summary>The path as the field has it.</summary>
        public override string ToString() => Name;
    }
}
