// A `Body` is what the game keeps of an entity. It is saved as content/schemas/progress.json says.
using System;
using Baked;
using Gamebake;

namespace Lantern
{
    internal sealed class Body
    {
        public Body(string level, Tile at, Look look) => (Level, Position, Look) = (level, new Vec2(at.X, at.Y), look);

        public Body(ProgressBodiesValue saved)
        {
            (Level, Position) = (saved.Level.Key, new Vec2(saved.X, saved.Y));
            (Look, Enemy) = (saved.Look, saved.Enemy?.Key);
            (Health, IsSolid, Glow, Mood) = (saved.Health, saved.IsSolid, saved.Glow, saved.Mood);
        }

        public string Level { get; set; }
        public Vec2 Position { get; set; }
        public Look Look { get; }
        /// <summary>The key of its <see cref="Baked.Enemy"/>, if it is one.</summary>
        public string? Enemy { get; set; }
        public double Health { get; set; } = 1;
        public bool IsSolid { get; set; }
        public double Glow { get; set; }
        public string Mood { get; set; } = "";

        public void MoveTowards(Vec2 target, double reach)
        {
            double x = target.X - Position.X, y = target.Y - Position.Y, gap = Math.Sqrt(x * x + y * y);
            Position = gap <= reach ? target : new Vec2(Position.X + x * reach / gap, Position.Y + y * reach / gap);
        }

        public JsonValue ToJson() => JsonValue.NewObject()
            .Set("level", Level).Set("x", Position.X).Set("y", Position.Y)
            .Set("look", Look.ToName()).Set("colour", "#ffffff").Set("enemy", Enemy ?? JsonValue.Absent)
            .Set("health", Health).Set("isSolid", IsSolid).Set("glow", Glow).Set("mood", Mood);
    }
}
