// `LiveFiles` is a build that has been downloaded. It gives its files from memory, and otherwise through the reader
// that the game started with. A file is named by its content, so that reader's copy is as good as the watcher's.
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Gamebake.Live
{
    /// <summary>The reader and the list of files of the game's first build, without its packs.</summary>
    internal sealed class BuildOrigin
    {
        private readonly Dictionary<string, StoredFile> files = new();

        public BuildOrigin(Build first)
        {
            Reader = first.Reader;
            foreach (StoredFile stored in first.Manifest.StoredFiles) files[stored.File] = stored;
        }

        public BuildReader Reader { get; }

        public StoredFile this[string file] => files[file];

        public bool Has(string file) => files.ContainsKey(file);
    }

    internal sealed class LiveFiles
    {
        private readonly BuildOrigin origin;
        private Dictionary<string, byte[]> files;
        /// <summary>While a build opens, these are all the files that it may read, so that it never waits.</summary>
        private Dictionary<string, byte[]>? atHand;

        public LiveFiles(BuildOrigin origin, Manifest manifest, Dictionary<string, byte[]> files) =>
            (this.origin, Manifest, this.files) = (origin, manifest, files);

        public Manifest Manifest { get; }

        /// <summary>Returns the files that a build has read, together with those of a download.</summary>
        public static Dictionary<string, byte[]> InMemory(Build build, LiveFiles? download)
        {
            var all = download == null ? new Dictionary<string, byte[]>() : new(download.files);
            all[build.Manifest.Model.File] = build.ModelBytes;
            foreach (Pack pack in build.Packs)
            {
                if (pack.Buffer != null) all[pack.Listing.File] = pack.Buffer.Bytes;
            }
            return all;
        }

        /// <summary>Opens the build beside the content's, with the same packages and language.</summary>
        public Build Open(Content content)
        {
            var selection = new Selection(content);
            LoadOptions options = content.Options.Expecting(content.Options.Expected);
            options.Packages = selection.PackagesIn(Manifest);
            options.Language = selection.LanguageIn(Manifest)?.Tag;
            (options.Lazy, options.OnProgress) = (false, null);
            var reader = origin.Reader.IsSynchronous ? new BuildReader(Read, false) : new BuildReader(ReadAsync, false);
            reader.IsNested = true;
            atHand = InMemory(content.Build, this);
            try
            {
                return reader.IsSynchronous
                    ? Build.Open(content, reader, options)
                    : Build.OpenAsync(content, reader, options).GetAwaiter().GetResult();
            }
            finally
            {
                atHand = null;
            }
        }

        /// <summary>Forgets the files that can be read again, so that unloading a package frees them.</summary>
        public void Trim() => files = new(files.Where(each => !origin.Has(each.Key)));

        private byte[] Read(string file) => Find(file) ?? origin.Reader.Read(origin[file]);

        private Task<byte[]> ReadAsync(string file) =>
            Find(file) is byte[] bytes ? Task.FromResult(bytes) : origin.Reader.ReadAsync(origin[file]);

        private byte[]? Find(string file)
        {
            if (file == Manifest.FileName) return Manifest.Bytes;
            if ((atHand ?? files).TryGetValue(file, out byte[]? bytes)) return bytes;
            return atHand == null ? null : throw new IOException("it has not been downloaded");
        }
    }
}
