// Keeps the pairs that each entity has open, and closes those that its script no longer will. A pair is a call of a
// native that has `Until`, the opener, and a later call of the native that undoes it, the closer.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class Pairs
    {
        private readonly Machine machine;

        /// <summary>The closers of all pairs so far, by which calls of other natives are passed over quickly.</summary>
        private readonly HashSet<string> closers = new HashSet<string>();

        public Pairs(Machine machine) => this.machine = machine;

        /// <summary>Records that an entity has called an opener. Opening what is open changes nothing.</summary>
        public void NoteOpening(Entity entity, Entity target, Frame frame, CallSite site)
        {
            if (site.Closer is null) return;
            JsonValue arguments = ArgumentsOf(frame, site.Closer);
            string file = frame.Routine.Script.File;
            Add(entity, new OpenPair(site.Name, site.Closer.Name, target.Id, arguments, file, frame.Line)
            {
                OpenedBy = machine.RunningOrder,
            });

            // The opener itself may have stopped or destroyed its caller.
            if (!entity.IsRunning) CloseAll(entity);
        }

        /// <summary>Records a call. A closer closes its pair with the same arguments, or else all its pairs.</summary>
        public void NoteCall(Entity entity, Entity target, Frame frame, CallSite site)
        {
            if (entity.OpenPairs is null || !closers.Contains(site.Name)) return;
            if (Forget(entity, OpenPair.KeyOf(site.Name, target.Id, ArgumentsOf(frame, site)))) return;
            foreach (OpenPair pair in entity.OpenPairs.Values.ToArray())
            {
                if (pair.Closer == site.Name && pair.Target == target.Id) Forget(entity, pair.Key);
            }
        }

        public void Add(Entity entity, OpenPair pair)
        {
            closers.Add(pair.Closer);
            entity.OpenPairs ??= new OrderedMap<OpenPair>();
            if (entity.OpenPairs.Contains(pair.Key)) return;
            entity.OpenPairs.Set(pair.Key, pair);
            machine.Memory.NotePair(pair);
        }

        public void CloseAll(Entity entity) => Close(entity, static _ => true);

        /// <summary>Closes an interrupted entity's pairs, but for those whose handlers are still waiting.</summary>
        public void CloseAbandoned(Entity entity) =>
            Close(entity, pair => !entity.Handlers.Exists(handler => handler.StartOrder == pair.OpenedBy));

        /// <summary>Closes the pairs of which the entity's script now calls neither half.</summary>
        public void CloseUnused(Entity entity) => Close(
            entity, pair => !entity.Program.Sites.Any(site => site.Name == pair.Opener || site.Name == pair.Closer));

        /// <summary>
        /// The compiler has checked that a quest closes what it opens, so only restored pairs are left.
        /// </summary>
        public void CloseAtFinish(Entity quest)
        {
            Close(quest, static pair => pair.IsRestored);
            quest.OpenPairs = null;
        }

        /// <summary>Returns whether the pair was open.</summary>
        private static bool Forget(Entity entity, string key)
        {
            bool wasOpen = entity.OpenPairs?.Remove(key) ?? false;
            if (entity.OpenPairs?.Count == 0) entity.OpenPairs = null;
            return wasOpen;
        }

        /// <summary>Calls the closers of the chosen pairs, innermost first.</summary>
        private void Close(Entity entity, Func<OpenPair, bool> isChosen)
        {
            if (entity.OpenPairs is null) return;
            Budget budget = machine.Meter.StartCallee();
            foreach (OpenPair pair in entity.OpenPairs.Values.Where(isChosen).Reverse().ToArray())
            {
                // A closer may send events, which need steps even if the entity was stopped for having none left.
                machine.Meter.StartBudget();

                // An earlier closer may have run code that closed this pair.
                if (Forget(entity, pair.Key)) CallCloser(entity, pair);
            }

            machine.Meter.ResumeCaller(budget);
        }

        /// <summary>Calls a closer. Its failure is reported, and stops neither the entity nor other closers.</summary>
        private void CallCloser(Entity entity, OpenPair pair)
        {
            Entity? self = pair.Target == entity.Id ? entity : machine.Population.ById.Find(pair.Target);
            if (self is null) return;
            try
            {
                machine.Natives.CallUnawaited(pair.Closer, self, pair.ArgumentsFor(machine), Report);
            }
            catch (Exception cause)
            {
                Report(cause);
            }

            void Report(Exception cause)
            {
                string message =
                    $"{pair.File}:{pair.Line}: the native {pair.Closer} failed to undo {pair.Opener}: {cause.Message}";
                machine.Report(new ScriptError(entity.Id, pair.File, pair.Line, message, message, cause));
            }
        }

        private JsonValue ArgumentsOf(Frame frame, CallSite site) => new SavedValues(machine).Save(
            frame, site.Arguments.OrderBy(each => each.Name, Comparer<string>.Create(Names.CompareUtf8)));
    }
}
