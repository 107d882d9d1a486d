// Enforces the limit on what a world's scripts hold. Counting everything after each handler would be slow. So each
// store adds to an estimate that is never too low, and the world is counted only when the estimate passes the limit.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    /// <summary>
    /// The sizes of docs/worlds.md. They are not those of .NET, so every runtime stops the same entities.
    /// </summary>
    internal static class MemoryCost
    {
        public const int Character = 2, Item = 8, Box = 100, Call = 100, Handler = 500, Pair = 1000;

        public static long OfText(string text) => (long)Character * text.Length;

        public static long OfItem(Boxed item) => Item + item.Reference switch
        {
            string text => OfText(text),
            ScriptList list => Box + list.Bytes,
            Vector => Box,
            _ => 0,
        };
    }

    internal sealed class WorldMemory
    {
        /// <summary>
        /// A world that passes its limit is cut down to this part, so that it does not again at once.
        /// </summary>
        private const double PartKept = 0.75;

        private readonly Machine machine;
        private readonly double limit;
        private readonly Func<ScriptList, long> uncountedBytes;
        private double estimate;

        /// <summary>How many times the world has been counted. A list with this number is in the estimate.</summary>
        private long countNumber = 1;
        private bool isFreeing;

        public WorldMemory(Machine machine, long limit)
        {
            this.machine = machine;
            this.limit = limit;
            uncountedBytes = UncountedBytes;
        }

        private LinkedList<Entity> Entities => machine.Population.ById.Values;

        /// <summary>Records that a variable now holds a value in place of an old one, and returns the value.</summary>
        public Boxed NoteStore(Boxed value, Boxed old = default)
        {
            if (value.Reference is string text) estimate += MemoryCost.OfText(text);
            else if (value.Reference is ScriptList list) estimate += UncountedBytes(list);
            if (old.Reference is string oldText) estimate -= MemoryCost.OfText(oldText);
            return value;
        }

        /// <summary>Records a handler that has been suspended, or given the result of its task.</summary>
        public void NoteWait(Handler handler)
        {
            estimate += BytesOf(handler, uncountedBytes);
            foreach (Frame frame in handler.Frames)
            {
                if (frame.Scope is Scope left && left != handler.Entity.Scope)
                {
                    estimate += BytesOf(left.Refs, uncountedBytes);
                }
            }
        }

        public void NoteResume(Handler handler) => estimate -= BytesOf(handler, static _ => 0);

        public void NotePair(OpenPair pair) => estimate += pair.Bytes;

        /// <summary>Makes the next check count the world, after a change that was not recorded.</summary>
        public void ForgetEstimate() => estimate = double.PositiveInfinity;

        /// <summary>Stops the entities that hold the most, if the world holds more than its limit.</summary>
        [MethodImpl(Jit.Inline)]
        public void Check()
        {
            if (estimate > limit && !isFreeing) Enforce();
        }

        private static long BytesOf(Entity entity, Func<ScriptList, long> listBytes)
        {
            long bytes = BytesOf(entity.Variables.Refs, listBytes);
            if (entity.Scope != null) bytes += BytesOf(entity.Scope.Refs, listBytes);

            // An entity that is being stopped may still have handlers and pairs, but is about to lose them.
            if (!entity.IsRunning) return bytes;
            HashSet<Scope>? leftScopes = null;
            foreach (Handler handler in entity.Handlers)
            {
                bytes += BytesOf(handler, listBytes);
                foreach (Frame frame in handler.Frames)
                {
                    if (frame.Scope is null || frame.Scope == entity.Scope) continue;
                    if ((leftScopes ??= new HashSet<Scope>()).Add(frame.Scope))
                    {
                        bytes += BytesOf(frame.Scope.Refs, listBytes);
                    }
                }
            }

            return bytes + (entity.OpenPairs?.Values.Sum(static pair => pair.Bytes) ?? 0);
        }

        private static long BytesOf(Handler handler, Func<ScriptList, long> listBytes)
        {
            long bytes = MemoryCost.Handler + BytesOf(handler.Refs, listBytes);
            foreach (Frame frame in handler.Frames)
            {
                bytes += MemoryCost.Call + MemoryCost.Item * (frame.Routine.NumberCount + frame.Routine.RefCount);
            }

            return bytes;
        }

        private static long BytesOf(Boxed[] values, Func<ScriptList, long> listBytes)
        {
            long bytes = 0;
            foreach (Boxed value in values)
            {
                if (value.Reference is string text) bytes += MemoryCost.OfText(text);
                else if (value.Reference is ScriptList list) bytes += listBytes(list);
            }

            return bytes;
        }

        private static void Empty(Scope scope)
        {
            foreach (Variable variable in scope.Definition.Variables)
            {
                if (scope[variable].Reference is string or ScriptList) scope[variable] = Boxed.Unset(variable.Type);
            }
        }

        private long UncountedBytes(ScriptList list)
        {
            // All worlds share the empty list, on whichever threads they run.
            if (list == ScriptList.Empty) return 0;
            long counted = list.LastCount.Number == countNumber ? list.LastCount.Bytes : 0;
            list.LastCount = (countNumber, list.Bytes);
            return list.Bytes - counted;
        }

        private void Enforce()
        {
            // Stopping an entity calls the game, which may run handlers, and each of those ends with a check.
            isFreeing = true;
            try
            {
                while (Count() > limit) Free(estimate - limit * PartKept);
            }
            finally
            {
                isFreeing = false;
            }
        }

        private double Count()
        {
            countNumber++;
            estimate = 0;
            foreach (Entity entity in Entities) estimate += BytesOf(entity, uncountedBytes);
            return estimate;
        }

        /// <summary>Stops entities of the script that holds the most, until they have given up the excess.</summary>
        private void Free(double excess)
        {
            var fault = new FaultException(
                $"scripts hold more than {NumberText.Format(limit)} bytes, and this one holds the most");
            long freed = 0;
            foreach ((Entity entity, long bytes) in HoldersOfLargestScript())
            {
                if (freed >= excess || bytes == 0) return;
                freed += bytes;
                if (entity.IsRunning) machine.Stop(entity, fault, machine.FramesOf(entity));
                Empty(entity.Variables);
                if (entity.Scope != null) Empty(entity.Scope);
            }
        }

        /// <summary>Returns the entities of the script that holds the most, largest first.</summary>
        private List<(Entity Entity, long Bytes)> HoldersOfLargestScript()
        {
            // A list's holders share its size equally.
            var holders = new Dictionary<ScriptList, long>();
            foreach (Entity entity in Entities)
            {
                BytesOf(entity, list => holders[list] = holders.GetValueOrDefault(list) + 1);
            }

            long ShareOf(ScriptList list) => (list.Bytes + holders[list] - 1) / holders[list];
            return Entities
                .Select(entity => (Entity: entity, Bytes: BytesOf(entity, ShareOf)))
                .GroupBy(holder => holder.Entity.Script)
                .OrderByDescending(script => script.Sum(holder => holder.Bytes))
                .First()
                .OrderByDescending(holder => holder.Bytes)
                .ThenByDescending(holder => holder.Entity.Rank)
                .ToList();
        }
    }
}
