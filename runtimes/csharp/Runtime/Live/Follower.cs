// A `Follower` keeps the watcher's latest good build ready until the game applies it, or knows why it cannot.
#nullable enable
using System;
using System.Threading.Tasks;

namespace Gamebake.Live
{
    internal sealed class Follower
    {
        private const double RetrySeconds = 1;

        private readonly Content content;
        private readonly Action<string> onRefusal;
        private readonly BuildOrigin origin;
        private LiveFiles? latest;
        private Task<LiveFiles>? download;
        /// <summary>The watcher's version, the one being downloaded, and the last that needs no more work.</summary>
        private string? wanted, fetching, settled;
        private double pause;
        private int failures;
        private Swap? swap;

        public Follower(Content content, Action<string> onRefusal)
        {
            (this.content, this.onRefusal, origin) = (content, onRefusal, new BuildOrigin(content.Build));
            ReadLazyPacks(content.Build);
        }

        public bool IsWaiting => swap != null;

        /// <summary>Why the latest build is not taken.</summary>
        public string? Refusal { get; private set; }

        public void Want(string? version)
        {
            if (version == wanted) return;
            // An undone edit brings a version back, while a download that began under it may have got the edit.
            (wanted, fetching, settled, pause, failures) = (version, null, null, 0, 0);
        }

        /// <summary>Forgets what a watcher has said. A build that has arrived still waits.</summary>
        public void Disconnect()
        {
            if (download != null) BuildReader.Observe(download);
            (download, wanted, settled, Refusal) = (null, null, null, null);
        }

        public void Poll(Connection connection, double seconds)
        {
            pause -= seconds;
            if (content.Build.IsChanging) return;
            if (download is { IsCompleted: true } done)
            {
                download = null;
                Receive(done);
            }
            if (download != null || wanted == null || wanted == settled || pause > 0) return;
            fetching = wanted;
            download = new Download(connection, origin, content, latest).RunAsync();
        }

        /// <summary>Returns the waiting build, ready to be committed, or null if there is none to take now.</summary>
        public Swap? Take()
        {
            if (swap == null || content.Build.IsChanging) return null;
            Swap taken = swap;
            swap = null;
            try
            {
                if (taken.IsOutdated) taken = new Swap(content, taken.Files);
                taken.Prepare();
                return taken;
            }
            catch (Exception cause) when (cause is ContentException or ArgumentException)
            {
                Fail(cause);
                return null;
            }
        }

        /// <summary>Reads the packs that lazy content lacks, before the watcher's next build deletes them.</summary>
        private static void ReadLazyPacks(Build build)
        {
            if (!build.Reader.IsSynchronous || build.IsChanging) return;
            foreach (RootType type in build.Roots)
            {
                try
                {
                    build.Apply(build.PlanTypes(new[] { type.Name }), null);
                }
                catch (ContentException)
                {
                    // The pack is gone already, and the watcher's build will bring the one that replaced it.
                }
            }
        }

        private void Receive(Task<LiveFiles> done)
        {
            try
            {
                settled = fetching;
                latest = done.GetAwaiter().GetResult();
                bool isCurrent = latest.Manifest.IsSameBuild(content.Build.Manifest);
                swap = isCurrent ? null : new Swap(content, latest);
                if (isCurrent) latest.Trim();
                Refusal = null;
            }
            catch (Exception cause)
            {
                // A game's own transport may throw anything.
                if (fetching == wanted) Fail(cause);
            }
        }

        private void Fail(Exception cause)
        {
            bool isFinal = cause is ArgumentException or ContentException { Code: not ContentErrorCode.Unreadable };
            if (!isFinal) (settled, pause) = (null, RetrySeconds);
            // One failed download is usual, since a build's files go just before the watcher tells of the next.
            if (!isFinal && ++failures == 1) return;
            string message = "the new build is not taken: " + cause.Message;
            if (message != Refusal) onRefusal(Refusal = message);
        }
    }
}
