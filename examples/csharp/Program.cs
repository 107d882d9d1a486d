// Loads the content, links it to `bake watch`, and runs the frames. The player types commands while time goes on.
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Threading;
using Baked;
using Gamebake;

namespace Lantern
{
    internal static class Program
    {
        private const int FrameMilliseconds = 25;

        private static string? shownStatus;

        private static void Main(string[] args)
        {
            string project = args.Length > 0 ? args[0] : FindProject();
            GameContent content = GameContent.Load(Path.Combine(project, "build"));
            using LiveLink link =
                LiveLink.ToProject(content.Raw, project, options: new LinkOptions { Name = "Lantern" });
            link.StatusChanged += () => ShowStatus(link);

            var game = new Game(content);
            var commands = new Commands(game, Path.Combine(project, "lantern.save"));
            using IDisposable shown = link.Expose("Progress", "player", game.ToJson, game.Take, game.Call);
            ConcurrentQueue<string> typed = ReadLinesInBackground();
            Console.WriteLine($"{game.Settings.Title}\n{Commands.Help}");
            commands.Run("look");
            while (true)
            {
                // This is the one place where the content changes, so a frame never sees two builds.
                if (link.Apply() is ContentChange change)
                {
                    game.FollowContent();
                    Console.WriteLine("reloaded " + string.Join(", ", change.Added.Concat(change.Changed)));
                }
                game.Update(FrameMilliseconds / 1000.0);
                if (typed.TryDequeue(out string? line) && !commands.Run(line)) return;
                Thread.Sleep(FrameMilliseconds);
            }
        }

        private static string FindProject()
        {
            var folder = new DirectoryInfo(AppContext.BaseDirectory);
            while (folder != null && !File.Exists(Path.Combine(folder.FullName, "bake.json"))) folder = folder.Parent;
            return folder?.FullName ?? ".";
        }

        private static void ShowStatus(LiveLink link)
        {
            string status = string.Join("\n", link.Diagnostics.Select(each => each.ToString())
                .Concat(link.Warnings)
                .Prepend(link.IsConnected ? "following bake watch" : link.ConnectionError));
            if (status != shownStatus) Console.WriteLine(shownStatus = status);
        }

        private static ConcurrentQueue<string> ReadLinesInBackground()
        {
            var lines = new ConcurrentQueue<string>();
            var reader = new Thread(() =>
            {
                while (Console.ReadLine() is string line) lines.Enqueue(line);
                lines.Enqueue("quit");
            });
            reader.IsBackground = true;
            reader.Start();
            return lines;
        }
    }
}
