// Answers one call of a function that needs no build. A request is the function's name and its arguments.
using System;
using System.Globalization;

namespace Gamebake.Tests
{
    internal static class Plain
    {
        internal static string Answer(string request)
        {
            JsonValue call = JsonValue.Parse(request);
            try
            {
                return Call(call[0].AsString(), call).ToString();
            }
            catch (Exception failure) when (failure is FormatException or ContentException)
            {
                return JsonValue.NewObject().Set("error", failure.Message).ToString();
            }
        }

        /// <summary>Numbers cross as their bits, so that no test depends on the code that it tests.</summary>
        private static long Bits(JsonValue hex) => long.Parse(hex.AsString(), NumberStyles.HexNumber, null);

        private static string Hex(double value) => BitConverter.DoubleToInt64Bits(value).ToString("x16", null);

        private static JsonValue Call(string name, JsonValue call) => name switch
        {
            "print" => NumberText.Format(BitConverter.Int64BitsToDouble(Bits(call[1]))),
            "parse" => Hex(NumberText.Parse(call[1].AsString())),
            "widen" => Hex(NumberText.Widen(BitConverter.Int32BitsToSingle((int)Bits(call[1])))),
            "json" => JsonValue.Parse(call[1].AsString()).ToString(),
            "checksum" => Checksum.Of(call[1]),
            "nfc" => Nfc.Normalize(call[1].AsString()),
            "suggest" => Names.Suggest(call[1].AsString(), Loader.Strings(call[2])!),
            "match" => new KeyPatterns(new[] { call[1].AsString() }).Match(call[2].AsString()) ?? JsonValue.Null,
            _ => Message.Fill(
                call[1].AsString(),
                Loader.WithBigIntegers(call[2]),
                call[3].Kind == ValueKind.Null ? LanguageRules.English : new LanguageRules(call[3])),
        };
    }
}
