// A `LiveObject` is something in the game that tools can see: one of its own objects, an entity, or the story.
#nullable enable
using System;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake.Live
{
    /// <summary>The caller has checked each path and value against the object's type.</summary>
    internal abstract class LiveObject
    {
        public virtual bool IsReadOnly => false;

        public abstract JsonValue Read();

        /// <summary>Takes the whole value after an edit, of which only the part at the path has changed.</summary>
        public abstract void Write(JsonPath path, JsonValue whole);

        /// <summary>Checks a call, and returns the function that makes it.</summary>
        public abstract Func<JsonValue> PrepareCall(JsonPath path, JsonValue arguments);
    }

    internal sealed class ExposedObject : LiveObject
    {
        private readonly Func<JsonValue> read;
        private readonly Action<JsonValue>? write;
        private readonly Func<string, JsonValue, JsonValue>? call;

        public ExposedObject(
            Func<JsonValue> read, Action<JsonValue>? write, Func<string, JsonValue, JsonValue>? call) =>
            (this.read, this.write, this.call) = (read, write, call);

        public override bool IsReadOnly => write == null && call == null;

        /// <summary>It is a copy, since the game may go on changing its own while the history keeps this one.</summary>
        public override JsonValue Read() => read().Clone();

        public override void Write(JsonPath path, JsonValue whole)
        {
            if (path.Length == 0) throw new ArgumentException("an object is changed one field at a time");
            (write ?? throw new InvalidOperationException("the game lets nothing change this object"))(whole.Clone());
        }

        public override Func<JsonValue> PrepareCall(JsonPath path, JsonValue arguments) => call == null
            ? throw new InvalidOperationException($"the game's object has no method {path}")
            : () => call(path.ToString(), arguments) ?? JsonValue.Absent;
    }

    /// <summary>The progress of every quest in a world.</summary>
    internal sealed class ExposedStory : LiveObject
    {
        public const string Type = "World/Story", Id = Type + ":quests";

        private readonly World world;

        public ExposedStory(World world) => this.world = world;

        public override JsonValue Read() => world.GetQuests().Aggregate(JsonValue.NewObject(), (all, quest) =>
        {
            JsonValue progress = JsonValue.NewObject().Set("status", NameOf(quest.Status));
            if (quest.State != null) progress["state"] = quest.State;
            if (quest.Error != null) progress["error"] = quest.Error.Message;
            return all.Set(quest.Name, progress);
        });

        public override void Write(JsonPath path, JsonValue whole) =>
            throw new InvalidOperationException(
                "this is read-only; each quest that has started is an object of its own");

        public override Func<JsonValue> PrepareCall(JsonPath path, JsonValue arguments)
        {
            if (path.ToString() != "restart")
            {
                throw new ArgumentException($"{path} is no method; there is only restart");
            }
            if (arguments["quest"].Kind != ValueKind.String)
            {
                throw new ArgumentException("restart takes a quest's name, as {\"quest\": \"Name\"}");
            }
            string name = world.GetQuest(arguments["quest"].AsString()).Name;
            return () =>
            {
                using Machine.GameCall call = world.Machine.EnterFromGame();
                world.Machine.Quests.Restart(name);
                return JsonValue.Absent;
            };
        }

        private static string NameOf(QuestStatus status) => status switch
        {
            QuestStatus.Waiting => "waiting",
            QuestStatus.Active => "active",
            QuestStatus.Finished => "finished",
            _ => "off",
        };
    }
}
