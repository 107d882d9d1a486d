// A `Game` is a world of scripts, with the bodies of its entities and the hero's bag. One form of plain data, the type
// `Progress`, serves both saved games and the live link.
using System;
using System.Collections.Generic;
using System.Linq;
using Baked;
using Gamebake;

namespace Lantern
{
    internal sealed class Game
    {
        private const string HeroId = "hero";

        private readonly Placement placement;
        private Dictionary<string, Body> bodies = new();

        public Game(GameContent content)
        {
            Content = content;
            placement = new Placement(this);
            World = NewWorld(null);
            foreach (ItemRef item in Settings.Hero.Carries) Give(item.Key, 1);
            LevelRef first = Settings.FirstLevel;
            var body = new Body(first.Key, first.Asset.Start, Look.Person) { Health = Settings.Hero.Health };
            Spawn("hero", HeroId, body);
            FollowContent();
        }

        public GameContent Content { get; }
        public World World { get; private set; }
        public Dictionary<string, long> Bag { get; private set; } = new();
        /// <summary>The ids that have been put in the world, so that what is gone stays gone.</summary>
        public List<string> Placed { get; private set; } = new();
        /// <summary>The seconds that the current update takes.</summary>
        public double Step { get; private set; }

        /// <summary>A view keeps its values, so it is looked up each time to follow reloads and the language.</summary>
        public Settings Settings => Content.Settings["settings"];

        public Entity Hero => World.FindEntity(HeroId)!;

        /// <summary>A quest has no body, and acts through the hero's.</summary>
        public Body BodyOf(Entity entity) => bodies.GetValueOrDefault(entity.Id) ?? bodies[HeroId];

        public void Spawn(string script, string id, Body body, in ScriptArguments variables = default)
        {
            bodies[id] = body;
            World.Spawn(script, id, variables: variables);
        }

        public void Update(double seconds)
        {
            World.Update(Step = seconds);
            foreach (Entity entity in World.GetEntities())
            {
                if (entity.Exists && BodyOf(entity).Health <= 0) entity.SendOnDeath();
            }
        }

        /// <summary>Call it after a reload, or a change of language.</summary>
        public void FollowContent() => placement.Follow();

        public void Give(string item, long count)
        {
            Bag[item] = Bag.GetValueOrDefault(item) + count;
            if (Bag[item] <= 0) Bag.Remove(item);
        }

        public void Travel(string level)
        {
            Level place = Content.Level[level];
            (BodyOf(Hero).Level, BodyOf(Hero).Position) = (level, new Vec2(place.Start.X, place.Start.Y));
            Console.WriteLine(place.Name);
        }

        public JsonValue ToJson() => JsonValue.NewObject()
            .Set("bag", Bag.Aggregate(JsonValue.NewObject(), (all, each) => all.Set(each.Key, each.Value)))
            .Set("placed", JsonValue.NewList(Placed.Select(id => (JsonValue)id)))
            .Set("bodies", bodies.Aggregate(JsonValue.NewObject(), (all, it) => all.Set(it.Key, it.Value.ToJson())));

        /// <summary>Takes the state from a save, or from a tool's edit.</summary>
        public void Take(JsonValue value)
        {
            var progress = new Progress(Content.Raw.View("Progress", value));
            if (!progress.Bodies.ContainsKey(HeroId)) throw new ArgumentException("the hero needs a body");
            Bag = progress.Bag.ToDictionary(each => each.Key, each => each.Value);
            Placed = progress.Placed.ToList();
            bodies = progress.Bodies.ToDictionary(each => each.Key, each => new Body(each.Value));
        }

        /// <summary>Runs a method of <c>Progress</c> for a tool.</summary>
        public JsonValue Call(string method, JsonValue arguments)
        {
            if (method == "give") Give(arguments["item"].AsString(), arguments["count"].AsInt64());
            else Travel(arguments["level"].AsString());
            return JsonValue.Absent;
        }

        public string Save() => JsonValue.NewObject()
            .Set("progress", Convert.ToBase64String(Content.Raw.EncodeSave("Progress", ToJson())))
            .Set("world", World.Save())
            .ToString();

        public void Restore(string saved)
        {
            JsonValue parts = JsonValue.Parse(saved), before = ToJson();
            // The bodies come first, since scripts may ask for them as the world is restored.
            Take(Content.Raw.DecodeSave("Progress", Convert.FromBase64String(parts["progress"].AsString())));
            try
            {
                World = NewWorld(parts["world"].AsString());
            }
            catch
            {
                Take(before);
                throw;
            }
            placement.Forget();
            FollowContent();
        }

        private World NewWorld(string? saved) => new World(Content.Raw, new WorldOptions
        {
            Natives = new Host(this).ToNatives(),
            Saved = saved,
            OnDestroy = entity => bodies.Remove(entity.Id),
        });
    }
}
