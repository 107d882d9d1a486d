// Small games that use a world as C# code does, for tests/csharp/worlds.test.ts.
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using Gamebake.Scripts;

namespace Gamebake.Tests
{
    /// <summary>Goes on from the saved world of format 1, and gives what it prints.</summary>
    internal static class FirstWorld
    {
        internal static string Answer(string request)
        {
            JsonValue given = JsonValue.Parse(request), printed = JsonValue.NewList();
            var world = new World(Worlds.ContentOf(given["files"]), new WorldOptions
            {
                Natives = new Natives().AddFunction("Ask", (_, args) => args["text"].AsString().Length),
                Saved = given["saved"].AsString(),
                Print = text => printed.Add(text),
            });
            for (int i = 0; i < 4; i++) world.Update(1);
            return printed.ToString();
        }
    }

    /// <summary>Plays a plan as Worlds does, on a thread with a stack of 256 KB.</summary>
    internal static class WorldsOnSmallStack
    {
        internal static string Answer(string request)
        {
            string log = "";
            var thread = new Thread(() => log = Worlds.Answer(request), 256 * 1024);
            thread.Start();
            thread.Join();
            return log;
        }
    }

    /// <summary>Runs gamebake-cli with a list of words, in this process.</summary>
    internal static class Commands
    {
        internal static string Answer(string request)
        {
            string[] words = JsonValue.Parse(request).Items.Select(word => word.AsString()).ToArray();
            StringWriter output = new(), errors = new();
            return JsonValue.NewObject()
                .Set("status", Cli.Program.Execute(words, output, errors))
                .Set("stdout", output.ToString())
                .Set("stderr", errors.ToString())
                .ToString();
        }
    }

    /// <summary>Applies a maths function to pairs of doubles in base64. A fault gives NaN.</summary>
    internal static class MathsBits
    {
        internal static string Answer(string request)
        {
            JsonValue given = JsonValue.Parse(request);
            double[] pairs = MemoryMarshal.Cast<byte, double>(Convert.FromBase64String(given[1].AsString())).ToArray();
            double[] results = new double[pairs.Length / 2];
            for (int i = 0; i < results.Length; i++)
            {
                try
                {
                    results[i] = Maths.Apply((MathsFunction)given[0].AsInt32(), pairs[2 * i], pairs[2 * i + 1]);
                }
                catch (FaultException)
                {
                    results[i] = double.NaN;
                }
            }
            return JsonWriter.Quote(Convert.ToBase64String(MemoryMarshal.AsBytes(new ReadOnlySpan<double>(results))));
        }
    }

    /// <summary>Gives the bytes that updates and events allocate once a world has settled.</summary>
    internal static class SteadyUpdates
    {
        internal static string Answer(string request)
        {
            int reports = 0;
            double health = 0;
            Natives natives = new Natives()
                .AddFunction("Report", (self, args) =>
                {
                    if (args["who"].AsEntity() == self && args["why"].AsString() == "walking") reports++;
                    return args["at"].AsVec2().X > 0 ? 1 : 2;
                })
                .AddProperty("health", _ => health, (_, value) => health = value.AsNumber());
            var options = new WorldOptions { Natives = natives, OnError = error => Environment.FailFast(error.Stack) };
            var world = new World(Worlds.ContentOf(JsonValue.Parse(request)["files"]), options);
            for (int i = 0; i < 9; i++) world.Spawn("busy");
            Entity last = world.Spawn("busy");
            long before = 0;
            for (int i = 0; i < 100; i++)
            {
                if (i == 50) before = GC.GetAllocatedBytesForCurrentThread();
                world.Update(1);
                var hit = new ScriptArguments { ["damage"] = 1, ["from"] = new Vec2(1, 2) };
                last.Send("OnHit", hit).AsNumber();
                world.Broadcast("OnHit", hit);
                last.Set("at", last.Get("at"));
            }
            long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
            return JsonValue.NewObject().Set("bytes", bytes).Set("reports", reports).ToString();
        }
    }

    /// <summary>Spawns an entity from an asset, and finishes and fails its tasks. Gives what it hears.</summary>
    internal static class GameCalls
    {
        internal static string Answer(string request)
        {
            JsonValue heard = JsonValue.NewList();
            void Mistake(Action action)
            {
                try
                {
                    action();
                }
                catch (SystemException mistake)
                {
                    heard.Add(mistake.Message);
                }
            }

            Content content = Worlds.ContentOf(JsonValue.Parse(request)["files"]);
            Mistake(() => _ = new World(content));
            NativeTask? open = null;
            World? world = null;
            var options = new WorldOptions
            {
                Natives = new Natives().AddWaiting("Fetch", (_, args, task) =>
                {
                    if (open is null) Mistake(() => world!.Update(1));
                    args["n"] = 2;
                    open = task;
                }),
                Print = text => heard.Add(text),
                OnError = error => heard.Add($"{error.Message} ({error.Cause!.GetType().Name})"),
            };
            world = new World(content, options);
            ContentValue rat = content["Enemy"]["rat"];
            Entity entity = world.Spawn(rat["script"].AsString(), variables: ScriptArguments.From(rat["variables"]));
            entity.Send("Go");
            open!.Finish(rat);
            world.Update(1);
            heard.Add(entity.Get("boss").AsAssetKey() + " " + entity.Get("boss").AsAsset()["name"].AsString());
            entity.Send("Go");
            open.Fail(new TimeoutException("offline"));
            Mistake(() => entity.Get("a").AsString());
            options.Limits.Steps = 0;
            Mistake(() => _ = new World(content, options));
            return heard.ToString();
        }
    }
}
