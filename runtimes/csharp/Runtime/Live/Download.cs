// A `Download` fetches what a game lacks of the watcher's build. That includes the changed files of languages and
// packages that are not loaded, since a game asks for those synchronously. Its awaits may go on in another thread, so
// it takes what it needs from the game's build when it is made.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Gamebake.Live
{
    internal sealed class Download
    {
        private const long MaxManifestSize = 1 << 28;

        private readonly Connection connection;
        private readonly BuildOrigin origin;
        private readonly Manifest before;
        private readonly Selection selection;
        private readonly Dictionary<string, byte[]> known;
        /// <summary>The packs of the packages and languages that neither build has loaded.</summary>
        private readonly HashSet<string> unused;

        public Download(Connection connection, BuildOrigin origin, Content content, LiveFiles? earlier)
        {
            Build current = content.Build;
            selection = new Selection(content);
            (this.connection, this.origin, before) = (connection, origin, current.Manifest);
            known = LiveFiles.InMemory(current, earlier);
            unused = before.StoredFiles.Select(stored => stored.File).ToHashSet();
            unused.ExceptWith(current.Packs.Select(pack => pack.Listing.File));
        }

        public async Task<LiveFiles> RunAsync()
        {
            byte[] listed = await FetchAsync(Manifest.FileName, new[] { before.Bytes }, MaxManifestSize);
            Manifest manifest = Manifest.Parse(listed);
            unused.ExceptWith(selection.PacksIn(manifest).Select(pack => pack.File));
            var files = new Dictionary<string, byte[]>();
            foreach (StoredFile stored in manifest.StoredFiles)
            {
                string file = stored.File;
                if (known.TryGetValue(file, out byte[]? bytes)) files[file] = bytes;
                else if (!files.ContainsKey(file) && (!origin.Has(file) || IsNeededToOpen(stored, manifest)))
                {
                    bytes = await FetchAsync(file, SimilarTo(stored, manifest), stored.Size);
                    bool isSound =
                        BuildReader.Sha256Of(bytes).Equals(stored.Sha256, StringComparison.OrdinalIgnoreCase);
                    files[file] = isSound ? bytes : throw new FormatException($"{file} was damaged on the way");
                }
            }
            return new LiveFiles(origin, manifest, files);
        }

        private static List<PackListing> GroupOf(PackListing pack, List<PackListing> packs) =>
            packs.FindAll(other => other.Type == pack.Type && other.Package == pack.Package);

        /// <summary>The new build is opened whole, even if the game's is lazy.</summary>
        private bool IsNeededToOpen(StoredFile stored, Manifest manifest) =>
            stored == manifest.Model || (stored is PackListing && !unused.Contains(stored.File));

        private async Task<byte[]> FetchAsync(string file, IEnumerable<byte[]> similar, long limit)
        {
            var delta = new Delta(similar);
            return delta.Apply(await connection.DownloadAsync(file, delta.Request), limit);
        }

        private IEnumerable<byte[]> SimilarTo(StoredFile stored, Manifest manifest)
        {
            IEnumerable<StoredFile> similar = stored is PackListing pack ? Overlapping(pack, manifest)
                : stored == manifest.Model ? new[] { before.Model } : Enumerable.Empty<StoredFile>();
            return similar.Where(old => known.ContainsKey(old.File)).Select(old => known[old.File]);
        }

        /// <summary>Returns the game's packs whose ranges of keys overlap that of a new one.</summary>
        private IEnumerable<StoredFile> Overlapping(PackListing pack, Manifest manifest)
        {
            LanguageListing? language = manifest.Languages.Find(each => each.Packs.Contains(pack));
            List<PackListing>? oldPacks =
                language == null ? before.Packs : before.Languages.Find(each => each.Tag == language.Tag)?.Packs;
            if (oldPacks == null) return Enumerable.Empty<StoredFile>();
            List<PackListing> old = GroupOf(pack, oldPacks), now = GroupOf(pack, language?.Packs ?? manifest.Packs);
            string? end = now.ElementAtOrDefault(now.IndexOf(pack) + 1)?.First;
            return old.Where((each, i) => (end == null || Names.CompareUtf8(each.First, end) < 0)
                && (i + 1 == old.Count || Names.CompareUtf8(old[i + 1].First, pack.First) > 0));
        }
    }
}
