// Decides which entities get a turn in an update, and gives the turns in the order of spawning. A sleeping entity is in
// none of these lists, so an update takes time only for those that are awake.
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal sealed class RunQueue
    {
        /// <summary>The newly woken entities, which a round merges with those that stayed awake.</summary>
        private readonly Heap<Entity> woken = new Heap<Entity>();

        /// <summary>The entities that were woken after their turn in this round, or spawned during it.</summary>
        private readonly List<Entity> wokenForNextRound = new List<Entity>();

        /// <summary>The entities that stayed awake after the last round, sorted by rank.</summary>
        private Entity[] awake = Array.Empty<Entity>();
        private int awakeCount;

        /// <summary>The array that a round fills, and then swaps with the other.</summary>
        private Entity[] staying = Array.Empty<Entity>();

        private long currentRank = -1;
        private long rankLimit = long.MaxValue;

        private bool IsBetweenRounds => rankLimit == long.MaxValue;

        public void Wake(Entity entity)
        {
            if (entity.IsAwake) return;
            entity.IsAwake = true;
            if (IsBetweenRounds && (awakeCount == 0 || awake[awakeCount - 1].Rank < entity.Rank))
            {
                // A level's entities are spawned in order, so its first update need not sort them.
                if (awakeCount == awake.Length) Array.Resize(ref awake, 2 * awakeCount + 16);
                awake[awakeCount++] = entity;
            }
            else if (entity.Rank > currentRank && entity.Rank < rankLimit) woken.Add(entity);
            else wokenForNextRound.Add(entity);
        }

        /// <summary>Gives a turn to each awake entity whose rank is below the limit.</summary>
        [MethodImpl(Jit.Optimise)]
        public void RunRound(long limit, Scheduler scheduler)
        {
            rankLimit = limit;
            int kept = 0;
            for (int i = 0; ;)
            {
                Entity? next = woken.First;
                if (i < awakeCount && (next is null || awake[i].Rank <= next.Rank)) next = awake[i++];
                else if (next is null) break;
                else woken.Remove(next);
                currentRank = next.Rank;
                next.IsAwake = scheduler.TakeTurn(next);
                if (!next.IsAwake) continue;
                if (kept == staying.Length) Array.Resize(ref staying, 2 * kept + 16);

                // Most rounds have the same entities, and storing a reference costs more than comparing one.
                if (staying[kept] != next) staying[kept] = next;
                kept++;
            }

            // The unused ends of both arrays would keep destroyed entities in memory.
            if (kept < awakeCount)
            {
                Array.Clear(awake, kept, awakeCount - kept);
                Array.Clear(staying, kept, Math.Min(awakeCount, staying.Length) - kept);
            }

            (awake, staying, awakeCount) = (staying, awake, kept);
            (currentRank, rankLimit) = (-1, long.MaxValue);
            foreach (Entity entity in wokenForNextRound) woken.Add(entity);
            wokenForNextRound.Clear();
        }
    }
}
