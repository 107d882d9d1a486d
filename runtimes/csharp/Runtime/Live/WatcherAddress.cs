// These functions check a watcher's address, and find it in the file that a running watcher writes.
#nullable enable
using System;
using System.IO;

namespace Gamebake.Live
{
    internal static class WatcherAddress
    {
        public static Uri Parse(string address) =>
            Uri.TryCreate(address, UriKind.Absolute, out Uri? uri) && uri.Scheme is "ws" or "wss"
                ? uri
                : throw new ArgumentException(
                    $"the address of a live link starts with ws://, as `bake watch` prints it; this is {address}");

        /// <summary>
        /// Reads the address for the project in or above a folder. A killed watcher leaves a stale one.
        /// </summary>
        public static Uri Find(string folder, string? target)
        {
            string? root = folder;
            while (root != null && !File.Exists(Path.Combine(root, "bake.json"))) root = Path.GetDirectoryName(root);
            if (root == null) throw new IOException($"there is no bake.json in or above {folder}");
            string name = target == null ? "live.json" : $"live-{Uri.EscapeDataString(target)}.json";
            string file = Path.Combine(root, ".bake", name), command = target == null ? "" : " --target " + target;
            if (!File.Exists(file)) throw new IOException($"no `bake watch{command}` is running for {root}");
            return Parse(JsonValue.Parse(File.ReadAllText(file))["live"].AsString());
        }
    }
}
