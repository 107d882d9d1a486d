// Damages a build or a save at random, again and again, and reads all of it. It counts how each attempt ends. Any
// exception but the runtime's own ends the process, and so fails the test.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Gamebake.Tests
{
    internal sealed class Damage
    {
        private static readonly JsonValue[] Oddities =
        {
            JsonValue.Absent, JsonValue.Null, true, -1, 0, 1, 2, 3, 5, 0.5, 40000, int.MaxValue, 1e300, "",
            "value", "string", "int8", "uint64", "packed", "plain", "entry", "union", "tuple", "enum", "object",
            "main", "../x",
        };

        private static readonly int[] OddOffsets = { 0, 4, 8, -1, -4, int.MaxValue, int.MinValue };

        private readonly Dictionary<string, byte[]> files = new();
        private readonly Random random;
        private readonly JsonValue request;

        private Damage(JsonValue request)
        {
            this.request = request;
            random = new Random(request["seed"].AsInt32());
        }

        internal static string Answer(string request) =>
            Loader.OnSmallStack(() => new Damage(JsonValue.Parse(request)).Run());

        private static IEnumerable<JsonValue> Containers(JsonValue value) => value.Kind switch
        {
            ValueKind.List when value.Items.Count > 0 => value.Items.SelectMany(Containers).Prepend(value),
            ValueKind.Object when value.Members.Count > 0 =>
                value.Members.SelectMany(each => Containers(each.Value)).Prepend(value),
            _ => Array.Empty<JsonValue>(),
        };

        private static void ReadAll(Content content)
        {
            foreach (string language in content.Languages)
            {
                content.SetLanguage(language);
                content.Format("{n, plural, other {#}} {n, number, percent}", ("n", -12345.678));
                foreach (string type in content.Types)
                {
                    foreach (var (key, value) in content[type]) _ = (value.ToJson(), content[type].Find(key)["a"].Kind);
                    _ = (content[type].Keys, content[type].Count);
                }
            }
        }

        private string Run()
        {
            string part = request["part"].AsString();
            Content sound = Content.Load(Read);
            JsonValue outcomes = JsonValue.NewObject();
            for (int round = 0; round < request["rounds"].AsInt32(); round++)
            {
                string outcome = "read";
                try
                {
                    if (part == "save") DamageSave(sound);
                    else ReadAll(OpenDamaged(part));
                }
                catch (ContentException failure)
                {
                    outcome = failure.Code.ToString();
                }
                outcomes[outcome] = 1 + (outcomes[outcome].IsAbsent ? 0 : outcomes[outcome].AsInt32());
            }
            return outcomes.ToString();
        }

        private T OneOf<T>(IReadOnlyList<T> items) => items[random.Next(items.Count)];

        private byte[] Read(string file) =>
            files.TryGetValue(file, out byte[]? bytes)
                ? bytes
                : files[file] = File.ReadAllBytes(Path.Combine(request["build"].AsString(), file));

        private Content OpenDamaged(string part)
        {
            JsonValue manifest = JsonReader.Parse(Read(Manifest.FileName));
            var stored = Containers(manifest)
                .Where(each => each["file"].Kind == ValueKind.String && !each["count"].IsAbsent)
                .ToList();
            JsonValue listing = part == "pack" ? OneOf(stored) : manifest["model"];
            string file = listing["file"].AsString();
            string model = Encoding.UTF8.GetString(Read(manifest["model"]["file"].AsString()));
            byte[] bytes = part == "pack"
                ? WithBadBytes(Read(file))
                : part == "model" ? WithBadJson(Read(file)) : Read(file);
            listing["size"] = bytes.Length;
            byte[] listed = Encoding.UTF8.GetBytes(manifest.ToString());
            if (part == "manifest") listed = random.Next(8) == 0 ? WithBadBytes(listed) : WithBadJson(listed);
            LoadOptions options =
                new LoadOptions { AllowUnknownMembers = true }.Expecting(random.Next(2) == 0 ? model : null);
            return Content.Load(
                name => name == Manifest.FileName ? listed : name == file ? bytes : Read(name), options);
        }

        /// <summary>The checksum is made right again, since it would otherwise stop nearly all damage.</summary>
        private void DamageSave(Content content)
        {
            string type = OneOf(content.Types);
            byte[] save = content.EncodeSave(type, OneOf(content[type].ToList()).Value.ToJson());
            int size = BitConverter.ToInt32(save, 12);
            byte[] layout = save.Skip(16).Take(size).ToArray(), blob = save.Skip(16 + ((size + 7) & ~7)).ToArray();
            if (random.Next(2) == 0) layout = WithBadJson(layout);
            else blob = WithBadBytes(blob);
            byte[] summed = BitConverter.GetBytes(layout.Length)
                .Concat(layout)
                .Concat(new byte[-layout.Length & 7])
                .Concat(blob)
                .ToArray();
            uint hash = summed.Aggregate(Checksum.FnvBasis, (sum, each) => (sum ^ each) * Checksum.FnvPrime);
            content.DecodeSave(type, save.Take(8).Concat(BitConverter.GetBytes(hash)).Concat(summed).ToArray());
        }

        private byte[] WithBadBytes(byte[] sound)
        {
            byte[] bytes = sound.Take(random.Next(10) == 0 ? 1 + random.Next(sound.Length) : sound.Length).ToArray();
            for (int left = 1 + random.Next(4); left > 0; left--)
            {
                int at = random.Next(bytes.Length);
                if (random.Next(2) == 0 || (at | 3) >= bytes.Length) bytes[at] = (byte)random.Next(256);
                else BitConverter.GetBytes(OneOf(OddOffsets)).CopyTo(bytes, at & ~3);
            }
            return bytes;
        }

        private byte[] WithBadJson(byte[] sound)
        {
            JsonValue json = JsonReader.Parse(sound);
            var containers = Containers(json).ToList();
            JsonValue victim = OneOf(containers);
            JsonValue odd = random.Next(6) == 0 ? OneOf(containers).Clone() : OneOf(Oddities);
            // The name of another object's member may be one that the victim should not have.
            JsonValue named = random.Next(3) > 0 ? victim : OneOf(containers.FindAll(each => each.Kind == victim.Kind));
            if (victim.Kind == ValueKind.List) victim[random.Next(victim.Items.Count)] = odd;
            else victim[OneOf(named.Members).Key] = odd;
            return Encoding.UTF8.GetBytes(json.ToString());
        }
    }
}
