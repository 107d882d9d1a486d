// Does the work on entities of script-work.js in the C# runtime. The arguments are the build's folder, and the counts
// of scripts, entities and updates. It prints what script-engines.js does, the CPU time of all threads, and the bytes
// that steady updates allocated. Its milliseconds are the clock's, less those in which the thread had no core.
using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using Gamebake;

internal static class Entities
{
    private static double reported;

    private static void Main(string[] args)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        (int scripts, int entities, int updates) = (int.Parse(args[1]), int.Parse(args[2]), int.Parse(args[3]));
        Natives natives = new Natives().AddAction("Report", (_, arguments) =>
        {
            Vec2 position = arguments["position"].AsVec2();
            reported += position.X - position.Y / 2;
        });
        var world = new World(Content.Load(args[0]), new WorldOptions { Natives = natives });
        for (int i = 0; i < entities; i++)
        {
            var variables = new ScriptArguments { ["position"] = new Vec2(i % 100, i / 100 / 4.0) };
            world.Spawn($"entity{i % scripts}", variables: variables);
        }

        (double waited, TimeSpan processStarted) = (MillisecondsWithoutCore(), Environment.CpuUsage.TotalTime);
        var clock = Stopwatch.StartNew();
        long steadyFrom = 0;
        for (int update = 0; update < updates; update++)
        {
            // The first update enters each entity's state, and the second fills the other of two lists of entities.
            if (update == 2) steadyFrom = GC.GetAllocatedBytesForCurrentThread();
            world.Update(1.0 / 60);
        }

        long bytes = GC.GetAllocatedBytesForCurrentThread() - steadyFrom;
        double milliseconds = clock.Elapsed.TotalMilliseconds - (MillisecondsWithoutCore() - waited);
        double allThreads = (Environment.CpuUsage.TotalTime - processStarted).TotalMilliseconds;
        Console.WriteLine(JsonValue.NewObject()
            .Set("milliseconds", milliseconds)
            .Set("allThreads", allThreads)
            .Set("checksum", reported)
            .Set("bytes", bytes));
    }

    /// <summary>How long this thread has had to wait for a core. Linux gives nanoseconds.</summary>
    private static double MillisecondsWithoutCore() =>
        double.Parse(File.ReadAllText("/proc/thread-self/schedstat").Split(' ')[1]) / 1e6;
}
