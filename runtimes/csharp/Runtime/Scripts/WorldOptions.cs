// What a game gives to a new world.
#nullable enable
using System;

namespace Gamebake
{
    /// <summary>The options of a <see cref="World"/>. Changing them later does not change the world.</summary>
    public sealed class WorldOptions
    {
        /// <summary>The game's native functions and properties.</summary>
        public Natives Natives { get; set; } = new Natives();

        /// <summary>The seed for random numbers.</summary>
        public double Seed { get; set; }

        /// <summary>A result of <see cref="World.Save"/>, to go on from.</summary>
        public string? Saved { get; set; }

        /// <summary>The limits that keep a script from hanging the game.</summary>
        public ScriptLimits Limits { get; set; } = new ScriptLimits();

        /// <summary>Receives what scripts print. By default it goes to the console.</summary>
        public Action<string> Print { get; set; } = Console.WriteLine;

        /// <summary>
        /// Receives script errors, before the game's call returns. By default they go to the console.
        /// </summary>
        public Action<ScriptError> OnError { get; set; } = error => Console.Error.WriteLine(error.Stack);

        /// <summary>Hears of each entity that is spawned or restored, before its script runs.</summary>
        public Action<Entity>? OnSpawn { get; set; }

        /// <summary>Hears of each entity that is destroyed.</summary>
        public Action<Entity>? OnDestroy { get; set; }

        internal WorldOptions Copy() => (WorldOptions)MemberwiseClone();
    }
}
