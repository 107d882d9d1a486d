// The natives of the project `armoury`, through its generated interface.
using System.Collections.Generic;
using Armoury;
using Gamebake;

internal sealed class Smithy : IScriptHost
{
    private double health = 10;

    public List<string> Heard { get; } = new List<string>();

    public NativeTask<bool> Question { get; private set; }

    public double GetHealth(Entity self) => health;

    public void SetHealth(Entity self, double value) => health = value;

    public Vec2 GetPosition(Entity self) => new Vec2(3, 4);

    public IReadOnlyList<Weapon?> Sharpen(Entity self, SharpenArguments args)
    {
        Heard.Add($"{args.Weapon?.Damage} {args.Strokes[1][1]}");
        args.Heat = 90;
        return new[] { args.Weapon?.Upgrade?.Asset };
    }

    public void Ask(Entity self, AskArguments args, NativeTask<bool> task)
    {
        Heard.Add(args.Text);
        Question = task;
    }

    public void Rest(Entity self, NativeTask task) => task.Finish();

    public void Ring(Entity self) => Heard.Add("ring");
}
