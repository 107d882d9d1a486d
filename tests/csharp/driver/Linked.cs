// A game with a live link, which does only what the test asks. Each request is `[name, ...arguments]`.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Gamebake.Live;

namespace Gamebake.Tests
{
    internal static class Linked
    {
        private static readonly List<World> Worlds = new();
        private static readonly JsonValue Downloads = JsonValue.NewList(), Printed = JsonValue.NewList();
        private static Content content = null!;
        private static LiveLink link = null!;
        private static JsonValue own = JsonValue.Null;
        private static IDisposable? exposure;
        private static ContentValue kept;
        private static int statusChanges;

        private static string Answer(string request)
        {
            try
            {
                return JsonValue.NewObject().Set("value", Run(JsonValue.Parse(request))).ToString();
            }
            catch (Exception cause)
            {
                return JsonValue.NewObject().Set("thrown", cause.Message).ToString();
            }
        }

        private static JsonValue Run(JsonValue step)
        {
            string Text(int index) => step[index].AsString();
            switch (Text(0))
            {
                case "open": Open(step[1]); break;
                case "close": link.Dispose(); break;
                case "poll": link.Poll(); break;
                case "status": return Status();
                case "apply": return link.Apply() is ContentChange change ? Describe(change) : JsonValue.Null;
                case "downloads": return Downloads;
                case "get": return content[Text(1)].Find(Text(2)).ToJson();
                case "file": return System.Text.Encoding.UTF8.GetString(content.ReadFileAsync(Text(1)).Result);
                case "language": content.SetLanguage(Text(1)); break;
                case "package": content.LoadPackageAsync(Text(1)).Wait(); break;
                case "world": Worlds.Add(NewWorld()); break;
                case "spawn": Worlds.Last().Spawn(Text(1), Text(2)); break;
                case "update": return Update(Worlds[step[1].AsInt32()]);
                case "variable": return Worlds[step[1].AsInt32()].FindEntity(Text(2))!.Get(Text(3)).ToString();
                case "keep": kept = content[Text(1)][Text(2)]; break;
                case "give": Worlds.Last().FindEntity(Text(1))!.Set(Text(2), kept); break;
                case "expose": Expose(Text(1), step[2]); break;
                case "hide": exposure!.Dispose(); break;
                default: throw new ArgumentException(Text(0));
            }
            return JsonValue.Absent;
        }

        private static void Open(JsonValue given)
        {
            string build = given["build"].AsString();
            var options = new LoadOptions { Packages = given["mainOnly"].IsTrue ? new[] { "main" } : null };
            if (!given["expected"].IsAbsent) options = options.Expecting(given["expected"].AsString());
            content = given["isAsync"].IsTrue
                ? Content.LoadAsync(
                    file => Task.FromResult(File.ReadAllBytes(Path.Combine(build, file))), options).Result
                : Content.Load(build, options);
            var linkOptions = new LinkOptions { Name = "C#", CreateTransport = () => new Counting() };
            link = given["address"].IsAbsent
                ? LiveLink.ToProject(
                    content, build, given["target"].IsAbsent ? null : given["target"].AsString(), linkOptions)
                : LiveLink.ToAddress(content, given["address"].AsString(), linkOptions);
            link.StatusChanged += () => statusChanges++;
        }

        private static JsonValue Texts<T>(IEnumerable<T> items) =>
            JsonValue.NewList(items.Select(each => (JsonValue)$"{each}"));

        private static JsonValue Status() => JsonValue.NewObject()
            .Set("isConnected", link.IsConnected).Set("isWaiting", link.IsWaiting).Set("error", link.ConnectionError)
            .Set("diagnostics", Texts(link.Diagnostics)).Set("warnings", Texts(link.Warnings))
            .Set("changes", statusChanges);

        private static JsonValue Describe(ContentChange change) => JsonValue.NewObject()
            .Set("added", Texts(change.Added)).Set("changed", Texts(change.Changed))
            .Set("removed", Texts(change.Removed))
            .Set("files", change.Files.Count > 0 ? Texts(change.Files) : JsonValue.Absent);

        private static World NewWorld() => new World(content, new WorldOptions
        {
            Natives = new Natives().AddProperty(
                "position", self => (Vec2?)self.Data ?? new Vec2(0, 0), (self, value) => self.Data = value.AsVec2()),
            Print = line => Printed.Add(line),
            OnError = _ => { },
        });

        private static JsonValue Update(World world)
        {
            int before = Printed.Items.Count;
            world.Update(1);
            return JsonValue.NewList(Printed.Items.Skip(before));
        }

        private static void Expose(string key, JsonValue value)
        {
            own = value;
            exposure = link.Expose(
                "T",
                key,
                () => own,
                edited => own = edited["hp"].AsInt32() == 13 ? throw new ArgumentException("unlucky") : edited,
                (_, arguments) => own["hp"] = own["hp"].AsInt32() + arguments["by"].AsInt32());
        }

        /// <summary>A game's own transport. It notes each download's folder and size.</summary>
        private sealed class Counting : ILiveTransport
        {
            private readonly WebTransport inner = new();

            public Task ConnectAsync(Uri address) => inner.ConnectAsync(address);
            public Task SendAsync(string message) => inner.SendAsync(message);
            public Task<string?> ReceiveAsync() => inner.ReceiveAsync();
            public void Dispose() => inner.Dispose();

            public async Task<byte[]> DownloadAsync(Uri url, byte[]? body)
            {
                byte[] bytes = await inner.DownloadAsync(url, body);
                lock (Downloads) Downloads.Add(JsonValue.NewList(url.Segments[3], bytes.Length));
                return bytes;
            }
        }
    }
}
