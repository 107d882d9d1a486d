// A `Selection` is the packages and the language that a game has at one moment, and says what a new build opens with.
// A download and the opening that follows it both ask it, so that they agree on the packs.
#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Live
{
    internal sealed class Selection
    {
        private readonly Manifest before;
        private readonly HashSet<string> loaded;
        private readonly string? language;
        /// <summary>A game that loaded every package also gets those that are new.</summary>
        private readonly bool takesNew;

        public Selection(Content content)
        {
            Build current = content.Build;
            (before, loaded, language) = (current.Manifest, current.Packages.ToHashSet(), current.Texts.Language?.Tag);
            takesNew = content.Options.Packages == null;
        }

        public List<string> PackagesIn(Manifest manifest) => manifest.Needs.Keys
            .Where(name => loaded.Contains(name) || (takesNew && !before.Needs.ContainsKey(name)))
            .ToList();

        /// <summary>Returns null for the source language, which a game gets if its own has left the build.</summary>
        public LanguageListing? LanguageIn(Manifest manifest) =>
            language == null ? null : manifest.Languages.Find(each => each.Tag == language);

        /// <summary>Returns the packs that opening reads, with those of any package that has become needed.</summary>
        public IEnumerable<PackListing> PacksIn(Manifest manifest)
        {
            HashSet<string> packages = PackagesIn(manifest).SelectMany(name => manifest.Needs[name].Append(name))
                .ToHashSet();
            return manifest.Packs.Concat(LanguageIn(manifest)?.Packs ?? Enumerable.Empty<PackListing>())
                .Where(pack => packages.Contains(pack.Package));
        }
    }
}
