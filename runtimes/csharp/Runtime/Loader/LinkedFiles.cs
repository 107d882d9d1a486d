// `LinkedFiles` finds the files that assets name in `x-file` fields, by that value or by their path from bake.json.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake
{
    internal sealed class LinkedFiles
    {
        private readonly List<FileListing> listings;
        private readonly Dictionary<string, List<FileListing>> byPath = new();

        public LinkedFiles(List<FileListing> listings)
        {
            this.listings = listings;
            foreach (FileListing listing in listings)
            {
                if (!byPath.TryGetValue(listing.Name, out var named))
                {
                    byPath[listing.Name] = named = new List<FileListing>();
                }
                named.Add(listing);
            }
            // One value can name files in several folders. A path wins over a value that happens to be the same text.
            foreach (FileListing listing in listings) byPath[listing.Path] = new List<FileListing> { listing };
        }

        /// <summary>
        /// Returns the path of a file in a field's folder, or only its name if that folder has no such file.
        /// </summary>
        public string PathOf(string name, JsonValue folder)
        {
            string[] steps = (folder.Kind == ValueKind.String ? folder.AsString() : "").Split('/');
            string path = string.Concat(Array.ConvertAll(steps, step => step is "" or "." ? "" : step + "/")) + name;
            return byPath.ContainsKey(path) ? path : name;
        }

        public StoredFile Stored(string path) => Find(path, listing => listing.File);

        /// <summary>Two sprites of one name may share an atlas, and then only their data tells them apart.</summary>
        public JsonValue Data(string path) =>
            Find(path, listing => listing.Data.IsAbsent ? "" : listing.Data.ToString()).Data;

        /// <summary>
        /// Throws if the path could mean several listings that differ in the part that the caller wants.
        /// </summary>
        private FileListing Find(string path, Func<FileListing, string> partOf)
        {
            if (!byPath.TryGetValue(path, out var found) && !byPath.TryGetValue(Nfc.Normalize(path), out found))
            {
                string hint = Names.Suggest(path, listings.ConvertAll(listing => listing.Name));
                const string Otherwise = "or it was missing when the build was made";
                throw Unknown($"no asset names the file {JsonWriter.Quote(path)}, {Otherwise}{hint}");
            }
            for (int i = 1; i < found.Count; i++)
            {
                if (partOf(found[i]) == partOf(found[0])) continue;
                string either = JsonWriter.Quote(found[0].Path) + " or " + JsonWriter.Quote(found[i].Path);
                throw Unknown($"{JsonWriter.Quote(path)} could be {either}; ask for one of those");
            }
            return found[0];
        }

        private static ContentException Unknown(string message) =>
            new ContentException(ContentErrorCode.UnknownFile, message);
    }
}
