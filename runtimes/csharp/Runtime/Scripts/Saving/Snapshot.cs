// Takes a snapshot of a world as plain data, for a save or a reload, and wraps it for the game. Everything in it is
// identified by name, so a save still opens after its scripts have changed. docs/specification/worlds.md describes it.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal static class Snapshot
    {
        /// <summary>The word for each <see cref="WaitKind"/>.</summary>
        public static readonly string[] WaitWords = { "ready", "time", "poll", "task" };

        /// <summary>Format 2 adds open pairs. A world with none is written as format 1, for older games.</summary>
        private const int NewestFormat = 2;

        public static JsonValue Of(Machine machine)
        {
            var values = new SavedValues(machine);
            IEnumerable<JsonValue> entities = machine.Population.ById.Values.Select(entity => Of(entity, values));
            JsonValue world = JsonValue.NewObject()
                .Set("time", machine.Scheduler.Time)
                .Set("deltaTime", machine.Scheduler.DeltaTime)
                .Set("random", JsonValue.NewList(machine.Random.Save().Select(word => (JsonValue)word)))
                .Set("spawned", machine.Population.SpawnCount)
                .Set("entities", JsonValue.NewList(entities.Concat(machine.Quests.FinishedButUnloaded.Values)));
            JsonValue runaways =
                JsonValue.NewList(machine.Meter.RunawaySteps.Select(each => JsonValue.NewList(each.Key, each.Value)));
            return runaways.Items.Count > 0 ? world.Set("runawaySteps", runaways) : world;
        }

        /// <summary>Returns the save that the game gets: a snapshot with its format number and checksum.</summary>
        public static string Seal(JsonValue world) => JsonValue.NewObject()
            .Set("format", world["entities"].Items.All(entity => entity["openPairs"].IsAbsent) ? 1 : NewestFormat)
            .Set("checksum", Checksum.Of(world))
            .Set("world", world)
            .ToString();

        /// <exception cref="ContentException">The save is damaged, or of a newer format.</exception>
        public static JsonValue Unseal(string text)
        {
            const string NoSave = "this is not a saved world, or it is damaged";
            JsonValue saved;
            double format;
            try
            {
                saved = JsonValue.Parse(text);
                format = saved["format"].AsDouble();
            }
            catch (FormatException cause)
            {
                throw Damaged(NoSave, cause);
            }

            if (format > NewestFormat)
            {
                string message = $"the saved world has format {saved["format"]}, "
                    + $"and this gamebake reads up to {NewestFormat}; upgrade gamebake";
                throw new ContentException(ContentErrorCode.NewerFormat, message);
            }

            if (format != 1 && format != NewestFormat) throw Damaged(NoSave);
            bool isIntact = saved["checksum"].IsSameScalar(Checksum.Of(saved["world"]));
            return isIntact ? saved["world"] : throw Damaged("the saved world is damaged: its checksum is wrong");
        }

        public static ContentException Damaged(string message, Exception? cause = null) =>
            new ContentException(ContentErrorCode.Damaged, message, cause: cause);

        private static JsonValue Of(Entity entity, SavedValues values)
        {
            // Saving the handlers adds the states that the entity has left, but that their frames still use.
            var scopes = new List<Scope>();
            if (entity.Scope != null) scopes.Add(entity.Scope);
            JsonValue handlers = JsonValue.NewList(entity.Handlers.Select(handler => Of(handler, scopes, values)));

            // A restore runs the initialiser of a variable that is left out. One that was given a value is kept.
            IEnumerable<Variable> initialised = entity.Program.Top.Variables
                .Where(variable => !entity.Uninitialised.Contains(variable) || entity.Variables[variable].IsTruthy);
            JsonValue saved = JsonValue.NewObject()
                .Set("id", entity.Id)
                .Set("script", entity.Script)
                .Set("rank", entity.Rank)
                .Set("variables", values.Save(entity.Variables, initialised))
                .Set("state", entity.State ?? JsonValue.Absent)
                .Set("scopes", JsonValue.NewList(scopes.Select(scope => JsonValue.NewObject()
                    .Set("state", scope.Definition.Name)
                    .Set("variables", values.Save(scope, scope.Definition.Variables)))))
                .Set("hasEntered", entity.Scope != null)
                .Set("isFinished", entity.IsFinished ? true : JsonValue.Absent)
                .Set("handlers", handlers);
            if (entity.OpenPairs != null)
            {
                saved["openPairs"] = JsonValue.NewList(entity.OpenPairs.Values.Select(pair => pair.Save(entity)));
            }

            if (entity.Error is not ScriptError error) return saved;
            return saved.Set("error", JsonValue.NewObject()
                .Set("entity", entity.Id)
                .Set("file", error.File)
                .Set("line", error.Line)
                .Set("message", error.Message)
                .Set("stack", error.Stack)
                .Set("checksum", entity.Program.Checksum));
        }

        private static JsonValue Of(Handler handler, List<Scope> scopes, SavedValues values) => JsonValue.NewObject()
            .Set("wait", WaitWords[(int)handler.Wait])
            .Set("due", handler.Wait == WaitKind.Time ? SavedValues.SaveNumber(handler.Due) : JsonValue.Absent)
            .Set("frames", JsonValue.NewList(handler.Frames.Select(frame => Of(frame, scopes, values))));

        private static JsonValue Of(Frame frame, List<Scope> scopes, SavedValues values)
        {
            Routine routine = frame.Routine;
            SuspendPoint point = routine.SuspendPoints[frame.At] ?? throw ContentException.Damaged(
                null, $"the script {JsonWriter.Quote(routine.Script.Key)} is damaged: {routine.Name} lacks a stop");
            if (frame.Scope != null && !scopes.Contains(frame.Scope)) scopes.Add(frame.Scope);
            return JsonValue.NewObject()
                .Set("function", routine.Name)
                .Set("hash", routine.Hash)
                .Set("at", point.Name)
                .Set("variables", values.Save(frame, point.Live))
                .Set("scope", frame.Scope is null ? JsonValue.Absent : scopes.IndexOf(frame.Scope));
        }
    }
}
