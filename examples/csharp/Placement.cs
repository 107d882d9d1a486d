// Puts what the levels list into the world, and carries a designer's changes over to what is there already.
using System.Collections.Generic;
using Baked;
using Gamebake;

namespace Lantern
{
    internal sealed class Placement
    {
        private readonly Game game;
        /// <summary>The variables that the content last gave each entity.</summary>
        private readonly Dictionary<string, ContentValue> given = new();

        public Placement(Game game) => this.game = game;

        public void Follow()
        {
            foreach (var (key, level) in game.Content.Level)
            {
                foreach (LevelThing thing in level.Things)
                {
                    Place(thing.Id, thing.Script, new Body(key, thing.At, thing.Look), thing.Raw["variables"]);
                }
                foreach (LevelEnemy placed in level.Enemies)
                {
                    Enemy enemy = placed.Enemy.Asset;
                    var body = new Body(key, placed.At, enemy.Look) { Enemy = placed.Enemy.Key, Health = enemy.Health };
                    Place(placed.Id, enemy.Script, body, enemy.Raw["variables"]);
                }
            }
        }

        /// <summary>
        /// Makes the next <see cref="Follow"/> set every variable, since a save may be older than the content.
        /// </summary>
        public void Forget() => given.Clear();

        private void Place(string id, string script, Body body, ContentValue variables)
        {
            if (!game.Placed.Contains(id))
            {
                game.Placed.Add(id);
                game.Spawn(script, id, body, ScriptArguments.From(variables));
            }
            else if (variables.HasValue && game.World.FindEntity(id) is Entity entity && entity.Script == script)
            {
                // Only what has changed is set, so that the entity keeps what its script has done since.
                foreach (var (name, value) in variables.Members)
                {
                    if (given.GetValueOrDefault(id)[name].ToString() != value.ToString()) entity.Set(name, value);
                }
            }
            given[id] = variables;
        }
    }
}
