// A game makes its worlds and its live link separately, and gives each only the content. So the content lists the
// worlds that run on it, and a world follows when the content's build is swapped.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake
{
    public sealed partial class World
    {
        private List<World>? listedIn;

        internal Content Content => Machine.Library.Assets.Content;

        /// <summary>
        /// A new world usually replaces the last, and a swap must not run scripts in an abandoned one.
        /// </summary>
        private void ReplaceListedWorlds() => Content.ListedWorlds = listedIn = new List<World> { this };

        /// <summary>Lists a world again that is still in use, and reloads it if it has missed a swap.</summary>
        private void FollowContent()
        {
            if (Machine.IsBusy) return;
            if (Machine.Library.Assets.Build != Content.Build)
            {
                Reload(Library.Of(Content, Machine.Library), followsInitialValues: true);
            }
            if (listedIn != Content.ListedWorlds) (listedIn = Content.ListedWorlds).Add(this);
        }
    }

    public sealed partial class Content
    {
        internal List<World> ListedWorlds { get; set; } = new List<World>();

        /// <summary>The listed worlds, without those that have been reloaded with other content since.</summary>
        internal IEnumerable<World> Worlds => ListedWorlds.Where(world => world.Content == this).Distinct();

        internal bool AreScriptsRunning => ListedWorlds.Exists(world => world.Machine.IsBusy);

        /// <summary>The live link's listener. It is set exactly while the content has a link.</summary>
        internal Action<ScriptError>? OnScriptError { get; set; }
    }
}
