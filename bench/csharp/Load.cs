// Reads the benchmark's units through generated views, or through System.Text.Json. Each way starts from the files, and
// adds up the same values. The program does its work twice, and prints the sum and the milliseconds of each time.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Text.Json;
using System.Text.Json.Serialization;
using Baked;

internal static class Load
{
    private static void Main(string[] args)
    {
        string key = args[1];
        Func<double> work = args[0] switch
        {
            "first" => () => GameContent.Load("build").Unit[key].Level,
            "classesFirst" => () => ReadClasses()[key].Level,
            "documentFirst" => () => ReadDocument().RootElement.GetProperty(key).GetProperty("level").GetInt32(),
            "all" => SumViews,
            "classesAll" => SumClasses,
            _ => SumDocument,
        };
        double sum = 0;
        var times = new double[2];
        for (int i = 0; i < times.Length; i++)
        {
            GC.Collect();
            var watch = Stopwatch.StartNew();
            sum = work();
            times[i] = watch.Elapsed.TotalMilliseconds;
        }
        Console.WriteLine($"{Math.Round(sum)} {times[0]} {times[1]}");
    }

    private static double SumViews()
    {
        double sum = 0;
        foreach (var (key, unit) in GameContent.Load("build").Unit) sum += key.Length + Sum(unit);
        return sum;
    }

    private static double Sum(Unit unit)
    {
        double sum = unit.Name.Length + unit.Description.Length + unit.Level + (unit.Flying ? 1 : 0);
        var (stats, spawn) = (unit.Stats, unit.Spawn);
        sum += unit.Element == UnitElement.Fire ? 1 : 0;
        sum += stats.Health + stats.Mana + stats.Armor + stats.Speed + stats.Sight + spawn.X + spawn.Y + spawn.Radius;
        foreach (string tag in unit.Tags) sum += tag.Length;
        foreach (var attack in unit.Attacks)
        {
            sum += attack.Name.Length + attack.Damage + attack.Range + attack.Cooldown;
            sum += attack.Element == UnitAttackElement.Fire ? 1 : 0;
        }
        foreach (var loot in unit.Loot) sum += loot.Item.Length + loot.Chance + loot.Most;
        foreach (int point in unit.Curve) sum += point;
        return sum;
    }

    private static Dictionary<string, UnitClass> ReadClasses()
    {
        var options = new JsonSerializerOptions { IncludeFields = true };
        options.PropertyNamingPolicy = JsonNamingPolicy.CamelCase;
        options.Converters.Add(new JsonStringEnumConverter(JsonNamingPolicy.CamelCase));
        return JsonSerializer.Deserialize<Dictionary<string, UnitClass>>(File.ReadAllBytes("all.json"), options)!;
    }

    private static double SumClasses()
    {
        double sum = 0;
        foreach (var (key, unit) in ReadClasses()) sum += key.Length + Sum(unit);
        return sum;
    }

    private static double Sum(UnitClass unit)
    {
        double sum = unit.Name.Length + unit.Description.Length + unit.Level + (unit.Flying ? 1 : 0);
        var (stats, spawn) = (unit.Stats, unit.Spawn);
        sum += unit.Element == UnitElement.Fire ? 1 : 0;
        sum += stats.Health + stats.Mana + stats.Armor + stats.Speed + stats.Sight + spawn.X + spawn.Y + spawn.Radius;
        foreach (string tag in unit.Tags) sum += tag.Length;
        foreach (var attack in unit.Attacks)
        {
            sum += attack.Name.Length + attack.Damage + attack.Range + attack.Cooldown;
            sum += attack.Element == UnitElement.Fire ? 1 : 0;
        }
        foreach (var loot in unit.Loot) sum += loot.Item.Length + loot.Chance + loot.Most;
        foreach (int point in unit.Curve) sum += point;
        return sum;
    }

    private static JsonDocument ReadDocument() => JsonDocument.Parse(File.ReadAllBytes("all.json"));

    private static double SumDocument()
    {
        double sum = 0;
        JsonElement units = ReadDocument().RootElement;
        foreach (JsonProperty unit in units.EnumerateObject()) sum += unit.Name.Length + Sum(unit.Value);
        return sum;
    }

    /// <summary>Goes through the members in their order, which is quicker than asking for each by its name.</summary>
    private static double Sum(JsonElement value)
    {
        double sum = 0;
        switch (value.ValueKind)
        {
            case JsonValueKind.Object:
                foreach (JsonProperty member in value.EnumerateObject())
                {
                    sum += !member.NameEquals("element") ? Sum(member.Value) : member.Value.ValueEquals("fire") ? 1 : 0;
                }
                return sum;
            case JsonValueKind.Array:
                foreach (JsonElement item in value.EnumerateArray()) sum += Sum(item);
                return sum;
            case JsonValueKind.String: return value.GetString()!.Length;
            case JsonValueKind.Number: return value.GetDouble();
            default: return value.GetBoolean() ? 1 : 0;
        }
    }

#pragma warning disable CS0649 // The serializer sets these fields.
    private sealed class UnitClass
    {
        public string Name = null!;
        public string Description = null!;
        public int Level;
        public bool Flying;
        public UnitElement Element;
        public string[] Tags = null!;
        public Stats Stats = null!;
        public Spawn Spawn = null!;
        public Attack[] Attacks = null!;
        public Loot[] Loot = null!;
        public int[] Curve = null!;
    }

    private sealed class Stats
    {
        public int Health, Mana, Armor;
        public double Speed, Sight;
    }

    private sealed class Spawn
    {
        public double X, Y, Radius;
    }

    private sealed class Attack
    {
        public string Name = null!;
        public int Damage;
        public double Range, Cooldown;
        public UnitElement Element;
    }

    private sealed class Loot
    {
        public string Item = null!;
        public double Chance;
        public int Most;
    }
}
