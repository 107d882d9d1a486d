// Uses the generated code of the project `armoury` by name, as a game does. Each method gives what it has read.
using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Armoury;
using Gamebake;

internal static class Examples
{
    public static object?[] Values(JsonValue request)
    {
        Weapon axe = Load(request).Weapon["axe"];
        int damage = axe.Damage;
        ReadOnlySpan<float> curve = axe.Curve;
        return new object?[]
        {
            damage, axe.Element == WeaponElement.DarkMagic, axe.Element.ToName(), axe.Note, axe.HasNote,
            curve.ToArray()[1], axe.Offset?.Item2, axe.Offset?.Rest[0], axe.Prices["gold"], axe.Prices.ContainsKey("iron"),
            axe.Effects[0].Kind == WeaponEffectKind.Stun, axe.Effects[0].AsStun?.Seconds, axe.Effects[0].AsHeal,
            axe.Effects.Count(effect => effect.AsHeal != null), axe.Extra["any"][0].AsInt32(),
        };
    }

    public static object?[] Links(JsonValue request)
    {
        string build = request["build"].AsString();
        Task<byte[]> Read(string file) => Task.FromResult(File.ReadAllBytes(Path.Combine(build, file)));
        GameContent content = GameContent.LoadAsync(Read).Result;
        Weapon axe = content.Weapon["axe"], none = content.Weapon["none"];
        return new object?[]
        {
            axe.Upgrade?.Asset.Damage, none.Upgrade?.Key, none.Upgrade?.Exists, axe.Drop?.AsWeapon,
            none.Drop?.AsWeapon?.Damage, axe.Spare?.Exists, none.Spare?.AsWeapon?.Damage,
            Encoding.UTF8.GetString(Load(request).Weapon["axe"].Icon!.Value.Read()),
            Encoding.UTF8.GetString(axe.Drop!.Value.AsArmor!.Value.Icon.ReadAsync().Result),
        };
    }

    public static object DanglingReference(JsonValue request) => Load(request).Weapon["none"].Upgrade!.Value.Asset;

    public static object MissingMember(JsonValue request) => Load(request).Weapon["axe"].Prices["gild"];

    public static object[] AfterSwap(JsonValue request)
    {
        GameContent content = Load(request);
        AssetsView<Weapon> weapons = content.Weapon;
        Weapon before = weapons["axe"];
        Gamebake.Tests.Swaps.Swap(content, request["later"].AsString());
        return new object[] { before.Damage, weapons["axe"].Damage, before.Upgrade!.Value.Asset.Damage };
    }

    public static string?[] InFrench(JsonValue request)
    {
        GameContent content = Load(request);
        var (helm, axe) = (content.Armor["helm"], content.Weapon["axe"]);
        content.Raw.SetLanguage("fr");
        return new[] { helm.Names[0], content.Armor["helm"].Names[0], axe.Drop?.AsArmor?.Names[0] };
    }

    public static object[] Garbage(JsonValue request)
    {
        GameContent content = Load(request);
        double first = ReadAllButText(content);
        long before = GC.GetAllocatedBytesForCurrentThread();
        double second = ReadAllButText(content);
        int allocated = (int)(GC.GetAllocatedBytesForCurrentThread() - before);
        return new object[] { first, second, allocated };
    }

    public static string[] Scripts(JsonValue request)
    {
        GameContent content = Load(request);
        var smithy = new Smithy();
        var world = new World(content, new WorldOptions
        {
            Natives = smithy.ToNatives(),
            Print = smithy.Heard.Add,
            OnError = error => smithy.Heard.Add(error.Message),
        });
        Entity smith = world.Spawn("smith");
        smith.SendOnOrder(content.Weapon["axe"]);
        smithy.Question.Finish(true);
        world.Update(1);
        smithy.Heard.Add(smithy.GetHealth(smith).ToString());
        world.BroadcastOnPush();
        return smithy.Heard.ToArray();
    }

    private static GameContent Load(JsonValue request) => GameContent.Load(request["build"].AsString());

    private static double ReadAllButText(GameContent content)
    {
        double sum = content.Weapon["axe"].Upgrade!.Value.Asset.Damage;
        foreach (EntryView<Weapon> entry in content.Weapon)
        {
            Weapon weapon = entry.Value;
            sum += weapon.Damage + (weapon.Offset?.Item1 ?? 0) + (weapon.Drop?.AsWeapon?.Damage ?? 0);
            sum += weapon.Element == WeaponElement.Ice ? 1 : 0;
            sum += weapon.Prices.TryGetValue("gold", out long price) ? price : 0;
            sum += weapon.Curve.Length;
            foreach (EntryView<long> each in weapon.Prices) sum += each.Value;
            foreach (WeaponEffect effect in weapon.Effects) sum += effect.AsStun?.Seconds ?? 0;
        }
        return sum;
    }
}
