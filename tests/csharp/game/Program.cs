// A game that is compiled with generated code. It reads a list of requests, and prints a list of answers. A request
// names either a method of `Examples`, or a namespace whose views `Mirror` is to read whole.
using System;
using System.IO;
using System.Reflection;
using System.Text;
using Gamebake;

internal static class Program
{
    private static void Main()
    {
        var utf8 = new UTF8Encoding(false);
        using var output = new StreamWriter(Console.OpenStandardOutput(), utf8);
        using var input = new StreamReader(Console.OpenStandardInput(), utf8);
        JsonValue answers = JsonValue.NewList();
        foreach (JsonValue request in JsonValue.Parse(input.ReadToEnd()).Items)
        {
            answers.Add(Mirror.OrError(() => Answer(request)));
        }
        output.Write(answers);
    }

    private static JsonValue Answer(JsonValue request)
    {
        if (!request["example"].IsAbsent)
        {
            MethodInfo example = Type.GetType("Examples")!.GetMethod(request["example"].AsString())!;
            return Mirror.Of(example.Invoke(null, new object[] { request }));
        }
        Type game = Type.GetType(request["namespace"].AsString() + ".GameContent", true)!;
        var options = new LoadOptions { AllowUnknownMembers = !request["allowUnknownMembers"].IsAbsent };
        MethodInfo load = game.GetMethod("Load", new[] { typeof(string), typeof(LoadOptions) })!;
        return Mirror.Of(load.Invoke(null, new object[] { request["build"].AsString(), options }));
    }
}
