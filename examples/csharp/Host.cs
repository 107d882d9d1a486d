// The natives of content/scripts/game.zephyr. `IScriptHost` is generated from that file.
using System;
using Baked;
using Gamebake;

namespace Lantern
{
    internal sealed class Host : IScriptHost
    {
        private readonly Game game;

        public Host(Game game) => this.game = game;

        public Vec2 GetPosition(Entity self) => game.BodyOf(self).Position;
        public void SetPosition(Entity self, Vec2 value) => game.BodyOf(self).Position = value;
        public double GetHealth(Entity self) => game.BodyOf(self).Health;
        public void SetHealth(Entity self, double value) => game.BodyOf(self).Health = value;
        public bool GetIsSolid(Entity self) => game.BodyOf(self).IsSolid;
        public void SetIsSolid(Entity self, bool value) => game.BodyOf(self).IsSolid = value;
        public double GetGlow(Entity self) => game.BodyOf(self).Glow;
        public void SetGlow(Entity self, double value) => game.BodyOf(self).Glow = value;
        public string GetMood(Entity self) => game.BodyOf(self).Mood;
        public void SetMood(Entity self, string value) => game.BodyOf(self).Mood = value;

        public void Walk(Entity self, WalkArguments args) =>
            game.BodyOf(self).MoveTowards(args.Target, args.Speed * game.Step);

        public bool Sees(Entity self, SeesArguments args) =>
            args.Other != null && game.BodyOf(args.Other).Level == game.BodyOf(self).Level;

        public void Say(Entity self, SayArguments args, NativeTask task)
        {
            Console.WriteLine(args.Text);
            task.Finish();
        }

        public bool Carries(Entity self, CarriesArguments args) =>
            args.Item is Item item && game.Bag.ContainsKey(item.Id);

        public void Give(Entity self, GiveArguments args)
        {
            if (args.Item is not Item item) return;
            game.Give(item.Id, (long)args.Count);
            Console.WriteLine($"{item.Name}. {item.Description}");
        }

        public void Take(Entity self, TakeArguments args)
        {
            if (args.Item is Item item) game.Give(item.Id, -1);
        }

        // A level has no field for its key, so the argument is read without its type.
        public bool IsIn(Entity self, IsInArguments args) =>
            args.Raw["level"].AsAssetKey() == game.BodyOf(game.Hero).Level;

        public void Travel(Entity self, TravelArguments args)
        {
            if (args.Raw["level"].AsAssetKey() is string level) game.Travel(level);
        }

        // A console has no sound, interface or camera.
        public void Play(Entity self, PlayArguments args) { }
        public void HideUi(Entity self) { }
        public void ShowUi(Entity self) { }
        public void PanTo(Entity self, PanToArguments args, NativeTask task) => task.Finish();
        public void PanBack(Entity self, NativeTask task) => task.Finish();
    }
}
