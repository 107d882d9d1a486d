// Runs what the player types.
using System;
using System.IO;
using System.Linq;
using Baked;
using Gamebake;

namespace Lantern
{
    internal sealed class Commands
    {
        public const string Help = "look, touch <id>, talk <id>, hit <id>, language <tag>, save, load, quit";

        private readonly Game game;
        private readonly string saveFile;

        public Commands(Game game, string saveFile) => (this.game, this.saveFile) = (game, saveFile);

        private Body Hero => game.BodyOf(game.Hero);

        /// <summary>Returns whether the game goes on.</summary>
        public bool Run(string line)
        {
            string[] words = line.Trim().Split(' ');
            try
            {
                switch (words[0])
                {
                    case "quit": return false;
                    case "look": Look(); break;
                    case "touch": Approach(words[^1])?.SendOnTouch(); break;
                    case "talk": Approach(words[^1])?.SendOnTalk(); break;
                    case "hit": Approach(words[^1])?.SendOnHit(Damage(), by: game.Hero); break;
                    case "language": SetLanguage(words[^1]); break;
                    case "save": Save(); break;
                    case "load": Load(); break;
                    default: Console.WriteLine(Help); break;
                }
            }
            catch (Exception cause) when (cause is ContentException or IOException or FormatException)
            {
                Console.WriteLine(cause.Message);
            }
            return true;
        }

        private void Look()
        {
            Entity[] here = game.World.GetEntities().Where(each => game.BodyOf(each).Level == Hero.Level).ToArray();
            int foes = here.Count(each => game.BodyOf(each).Enemy != null);
            string count = game.Content.Raw.Format(game.Settings.Labels["foes"], ("n", foes));
            Console.WriteLine($"{game.Content.Level[Hero.Level].Name}. {count}");
            foreach (Entity entity in here)
            {
                Console.WriteLine($"  {entity.Id,-14} {entity.State,-8} {Describe(entity)}".TrimEnd());
            }
            foreach (Quest quest in game.World.GetQuests().Where(each => each.Status == QuestStatus.Active))
            {
                Console.WriteLine($"  > {quest.Step ?? quest.Description}");
            }
        }

        private string Describe(Entity entity)
        {
            Body body = game.BodyOf(entity);
            if (body.Enemy != null && game.Content.Enemy.TryGetValue(body.Enemy, out Enemy enemy))
            {
                return $"{enemy.Name} {body.Health}/{enemy.Health}";
            }
            if (entity != game.Hero) return "";
            var carried =
                game.Content.Item.Where(each => game.Bag.ContainsKey(each.Key)).Select(each => each.Value.Name);
            return $"{body.Health}/{game.Settings.Hero.Health}, {string.Join(", ", carried)}";
        }

        private Entity? Approach(string id)
        {
            if (game.World.FindEntity(id) is Entity entity && game.BodyOf(entity).Level == Hero.Level)
            {
                Hero.Position = game.BodyOf(entity).Position;
                return entity;
            }
            Console.WriteLine($"there is no {id} here");
            return null;
        }

        /// <summary>Returns the most that anything in the bag can do.</summary>
        private long Damage() => game.Content.Item
            .Where(each => game.Bag.ContainsKey(each.Key))
            .Max(each => each.Value.Ability?.Asset.Effects.Sum(effect => effect.AsHurt?.Amount)) ?? 0;

        private void SetLanguage(string tag)
        {
            game.Content.Raw.SetLanguage(tag);
            game.FollowContent();
            Console.WriteLine(game.Settings.Title);
        }

        private void Save()
        {
            File.WriteAllText(saveFile, game.Save());
            Console.WriteLine(game.Settings.Labels["saved"]);
        }

        private void Load()
        {
            game.Restore(File.ReadAllText(saveFile));
            Console.WriteLine(game.Settings.Labels["loaded"]);
        }
    }
}
