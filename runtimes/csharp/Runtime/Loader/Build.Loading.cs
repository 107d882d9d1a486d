// This part of `Build` changes what is loaded: packages, types that are read ahead, and the language. Each change is
// planned, then its packs are read, and only then is it made, so one that fails changes nothing.
#nullable enable
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Gamebake
{
    internal sealed partial class Build
    {
        private readonly List<string> packages = new();
        /// <summary>The types whose packs are read when a package is loaded, or null for all.</summary>
        private readonly HashSet<string>? typesReadAhead;
        /// <summary>The asynchronous changes, in the order asked for.</summary>
        private readonly List<QueuedChange> queue = new();

        /// <summary>Counts the changes after which an asset may be gone or may read differently.</summary>
        public int Revision { get; private set; }

        public IReadOnlyList<string> Packages => packages;

        /// <summary>Whether an asynchronous change has not ended yet.</summary>
        public bool IsChanging => queue.Count > 0 && !queue[queue.Count - 1].Done.IsCompleted;

        public bool IsLoaded(string package) => packages.Contains(package);

        /// <summary>Plans to load packages and those that they need. Null means every package.</summary>
        public Change PlanPackages(IEnumerable<string>? names)
        {
            var wanted = new List<string> { Manifest.MainPackage };
            foreach (string name in names ?? Manifest.Needs.Keys)
            {
                wanted.AddRange(NeedsOf(name));
                wanted.Add(name);
            }
            var change = new Change();
            var seen = new HashSet<string>(packages);
            foreach (string name in wanted)
            {
                if (!seen.Add(name)) continue;
                List<PackRun> own = PackRun.Of(Manifest.Packs, name), translations = Texts.RunsOf(name);
                AddUnread(change, own, null);
                AddUnread(change, translations, null);
                change.Steps.Add(() =>
                {
                    packages.Add(name);
                    foreach (PackRun run in own) assets[run.Type].Add(run);
                    foreach (PackRun run in translations) Texts.Add(run);
                });
            }
            return change;
        }

        /// <summary>
        /// Plans to read the packs of types, now and in packages that are loaded later. Null means every type.
        /// </summary>
        public Change PlanTypes(IEnumerable<string>? names)
        {
            var wanted = new HashSet<string>();
            foreach (string name in names ?? types.Keys) wanted.Add(TypeNamed(name).Root.Name);
            var change = new Change();
            foreach (PackSet set in AllSets()) AddUnread(change, set.Runs, wanted);
            change.Steps.Add(() => typesReadAhead?.UnionWith(wanted));
            return change;
        }

        public Change PlanLanguage(string tag)
        {
            var change = new Change();
            var texts = new Texts(this, Texts.Choose(Manifest, tag));
            if (texts.Language == Texts.Language) return change;
            foreach (string package in packages) texts.RunsOf(package).ForEach(texts.Add);
            foreach (PackSet set in texts.Sets) AddUnread(change, set.Runs, null);
            change.Steps.Add(() =>
            {
                // The game may have unloaded a package while the translations were being read.
                foreach (PackSet set in texts.Sets) set.Runs.RemoveAll(run => !IsLoaded(run.Package));
                Texts = texts;
                Revision++;
                foreach (PackSet set in assets.Values)
                {
                    set.Runs.ForEach(run => run.Packs.ForEach(pack => pack.Translated = null));
                }
            });
            return change;
        }

        public void Unload(string name)
        {
            NeedsOf(name);
            string? dependent = packages.Find(each => each != name && NeedsOf(each).Contains(name));
            string? obstacle = name == Manifest.MainPackage ? "every package needs it"
                : dependent != null ? JsonWriter.Quote(dependent) + " is loaded, and needs it"
                : queue.Exists(each => IsAwaitedBy(each, name)) ? "a load that needs it is not done yet" : null;
            if (obstacle != null)
            {
                string message = $"the package {JsonWriter.Quote(name)} cannot be unloaded: {obstacle}";
                throw new ContentException(ContentErrorCode.InUse, message);
            }
            if (packages.Remove(name)) Revision++;
            foreach (PackSet set in AllSets()) set.Remove(name);
        }

        /// <summary>Makes a change at once.</summary>
        public void Apply(Change change, Action<long, long>? onProgress)
        {
            if (change.Steps.Count > 0 && IsChanging)
            {
                throw new InvalidOperationException("an asynchronous load is not done yet");
            }
            try
            {
                Commit(change, Reader.ReadAll(change.Unread, onProgress));
            }
            catch (ContentException cause)
            {
                if (Reader.Replacement(Manifest) == null) throw;
                throw Stale(cause, change.Steps.Count == 0 ? cause.File : null);
            }
        }

        /// <summary>
        /// Makes a change after those that were asked for before it, so that no pack is fetched twice.
        /// </summary>
        public async Task ApplyAsync(Func<Change> plan, Action<long, long>? onProgress, string? package = null)
        {
            queue.RemoveAll(each => each.Done.IsCompleted);
            Task earlier = queue.Count > 0 ? queue[queue.Count - 1].Done : Task.CompletedTask;
            var done = new TaskCompletionSource<bool>();
            queue.Add(new QueuedChange(done.Task, package));
            try
            {
                await earlier;
                Change change = plan();
                Commit(change, await ReadUnlessStale(change, onProgress));
            }
            finally
            {
                done.SetResult(true);
            }
        }

        private bool IsAwaitedBy(QueuedChange change, string package) =>
            !change.Done.IsCompleted && change.Package != null
            && Manifest.Needs.TryGetValue(change.Package, out var needs)
            && (change.Package == package || needs.Contains(package));

        private async Task<byte[][]> ReadUnlessStale(Change change, Action<long, long>? onProgress)
        {
            try
            {
                return await Reader.ReadAllAsync(change.Unread, onProgress);
            }
            catch (ContentException cause)
            {
                if (await Reader.ReplacementAsync(Manifest) == null) throw;
                throw Stale(cause, null);
            }
        }

        private void Commit(Change change, byte[][] bytes)
        {
            // If one pack is damaged, those opened before it are either sound and listed already, or never get listed.
            for (int i = 0; i < bytes.Length; i++)
            {
                PackListing listing = change.Unread[i].Listing;
                change.Unread[i].Open(new FlatBuffer(bytes[i], listing.File, owner, FindType(listing.Type)?.Root));
            }
            foreach (Action step in change.Steps) step();
        }

        /// <summary>
        /// Only an asynchronous reader needs the untranslated messages ahead, since they belong to no type.
        /// </summary>
        private bool IsReadAhead(string type) =>
            typesReadAhead == null || typesReadAhead.Contains(type)
                || (type == Texts.UntranslatedType && !Reader.IsSynchronous);

        /// <summary>Adds the unread packs of the given types, or else of those that are read ahead.</summary>
        private void AddUnread(Change change, List<PackRun> runs, HashSet<string>? wanted)
        {
            foreach (PackRun run in runs)
            {
                bool isWanted = wanted == null
                    ? IsReadAhead(run.Type)
                    : wanted.Contains(run.Type) || run.Type == Texts.UntranslatedType;
                if (isWanted) change.Unread.AddRange(run.Packs.FindAll(pack => pack.Buffer == null));
            }
        }

        private List<PackSet> AllSets()
        {
            var sets = new List<PackSet>(assets.Values);
            sets.AddRange(Texts.Sets);
            return sets;
        }

        private List<string> NeedsOf(string name)
        {
            if (Manifest.Needs.TryGetValue(name, out var needs)) return needs;
            string message =
                $"the build has no package called {JsonWriter.Quote(name)}{Names.Suggest(name, Manifest.Needs.Keys)}";
            throw new ContentException(ContentErrorCode.UnknownPackage, message);
        }

        /// <summary>The packs to read, and what to do once they have been. The steps cannot fail.</summary>
        internal sealed class Change
        {
            public readonly List<Pack> Unread = new();
            public readonly List<Action> Steps = new();
        }

        private sealed class QueuedChange
        {
            public readonly Task Done;
            /// <summary>The package that it loads, if any.</summary>
            public readonly string? Package;

            public QueuedChange(Task done, string? package) => (Done, Package) = (done, package);
        }
    }
}
