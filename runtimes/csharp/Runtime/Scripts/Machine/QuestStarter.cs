// Starts quests. A quest is an entity that starts by itself, once, when its condition holds. From then on it is kept
// and saved with the other entities.
#nullable enable
using System.Collections.Generic;

namespace Gamebake.Scripts
{
    internal sealed class QuestStarter
    {
        private const string WhenFunction = "(When)";

        private readonly Machine machine;
        private readonly Dictionary<string, string> idsByName = new Dictionary<string, string>();

        /// <summary>An entity outside the world for each quest that has yet to start, on which its When runs.</summary>
        private OrderedMap<Entity>? testers;

        public QuestStarter(Machine machine) => this.machine = machine;

        /// <summary>
        /// The finished quests that the content now lacks. Saves keep them, so they do not start again.
        /// </summary>
        public OrderedMap<JsonValue> FinishedButUnloaded { get; private set; } = new OrderedMap<JsonValue>();

        public Entity? TesterOf(string id) => testers?.Find(id);

        public bool IsFinished(string name)
        {
            if (!idsByName.TryGetValue(name, out string? id)) idsByName[name] = id = QuestInfo.IdOf(name);
            return machine.Population.ById.Find(id)?.IsFinished ?? FinishedButUnloaded.Contains(id);
        }

        /// <summary>Forgets the quests that are waiting or unloaded, when the world is restored or reloaded.</summary>
        public void Reset() => (FinishedButUnloaded, testers) = (new OrderedMap<JsonValue>(), null);

        /// <summary>Forgets a quest's progress, so that it starts again when its When holds. No OnExit runs.</summary>
        public void Restart(string name)
        {
            string id = machine.Library.QuestNamed(name).Key;
            if (machine.Population.ById.Find(id) is Entity quest) machine.Population.Remove(quest);
            testers?.Remove(id);
            testers = CreateTesters();
        }

        public void StartDueQuests()
        {
            testers ??= CreateTesters();
            for (LinkedListNode<Entity>? node = testers.Values.First; node != null;)
            {
                Entity tester = node.Value;
                node = node.Next;
                machine.Meter.StartBudget();
                if (!ShouldStart(tester)) continue;
                testers.Remove(tester.Id);
                Entity quest = machine.Population.Register(tester.Id, tester.Program, machine.Population.SpawnCount++);
                machine.States.Initialise(quest);
                if (quest.PendingState != null && quest.IsRunning) machine.States.Enter(quest, quest.PendingState);
            }
        }

        /// <summary>A quest that has a tester already keeps it, with its error.</summary>
        private OrderedMap<Entity> CreateTesters()
        {
            var created = new OrderedMap<Entity>();
            foreach (Script quest in machine.Library.Quests.Values)
            {
                string id = quest.Key;
                if (quest.Quest!.IsOff || machine.Population.ById.Contains(id)) continue;
                created.Set(id, TesterOf(id) ?? new Entity(machine, id) { Program = quest, IsRunning = true });
            }

            return created;
        }

        private bool ShouldStart(Entity tester)
        {
            if (tester.Program.Top.FindFunction(WhenFunction) is not Routine when) return true;
            if (!tester.IsRunning) return false;
            Frame frame = machine.OpenFrame(when, null);
            return machine.Run(tester, machine.Stack.Depth - 1, mayWait: false) == RunState.Ended
                && frame[when.Result] is { IsBool: true, IsTruthy: true };
        }
    }
}
