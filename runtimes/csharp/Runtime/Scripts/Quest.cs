// The game's view of a quest. It looks its script up on every use, so that it stays right after a reload.
#nullable enable
using System;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake
{
    /// <summary>How far a quest has come.</summary>
    public enum QuestStatus
    {
        /// <summary>Its condition has not held yet.</summary>
        Waiting,

        /// <summary>It has started, and has not finished.</summary>
        Active,

        /// <summary>It has called <c>Finish()</c>.</summary>
        Finished,

        /// <summary>It is written <c>Off Quest</c>, and never starts.</summary>
        Off,
    }

    /// <summary>A quest, whether or not it has started. The object stays valid across reloads.</summary>
    public sealed class Quest
    {
        private readonly Machine machine;

        /// <summary>The script to fall back on if a reload removes the quest.</summary>
        private readonly Script original;

        internal Quest(Machine machine, Script original)
        {
            this.machine = machine;
            this.original = original;
        }

        /// <summary>The quest's name, which is the same in the whole project.</summary>
        public string Name => Info.Name;

        /// <summary>The folder in the key of the script that declares the quest.</summary>
        public string Sector => Info.Sector;

        /// <summary>The quest's <c>///</c> comment, in the current language.</summary>
        public string Description => Translate(Info.Description);

        /// <summary>How far the quest has come.</summary>
        public QuestStatus Status => Entity switch
        {
            null => Info.IsOff ? QuestStatus.Off : QuestStatus.Waiting,
            { IsFinished: true } => QuestStatus.Finished,
            _ => QuestStatus.Active,
        };

        /// <summary>The state that the quest is in, if any.</summary>
        public string? State => Entity?.State;

        /// <summary>The <c>///</c> comment of that state.</summary>
        public string? Step =>
            Info.Steps.ElementAtOrDefault(Array.FindIndex(Script.States, each => each.Name == State)) is string step
                ? Translate(step)
                : null;

        /// <summary>The error that stopped the quest or its <c>When</c>. A reload clears it.</summary>
        public ScriptError? Error => (Entity ?? machine.Quests.TesterOf(original.Key))?.Error;

        /// <summary>The quest as scripts and natives see it, once it has started.</summary>
        internal Entity? Entity => machine.Population.ById.Find(original.Key);

        private Script Script => machine.Library.Quests.Find(original.Key) ?? original;

        private QuestInfo Info => Script.Quest!;

        /// <summary>Sends an event as an entity's <c>Send</c> does, but only if the quest is active.</summary>
        public ScriptValue Send(string name, in ScriptArguments arguments = default) =>
            Entity?.Send(name, arguments) ?? default(ScriptValue);

        /// <summary>Returns a top-level variable, or no value if the quest has not started.</summary>
        /// <exception cref="ArgumentException">The quest has no such variable.</exception>
        public ScriptValue Get(string variable)
        {
            Population.VariableOf(Script, variable);
            return Entity?.Get(variable) ?? default(ScriptValue);
        }

        private string Translate(string text) => machine.Library.Assets.Translate(Script, text);
    }
}
