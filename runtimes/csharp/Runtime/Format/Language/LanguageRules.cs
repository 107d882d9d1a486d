// What a message needs to know of a language. The rules come from the build, so that every platform prints the same.
#nullable enable
using System;

namespace Gamebake
{
    internal sealed class LanguageRules
    {
        private const string EnglishJson = @"{
            'cardinal': { 'one': [[{ 'operand': 'i', 'ranges': [[1, 1]] }, { 'operand': 'v', 'ranges': [[0, 0]] }]] },
            'ordinal': {
                'one': [[{ 'operand': 'n', 'modulo': 10, 'ranges': [[1, 1]] },
                    { 'operand': 'n', 'modulo': 100, 'ranges': [[11, 11]], 'not': true }]],
                'two': [[{ 'operand': 'n', 'modulo': 10, 'ranges': [[2, 2]] },
                    { 'operand': 'n', 'modulo': 100, 'ranges': [[12, 12]], 'not': true }]],
                'few': [[{ 'operand': 'n', 'modulo': 10, 'ranges': [[3, 3]] },
                    { 'operand': 'n', 'modulo': 100, 'ranges': [[13, 13]], 'not': true }]] },
            'numbers': {
                'digits': '0123456789', 'decimal': '.', 'group': ',', 'minimumGrouping': 1,
                'infinity': '\u221e', 'nan': 'NaN',
                'plain': { 'positive': '#', 'negative': '-#', 'groups': [3, 3] },
                'percent': { 'positive': '#%', 'negative': '-#%', 'groups': [3, 3] } } }";

        private static LanguageRules? english;

        /// <summary>Throws a <see cref="FormatException"/> if these are not the rules of a language.</summary>
        public LanguageRules(JsonValue json)
        {
            Cardinal = new PluralRules(json["cardinal"]);
            Ordinal = new PluralRules(json["ordinal"]);
            Numbers = new NumberRules(json["numbers"]);
        }

        /// <summary>The rules of a build that has no languages.</summary>
        public static LanguageRules English =>
            english ??= new LanguageRules(JsonValue.Parse(EnglishJson.Replace('\'', '"')));

        public PluralRules Cardinal { get; }
        public PluralRules Ordinal { get; }
        public NumberRules Numbers { get; }
    }
}
