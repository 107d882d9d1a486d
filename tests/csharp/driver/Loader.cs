// Opens a build and makes calls on it, as tests/support/both-loaders.ts does with the JavaScript loader.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Gamebake.Tests
{
    internal sealed class Loader
    {
        private readonly Stack<Action> unfinishedReads = new();
        private readonly List<string> reads = new();
        private readonly bool isAsync;
        private string folder;
        private Content content = null!;

        private Loader(JsonValue request)
        {
            folder = request["build"].AsString();
            isAsync = request["isAsync"].IsTrue;
        }

        internal static string Answer(string request) => OnSmallStack(() =>
        {
            JsonValue json = JsonValue.Parse(request);
            var loader = new Loader(json);
            return JsonValue.NewList(json["calls"].Items.Select(loader.Try)).ToString();
        });

        /// <summary>Runs on a stack as small as a game's main thread has on Windows, under a hostile culture.</summary>
        internal static string OnSmallStack(Func<string> work)
        {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat = new NumberFormatInfo { NegativeSign = "~", NumberDecimalSeparator = "," };
            string answer = "";
            var thread = new Thread(() =>
            {
                CultureInfo.CurrentCulture = culture;
                answer = work();
            }, 1 << 20);
            thread.Start();
            thread.Join();
            return answer;
        }

        internal static string[]? Strings(JsonValue list) =>
            list.Kind == ValueKind.List ? list.Items.Select(item => item.AsString()).ToArray() : null;

        /// <summary>Replaces each object that has the one member <c>$big</c> by that integer.</summary>
        internal static JsonValue WithBigIntegers(JsonValue value)
        {
            if (!value["$big"].IsAbsent)
            {
                return JsonValue.BigInteger(decimal.Parse(value["$big"].AsString(), CultureInfo.InvariantCulture));
            }
            if (value.Kind == ValueKind.List) return JsonValue.NewList(value.Items.Select(WithBigIntegers));
            if (value.Kind != ValueKind.Object) return value;
            return value.Members.Aggregate(
                JsonValue.NewObject(), (all, each) => all.Set(each.Key, WithBigIntegers(each.Value)));
        }

        private static JsonValue List(IEnumerable<string> texts) =>
            JsonValue.NewList(texts.Select(text => (JsonValue)text));

        private static JsonValue Printed(JsonValue value)
        {
            var text = new StringWriter();
            Cli.Dump.Write(text, value, "\n");
            return text.ToString();
        }

        private JsonValue Try(JsonValue call)
        {
            try
            {
                JsonValue Argument(int index) => index < call.Items.Count ? call[index] : JsonValue.Absent;
                string first = Argument(1).Kind == ValueKind.String ? call[1].AsString() : "";
                return Change(call[0].AsString(), first, Argument(1))
                    ? JsonValue.Null
                    : Ask(call[0].AsString(), first, Argument(2));
            }
            catch (ContentException failure)
            {
                string code =
                    string.Concat(failure.Code.ToString().Select(each => each < 'a' ? "-" + each : "" + each));
                return JsonValue.NewObject()
                    .Set("code", code.Substring(1).ToLowerInvariant())
                    .Set("message", failure.Message);
            }
        }

        private bool Change(string name, string text, JsonValue value)
        {
            if (name == "open") Open(value);
            else if (name == "replaceBy") folder = text;
            else if (name == "unloadPackage") content.UnloadPackage(text);
            else if (name == "loadPackage")
            {
                Either(() => content.LoadPackage(text), () => content.LoadPackageAsync(text));
            }
            else if (name == "setLanguage")
            {
                Either(() => content.SetLanguage(text), () => content.SetLanguageAsync(text));
            }
            else if (name == "loadTypes")
            {
                Either(() => content.LoadTypes(Strings(value)), () => content.LoadTypesAsync(Strings(value)));
            }
            else if (name == "loadTogether")
            {
                Finish(Task.WhenAll(Strings(value)!.Select(each => content.LoadPackageAsync(each))));
            }
            else return false;
            return true;
        }

        private JsonValue Ask(string name, string text, JsonValue value) => name switch
        {
            "reads" => TakeReads(),
            "get" => Printed(content[text][value.AsString()].ToJson()),
            "find" => Printed(content[text].Find(value.AsString()).ToJson()),
            "keys" => List(content[text].Keys),
            "all" => Printed(JsonValue.NewList(content[text].Select(entry => entry.Value.ToJson()))),
            "allByName" => Printed(JsonValue.NewList(content[text].Select(entry => ByName(entry.Value)))),
            "readFile" =>
                Convert.ToBase64String(isAsync ? Finish(content.ReadFileAsync(text)).Result : content.ReadFile(text)),
            "fileData" => Printed(content.FileData(text)),
            "languages" => List(content.Languages.Prepend(content.Language)),
            "format" => content.Format(text, value.Members.Select(each => (each.Key, each.Value)).ToArray()),
            "progressOf" => ProgressOf(text),
            "describe" => Describe(content[text].Type, 3),
            "checksum" => content.ChecksumOf(text),
            "create" => Printed(content.Create(text)),
            "encodeSave" => Convert.ToBase64String(content.EncodeSave(text, WithBigIntegers(value))),
            "decodeSave" => Printed(content.DecodeSave(text, Convert.FromBase64String(value.AsString()))),
            "saveLoop" => content.EncodeSave(text, value.Set("next", JsonValue.NewList(value))).Length,
            "unloadDuring" => UnloadDuring(content.LoadPackageAsync(text), value.AsString()),
            "view" => Printed(content.View(text, WithBigIntegers(value)).ToJson()),
            _ => throw new ArgumentException(name),
        };

        private static JsonValue Describe(ContentType? type, int depth)
        {
            if (type == null || depth == 0) return JsonValue.Null;
            var inner = type.Fields.Select(field => field.Type).Concat(type.Items).Concat(type.Choices);
            return JsonValue.NewList(
                type.Kind.ToString().ToLowerInvariant(), type.Name, type.Width, type.Tag, type.Annotations, type.Least,
                JsonValue.NewList(type.IsNullable, type.IsPacked, type.IsMap, type.IsOpen),
                List(type.Fields.Concat<VersionedName>(type.Members).Select(each => each.Name)),
                JsonValue.NewList(inner.Append(type.Item ?? type.Rest).Select(each => Describe(each, depth - 1))));
        }

        /// <summary>Copies a value as a game would read it, by looking each member up.</summary>
        private static JsonValue ByName(ContentValue value) => value.Kind switch
        {
            ValueKind.List => JsonValue.NewList(Enumerable.Range(0, value.Count).Select(i => ByName(value[i]))),
            ValueKind.Object =>
                value.Members.Aggregate(
                    JsonValue.NewObject(), (all, each) => all.Set(each.Key, ByName(value[each.Key]))),
            _ => value.ToJson(),
        };

        private void Open(JsonValue json)
        {
            LoadOptions options = new LoadOptions
            {
                Packages = Strings(json["packages"]),
                Language = json["language"].IsAbsent ? null : json["language"].AsString(),
                Lazy = json["lazy"].IsTrue,
                Verify = json["verify"].IsTrue,
                AllowUnknownMembers = json["allowUnknownMembers"].IsTrue,
            }.Expecting(json["expected"].IsAbsent ? null : json["expected"].AsString());
            content = isAsync ? Finish(Content.LoadAsync(ReadLater, options)).Result : Content.Load(Read, options);
        }

        private JsonValue ProgressOf(string package)
        {
            JsonValue reports = JsonValue.NewList();
            void Report(long done, long total) => reports.Add(JsonValue.NewList(done, total));
            Either(() => content.LoadPackage(package, Report), () => content.LoadPackageAsync(package, Report));
            return JsonValue.NewList(reports.Items.Count, reports[reports.Items.Count - 1]);
        }

        private JsonValue UnloadDuring(Task load, string package)
        {
            JsonValue outcome = Try(JsonValue.NewList("unloadPackage", package));
            Finish(load);
            return outcome;
        }

        private JsonValue TakeReads()
        {
            JsonValue files = List(reads.OrderBy(file => file, StringComparer.Ordinal));
            reads.Clear();
            return files;
        }

        private byte[] Read(string file)
        {
            reads.Add(file);
            return File.ReadAllBytes(Path.Combine(folder, file));
        }

        private async Task<byte[]> ReadLater(string file)
        {
            var turn = new TaskCompletionSource<bool>();
            unfinishedReads.Push(() => turn.SetResult(true));
            await turn.Task;
            return Read(file);
        }

        private void Either(Action now, Func<Task> later)
        {
            if (isAsync) Finish(later());
            else now();
        }

        /// <summary>
        /// Ends the reads on this thread, the last first. A task that needed another thread would not end.
        /// </summary>
        private T Finish<T>(T task) where T : Task
        {
            while (unfinishedReads.Count > 0) unfinishedReads.Pop()();
            if (!task.IsCompleted)
            {
                throw new InvalidOperationException("the task waits for something other than a read");
            }
            task.GetAwaiter().GetResult();
            return task;
        }
    }
}
