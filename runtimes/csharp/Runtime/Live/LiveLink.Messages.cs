// This part of `LiveLink` connects to the watcher, again whenever it must, and handles its messages.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Gamebake.Live;
using Gamebake.Scripts;

namespace Gamebake
{
    public sealed partial class LiveLink
    {
        private const int Protocol = 1;
        private const double FirstRetrySeconds = 0.1, LongestRetrySeconds = 2;

        private readonly Func<Uri> findAddress;
        private readonly Func<ILiveTransport> createTransport;
        private readonly string name;
        private Connection? connection;
        private ObjectService? service;
        private double pause, nextPause = FirstRetrySeconds;
        private string[] mismatches = Array.Empty<string>();
        /// <summary>The checksums of the types that the game was compiled against.</summary>
        private List<(string Type, string Checksum)>? compiledTypes;

        private void Exchange(double seconds)
        {
            try
            {
                if (connection == null && (pause -= seconds) <= 0) Connect();
                connection?.Poll(seconds);
                if (!IsConnected) return;
                follower.Poll(connection!, seconds);
                if (service!.IsChangeDue(seconds)) connection!.Notify("objects.changed", JsonValue.Absent);
            }
            catch (Exception cause)
            {
                // Nothing that a watcher or a transport does may end the game.
                Disconnect();
                ConnectionError = cause.Message;
                (pause, nextPause) = (nextPause, Math.Min(2 * nextPause, LongestRetrySeconds));
            }
        }

        private void Connect()
        {
            Uri address = findAddress();
            service = new ObjectService(objects);
            connection = new Connection(createTransport(), address, Serve);
            connection.Request("hello", JsonValue.NewObject().Set("protocol", Protocol).Set("name", name), OnWelcome);
        }

        private void Disconnect()
        {
            Connection? lost = connection;
            (connection, IsConnected) = (null, false);
            follower.Disconnect();
            try
            {
                lost?.Dispose();
            }
            catch (Exception)
            {
                // A transport that has failed may fail to close too, and it is not used again.
            }
        }

        private void OnWelcome(JsonValue state)
        {
            mismatches = Array.Empty<string>();
            OnBuild(state);
            (IsConnected, ConnectionError, nextPause) = (true, null, FirstRetrySeconds);
            var errors = new ErrorQueue();
            foreach (Entity entity in content.Worlds.SelectMany(world => world.Machine.Population.ById.Values))
            {
                if (entity.Error != null) errors.Add(entity.Error);
            }
            errors.EndCall();
            while (errors.Next() is ScriptError error) Report(error);
        }

        private JsonValue Serve(string method, JsonValue value)
        {
            if (method != "build") return service!.Serve(method, value);
            OnBuild(value);
            return JsonValue.Absent;
        }

        private void OnBuild(JsonValue state)
        {
            var diagnostics = state["diagnostics"].Items.Select(each => new BuildDiagnostic(each)).ToArray();
            string? version = state["version"].IsAbsent ? null : state["version"].AsString();
            if (version != null) CompareTypes(state["checksums"]);
            if (!diagnostics.Select(each => each.ToString()).SequenceEqual(Diagnostics.Select(each => each.ToString())))
            {
                Diagnostics = diagnostics;
            }
            follower.Want(version);
        }

        private void CompareTypes(JsonValue checksums)
        {
            if (content.Options.Expected is not string expected) return;
            compiledTypes ??= new TypeModel(JsonValue.Parse(expected)).Types
                .Where(type => !type.IsBytecode)
                .Select(type => (type.Name, new Layout(type).ComputeChecksum()))
                .ToList();
            var found = new List<string>();
            foreach (var (type, own) in compiledTypes)
            {
                string built = checksums[type].IsAbsent ? "none" : checksums[type].AsString();
                if (built == own) continue;
                found.Add($"the type {type} has the checksum {own} in the game, and {built} in the build");
            }
            foreach (string message in found.Except(mismatches)) Notify("warning", message);
            if (!found.SequenceEqual(mismatches)) mismatches = found.ToArray();
        }

        private void Report(ScriptError error)
        {
            if (!IsConnected) return;
            IEnumerable<string> calls = error.Stack.Substring(error.Message.Length).Split('\n').Skip(1);
            Notify("error", error.Message, JsonValue.NewList(calls.Select(line => (JsonValue)line)));
        }

        private void Notify(string severity, string message, JsonValue? details = null) => connection?.Notify(
            "notice",
            JsonValue.NewObject()
                .Set("severity", severity).Set("message", message).Set("details", details ?? JsonValue.Absent));
    }
}
