// Plays a plan on a world, and gives a log of all that happened. tests/support/world-plans.ts does the same in
// JavaScript, and describes a plan.
using System;
using System.Collections.Generic;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake.Tests
{
    internal sealed class Worlds
    {
        private readonly JsonValue log = JsonValue.NewList();
        private readonly List<Action> tasks = new();
        private readonly Dictionary<string, double> health = new();
        private readonly JsonValue plan;
        private Library library = null!;
        private World world = null!;

        private Worlds(JsonValue plan) => this.plan = plan;

        internal static string Answer(string request)
        {
            var player = new Worlds(JsonValue.Parse(request));
            try
            {
                foreach (JsonValue step in player.plan["steps"].Items)
                {
                    player.Play(step[0].AsString(), step);

                    // No world opens if its natives are missing.
                    if (player.world is null) break;
                }
            }
            catch (ContentException refusal)
            {
                player.Log("refused", refusal.Message);
            }
            return player.log.ToString();
        }

        /// <summary>Opens a build that is given as its files in base64.</summary>
        internal static Content ContentOf(JsonValue files) =>
            Content.Load(file => Convert.FromBase64String(files[file].AsString()));

        private static Library LibraryOf(JsonValue build)
        {
            Content content = ContentOf(build["files"]);
            if (build["bytecode"].IsAbsent) return Library.Of(content);
            return new Library(new Assets(content), new[] { ScriptReader.Read("main", build["bytecode"]) });
        }

        private static ScriptValue ValueOf(JsonValue json) => json.Kind switch
        {
            ValueKind.Number => json.AsDouble(),
            ValueKind.Boolean => json.AsBoolean(),
            ValueKind.String => json.AsString(),
            ValueKind.List => ScriptValue.List(json.Items, ValueOf),
            _ => ScriptValue.Null,
        };

        private static ScriptArguments ArgumentsOf(JsonValue json)
        {
            var arguments = new ScriptArguments();
            foreach (var (name, value) in json.Members) arguments[name] = ValueOf(value);
            return arguments;
        }

        private static JsonValue Plain(ScriptValue value) => value.Kind switch
        {
            ScriptValueKind.Number => value.AsNumber(),
            ScriptValueKind.Bool => value.AsBool(),
            ScriptValueKind.Text => value.AsString(),
            ScriptValueKind.Vec2 => JsonValue.NewObject().Set("x", value.X).Set("y", value.Y),
            ScriptValueKind.Vec3 => JsonValue.NewObject().Set("x", value.X).Set("y", value.Y).Set("z", value.Z),
            ScriptValueKind.List => JsonValue.NewList(value.AsList(Plain)),
            ScriptValueKind.Entity => value.AsEntity()!.Id,
            ScriptValueKind.Asset => value.AsAsset().ToJson(),
            _ => JsonValue.Null,
        };

        private static JsonValue Plain(NativeArguments arguments) =>
            arguments.Names.Aggregate(JsonValue.NewObject(), (json, name) => json.Set(name, Plain(arguments[name])));

        private static ScriptLimits LimitsOf(JsonValue given)
        {
            var limits = new ScriptLimits();
            foreach (var (name, value) in given.Members)
            {
                var property = typeof(ScriptLimits).GetProperty(char.ToUpperInvariant(name[0]) + name.Substring(1))!;
                property.SetValue(limits, Convert.ChangeType(value.AsDouble(), property.PropertyType));
            }
            return limits;
        }

        private void Log(params JsonValue[] entry) => log.Add(JsonValue.NewList(entry));

        private void Log(Quest quest)
        {
            string status = $"{quest.Status}".ToLowerInvariant();
            Log(quest.Name, quest.Sector, status, quest.State, quest.Description, quest.Step, quest.Error?.Message);
        }

        private void Play(string action, JsonValue step)
        {
            Entity Named() => world.Machine.Population.ById.Find(step[1].AsString())!;
            try
            {
                switch (action)
                {
                    case "open":
                        library = LibraryOf(step[1]);
                        Start(step.Items.Count > 2 ? step[2].AsString() : null);
                        break;
                    case "restore": Start(world.Save()); break;
                    case "reload":
                        IEnumerable<string> warnings = world.Reload(library = LibraryOf(step[1]), step[2].IsTrue);
                        Log("warnings", JsonValue.NewList(warnings.Select(line => (JsonValue)line)));
                        break;
                    case "save": Log("saved", world.Save()); break;
                    case "spawn":
                        world.Spawn(step[1].AsString(), step[2].AsString(), null, ArgumentsOf(step[3]));
                        break;
                    case "send": Log("result", Plain(Named().Send(step[2].AsString(), ArgumentsOf(step[3])))); break;
                    case "broadcast": world.Broadcast(step[1].AsString(), ArgumentsOf(step[2])); break;
                    case "get": Log("value", Plain(Named().Get(step[2].AsString()))); break;
                    case "set": Named().Set(step[2].AsString(), ValueOf(step[3])); break;
                    case "destroy": Named().Destroy(); break;
                    case "restart": Restart(step[1].AsString()); break;
                    case "language": library.Assets.Content.SetLanguage(step[1].AsString()); break;
                    case "quests": world.GetQuests().ToList().ForEach(Log); break;
                    case "update":
                        Action[] open = tasks.ToArray();
                        tasks.Clear();
                        foreach (Action finish in open) finish();
                        world.Update(1);
                        break;
                    default: throw new NotSupportedException(action);
                }
            }
            catch (ArgumentException mistake) when (mistake.GetType() == typeof(ArgumentException))
            {
                Log("thrown", mistake.Message);
            }
        }

        private void Restart(string quest)
        {
            using Machine.GameCall call = world.Machine.EnterFromGame();
            world.Machine.Quests.Restart(quest);
        }

        private void Start(string? saved)
        {
            tasks.Clear();

            // A script remembers the natives that it has found, so a restored world must have the same ones.
            Natives natives = world?.Machine.Options.Natives ?? Host();
            world = new World(library, new WorldOptions
            {
                Natives = natives,
                Saved = saved,
                Seed = plan["seed"].AsDouble(),
                Limits = LimitsOf(plan["limits"]),
                Print = text => Log("print", text),
                OnError = error => Log("error", error.EntityId, error.File, error.Line, error.Stack),
                OnDestroy = entity => Log("destroyed", entity.Id),
            });
            foreach (Loss loss in world.Lost)
            {
                Log("lost", loss.EntityId, $"{loss.Kind}".ToLowerInvariant(), loss.Name, loss.Message);
            }
        }

        private Natives Host()
        {
            Natives natives = new Natives()
                .AddFunction("Echo", (_, args) =>
                    string.Concat(Enumerable.Repeat(args["text"].AsString(), (int)args["times"].AsNumber())))
                .AddAction("Grow", (_, args) =>
                {
                    args["amount"] = args["amount"].AsNumber() + 1;
                    args["at"] = new Vec2(args["at"].AsVec2().X + 1, args["at"].AsVec2().Y);
                    args["tags"] = ScriptValue.List(args["tags"].AsList().Append("grown").ToArray());
                })
                .AddFunction("Describe", (self, args) => self.Id + " " + Plain(args)
                    .Set("who", args["who"].AsEntity()?.Id ?? JsonValue.Absent)
                    .Set("weapon", args["weapon"].AsAsset()["damage"].ToJson()))
                .AddFunction("Best", (_, _) => "bow")
                .AddAction(
                    "Poke", (_, args) => args["who"].AsEntity()!.Send("OnHit", new ScriptArguments { ["damage"] = 1 }))
                .AddAction("Throw", (_, _) => throw new InvalidOperationException("it broke"))
                .AddFunction("Lie", (_, _) => "seven")
                .AddWaiting("Ask", (self, args, task) =>
                {
                    task.OnCancel(() => Log("cancelled", self.Id));
                    tasks.Add(() => task.Finish(args["answer"]));
                })
                .AddWaiting("Hurry", (_, _, task) => task.Finish())
                .AddProperty(
                    "health",
                    self => health.GetValueOrDefault(self.Id, 10),
                    (self, value) => health[self.Id] = value.AsNumber())
                .AddProperty("position", _ => new Vec2(1, 2));
            foreach (string name in new[] { "Hide", "Show", "Lock", "Unlock" })
            {
                natives.AddAction(name, (self, args) => Log(name, self.Id, Plain(args)));
            }
            return natives;
        }
    }
}
