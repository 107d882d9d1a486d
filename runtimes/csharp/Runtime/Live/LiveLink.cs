// This part of `LiveLink` is what a game sees. The other part talks to the watcher.
#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Gamebake.Live;

namespace Gamebake
{
    /// <summary>
    /// Lets a game follow <c>bake watch</c>. It never blocks, and keeps trying to connect until it is disposed. It
    /// touches the game only inside <see cref="Poll"/> and <see cref="Apply"/>, so call one of them in every frame, on
    /// the thread that uses the content.
    /// </summary>
    public sealed partial class LiveLink : IDisposable
    {
        private readonly Content content;
        private readonly Follower follower;
        private readonly GameObjects objects;
        private readonly Stopwatch clock = Stopwatch.StartNew();
        private double polledAt;
        private bool isDisposed, isPolling;
        private (bool, bool, object, object, string?, string?) reportedStatus;

        private LiveLink(Content content, Func<Uri> findAddress, LinkOptions? options)
        {
            if (content.OnScriptError != null)
            {
                throw new InvalidOperationException("this content has a live link already; dispose of that one first");
            }
            options ??= new LinkOptions();
            (this.content, this.findAddress, name) = (content, findAddress, options.Name);
            createTransport = options.CreateTransport ?? (() => new WebTransport());
            follower = new Follower(content, message => Notify("error", message));
            objects = new GameObjects(content);
            content.OnScriptError = Report;
            reportedStatus = Status;
        }

        /// <summary>Raised at the end of a poll, if any of the link's properties has changed.</summary>
        public event Action? StatusChanged;

        /// <summary>Whether a watcher has answered, and is still there.</summary>
        public bool IsConnected { get; private set; }

        /// <summary>
        /// Why the last attempt to connect failed, or the connection ended. It is null while connected.
        /// </summary>
        public string? ConnectionError { get; private set; }

        /// <summary>Whether a build has arrived that <see cref="Apply"/> would swap in.</summary>
        public bool IsWaiting => !isDisposed && follower.IsWaiting;

        /// <summary>Those of the latest build. While any is an error, the game keeps the last good build.</summary>
        public IReadOnlyList<BuildDiagnostic> Diagnostics { get; private set; } = Array.Empty<BuildDiagnostic>();

        /// <summary>
        /// A message for each type that differs from the generated code, and one if a build is refused.
        /// </summary>
        public IReadOnlyList<string> Warnings =>
            follower.Refusal == null ? mismatches : mismatches.Append(follower.Refusal).ToArray();

        private (bool, bool, object, object, string?, string?) Status =>
            (IsConnected, IsWaiting, Diagnostics, mismatches, follower.Refusal, ConnectionError);

        /// <summary>Links content to the watcher at a <c>ws://</c> address, as <c>bake watch</c> prints it.</summary>
        public static LiveLink ToAddress(Content content, string address, LinkOptions? options = null)
        {
            Uri parsed = WatcherAddress.Parse(address);
            return new LiveLink(content, () => parsed, options);
        }

        /// <summary>Links content to the watcher of the project in or above a folder, whenever one runs.</summary>
        public static LiveLink ToProject(
            Content content, string folder, string? target = null, LinkOptions? options = null)
        {
            string fullPath = Path.GetFullPath(folder);
            return new LiveLink(content, () => WatcherAddress.Find(fullPath, target), options);
        }

        /// <summary>Keeps the link going and answers tools, but leaves a new build waiting.</summary>
        /// <exception cref="InvalidOperationException">Scripts are running.</exception>
        public void Poll()
        {
            if (isDisposed) return;
            if (isPolling || content.AreScriptsRunning)
            {
                throw new InvalidOperationException("a live link cannot be used while scripts or a tool's calls run");
            }
            // The time that a game stands still, as at a breakpoint, is not held against the watcher.
            double now = clock.Elapsed.TotalSeconds, seconds = Math.Min(now - polledAt, LongestRetrySeconds);
            (polledAt, isPolling) = (now, true);
            Exchange(seconds);
            isPolling = false;
            if (Status.Equals(reportedStatus)) return;
            reportedStatus = Status;
            StatusChanged?.Invoke();
        }

        /// <summary>Polls, then swaps in a waiting build and reloads the worlds that run on the content.</summary>
        /// <returns>What changed, or null if no build was taken.</returns>
        /// <exception cref="InvalidOperationException">Scripts are running.</exception>
        public ContentChange? Apply()
        {
            Poll();
            if (isDisposed || follower.Take() is not Swap swap) return null;
            foreach (string warning in swap.Commit()) Notify("warning", warning);
            return swap.Change;
        }

        /// <summary>Shows one of the game's own objects to tools, until the result is disposed.</summary>
        /// <param name="type">A type of bake.json, against which every edit is checked.</param>
        /// <param name="key">The name by which tools list the object.</param>
        /// <param name="read">Gives the object as plain data, as for a save.</param>
        /// <param name="write">Gets the whole value after an edit. Without it, the object is read-only.</param>
        /// <param name="call">Gets the name and the arguments of an <c>x-method</c>, and gives its result.</param>
        public IDisposable Expose(
            string type,
            string key,
            Func<JsonValue> read,
            Action<JsonValue>? write = null,
            Func<string, JsonValue, JsonValue>? call = null) =>
            objects.Expose(
                type, key, new ExposedObject(read ?? throw new ArgumentNullException(nameof(read)), write, call));

        /// <summary>Ends the link. The content stays as it is.</summary>
        public void Dispose()
        {
            if (isDisposed) return;
            (isDisposed, content.OnScriptError) = (true, null);
            Disconnect();
        }
    }
}
