// Enforces the limits that keep a script from hanging the game. docs/specification/bytecode.md states the rules.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    /// <summary>The steps of an entity that is calling another.</summary>
    internal readonly struct Budget
    {
        public readonly long StepsLeft, Reserve, WorldTaken;

        public Budget(long stepsLeft, long reserve, long worldTaken) =>
            (StepsLeft, Reserve, WorldTaken) = (stepsLeft, reserve, worldTaken);
    }

    internal sealed class Meter
    {
        public const int HandlerSteps = 10, NativeSteps = 10, PrintSteps = 100, MessageSteps = 100, SpawnSteps = 100;

        private const int ItemsPerStep = 16;

        /// <summary>
        /// Steps come in blocks, and the first is an entity's own, so most turns need no bookkeeping.
        /// </summary>
        private const int BlockSteps = 1000;

        /// <summary>Upkeep of no more steps than this is not counted, so an ordinary wait needs none either.</summary>
        private const int FreeUpkeep = 32;

        /// <summary>How many steps the running entity has left in its block.</summary>
        public long StepsLeft;

        private readonly Machine machine;
        private readonly long firstBlock;
        private readonly long firstReserve;
        private readonly Dictionary<string, long> takenByScript = new Dictionary<string, long>();

        /// <summary>The scripts of which an entity has run out of steps since the last update.</summary>
        private readonly HashSet<string> runaways = new HashSet<string>();

        /// <summary>How many more steps the running entity may take after its block.</summary>
        private long reserve;
        private long worldTaken;

        public Meter(Machine machine, ScriptLimits limits)
        {
            this.machine = machine;
            Limits = limits.Checked();
            firstBlock = Math.Min(Limits.Steps, BlockSteps);
            firstReserve = Limits.Steps - firstBlock;
        }

        public ScriptLimits Limits { get; }

        /// <summary>The steps that runaway scripts have not got back, which a save must hold.</summary>
        public KeyValuePair<string, long>[] RunawaySteps
        {
            get => takenByScript.Where(entry => runaways.Contains(entry.Key)).ToArray();
            set
            {
                ForgiveRunaways();
                foreach ((string script, long steps) in value)
                {
                    runaways.Add(script);
                    takenByScript[script] = steps;
                }
            }
        }

        public void ForgiveRunaways()
        {
            runaways.Clear();
            takenByScript.Clear();
        }

        /// <summary>Renews the world's steps after a call from the game, but for the part of runaway scripts.</summary>
        public void EndCall()
        {
            if (worldTaken == 0) return;
            worldTaken = 0;
            if (runaways.Count == 0)
            {
                takenByScript.Clear();
                return;
            }

            // Filling the dictionary anew keeps its order, which saves show.
            KeyValuePair<string, long>[] kept = RunawaySteps;
            takenByScript.Clear();
            foreach ((string script, long steps) in kept) takenByScript[script] = steps;
        }

        /// <summary>Gives the entity that runs next a fresh budget.</summary>
        [MethodImpl(Jit.Inline)]
        public void StartBudget() => (StepsLeft, reserve) = (firstBlock, firstReserve);

        /// <summary>Starts a budget for an entity that another calls, and returns the caller's.</summary>
        public Budget StartCallee()
        {
            var caller = new Budget(StepsLeft, reserve, worldTaken);
            StartBudget();
            return caller;
        }

        /// <summary>Goes back to the caller's budget, which pays nothing for the callee.</summary>
        public void ResumeCaller(in Budget caller) => (StepsLeft, reserve) = (caller.StepsLeft, caller.Reserve);

        /// <summary>Goes back to the caller's budget, which pays for the callee.</summary>
        /// <remarks>Steps from the world do not come out of the caller's block, or they would count twice.</remarks>
        public void ChargeCaller(in Budget caller, bool isCalleeStopped)
        {
            long used = Limits.Steps - reserve - StepsLeft;
            long fromWorld = Math.Min(used, worldTaken - caller.WorldTaken);
            long left = caller.Reserve - (isCalleeStopped ? 0 : fromWorld);
            StepsLeft = caller.StepsLeft - (used - fromWorld) + Math.Min(left, 0);
            reserve = Math.Max(left, 0);
        }

        [MethodImpl(Jit.Inline)]
        public void Spend(long steps)
        {
            if ((StepsLeft -= steps) < 0) Refill();
        }

        /// <summary>Work that comes to no step never faults, even if a callee has left the entity in debt.</summary>
        public void SpendOnItems(long items)
        {
            if (items >= ItemsPerStep) Spend(items / ItemsPerStep);
        }

        /// <summary>Takes blocks from the world until StepsLeft is not negative, or faults.</summary>
        public void Refill()
        {
            if (StepsLeft + reserve < 0) throw Runaway($"this takes more than {Limits.Steps} steps in one update");
            long steps = Math.Min((BlockSteps - 1 - StepsLeft) / BlockSteps * BlockSteps, reserve);
            TakeOrFault(steps);
            StepsLeft += steps;
            reserve -= steps;
        }

        /// <summary>Makes the world pay for copying a handler's calls, and for ordering handlers or pairs.</summary>
        public void SpendOnUpkeep(int items, int calls = 0)
        {
            int steps = calls + items / ItemsPerStep;
            if (steps > FreeUpkeep) TakeOrFault(steps);
        }

        /// <summary>Takes a block from the world for a script, and returns whether there was one.</summary>
        public bool TakeBlock(string script) => Take(script, BlockSteps);

        /// <summary>Returns the value as text, and faults if that is too long.</summary>
        public string TextOf(Boxed value)
        {
            string text = value.ToText(Limits.TextLength);
            CheckTextLength(text.Length);
            return text;
        }

        public string Join(string left, string right)
        {
            CheckTextLength((long)left.Length + right.Length);
            return left + right;
        }

        public void CheckListSize(long size)
        {
            if (size > Limits.ListLength)
            {
                throw new FaultException($"this list has more than {Limits.ListLength} items");
            }
        }

        private void CheckTextLength(long length)
        {
            if (length <= Limits.TextLength) return;
            throw new FaultException($"this text is longer than {Limits.TextLength} characters");
        }

        /// <summary>
        /// One script may take only half of the world's steps, which leaves the other half to the rest.
        /// </summary>
        private bool Take(string script, long steps)
        {
            long taken = takenByScript.GetValueOrDefault(script) + steps;
            if (taken > Limits.WorldSteps / 2 || worldTaken + steps > Limits.WorldSteps) return false;
            takenByScript[script] = taken;
            worldTaken += steps;
            return true;
        }

        private void TakeOrFault(long steps)
        {
            string? script = machine.RunningEntity?.Script;
            if (script is null || Take(script, steps)) return;
            throw Runaway(
                worldTaken + steps > Limits.WorldSteps
                    ? $"all scripts together take more than {Limits.WorldSteps} steps in one update"
                    : $"the entities of {script} together take more than {Limits.WorldSteps / 2} steps in one update");
        }

        private FaultException Runaway(string reason)
        {
            if (machine.RunningEntity != null) runaways.Add(machine.RunningEntity.Script);
            return new FaultException($"{reason}; does a loop never end?");
        }
    }
}
