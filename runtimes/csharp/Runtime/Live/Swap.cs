// A `Swap` holds a new build that is open beside the game's, until one step makes it the game's current build.
#nullable enable
using System.Collections.Generic;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake.Live
{
    internal sealed class Swap
    {
        private readonly Content content;
        private readonly Build next;
        private readonly Texts language;
        private readonly string[] packages;
        private readonly List<(World World, Library Scripts)> reloads = new();

        /// <summary>Throws if the build does not fit the game's generated code.</summary>
        public Swap(Content content, LiveFiles files)
        {
            (this.content, Files) = (content, files);
            (language, packages) = (content.Build.Texts, content.Build.Packages.ToArray());
            next = files.Open(content);
            // With the same buffer, an asset of an unchanged pack stays equal to what the game has looked up.
            ILookup<string, Pack> old = content.Build.Packs.ToLookup(pack => pack.Listing.File);
            foreach (Pack pack in content.Build.Manifest.Model.File == next.Manifest.Model.File
                ? next.Packs
                : Enumerable.Empty<Pack>())
            {
                if (old[pack.Listing.File].FirstOrDefault()?.Buffer is FlatBuffer same) pack.Open(same);
            }
            Change = new ContentChange(content.Build, next);
        }

        public LiveFiles Files { get; }

        public ContentChange Change { get; }

        /// <summary>Whether the game has changed its packages or its language since the build was opened.</summary>
        public bool IsOutdated => content.Build.Texts != language || !content.Build.Packages.SequenceEqual(packages);

        /// <summary>
        /// Reads the new scripts. Throws if a world could not run them, and nothing has changed then.
        /// </summary>
        public void Prepare()
        {
            foreach (World world in content.Worlds)
            {
                Library scripts = Library.Of(content, world.Machine.Library, next);
                world.Machine.Natives.Check(scripts);
                reloads.Add((world, scripts));
            }
        }

        /// <summary>Makes the new build current, reloads the worlds, and returns their warnings.</summary>
        public List<string> Commit()
        {
            content.Swap(next);
            Files.Trim();
            return reloads.SelectMany(each => each.World.Reload(each.Scripts, followsInitialValues: true)).ToList();
        }
    }
}
