// A `Connection` is one socket to a watcher, over which either side calls the other's methods. It never awaits: `Poll`
// looks at the transport's tasks, so every message is handled on the game's thread, at a moment of its choice.
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;

namespace Gamebake.Live
{
    internal sealed class Connection : IDisposable
    {
        /// <summary>The most that a message may hold, and the most that may wait to be sent.</summary>
        public const int MaxMessageSize = 1 << 24;

        private const double TimeoutSeconds = 30, PingSeconds = 10;
        /// <summary>A flood of messages must not hold up a frame.</summary>
        private const int MaxMessagesPerPoll = 100;

        private readonly ILiveTransport transport;
        private readonly Uri address;
        private readonly Func<string, JsonValue, JsonValue> serve;
        private readonly Queue<string> unsent = new();
        private Task? opening, sending;
        private Task<string?>? receiving;
        private long unsentSize;
        private int calls;
        /// <summary>The one request that awaits its answer. A game only says hello, and then pings.</summary>
        private Action<JsonValue>? onAnswer;
        /// <summary>The seconds since the last request or answer.</summary>
        private double silence;
        private bool isClosed;

        /// <summary>The function runs the game's methods. What it throws goes to the caller as a failure.</summary>
        public Connection(ILiveTransport transport, Uri address, Func<string, JsonValue, JsonValue> serve) =>
            (this.transport, this.address, this.serve) = (transport, address, serve);

        /// <summary>Sends and receives what it can without waiting. Throws if the connection is lost.</summary>
        public void Poll(double seconds)
        {
            opening ??= transport.ConnectAsync(address);
            silence += seconds;
            if (opening.IsFaulted || opening.IsCanceled)
            {
                const string Hint = "is `bake watch` running there, and is this the address that it gave in this run?";
                throw new IOException($"cannot connect to {address.Authority}; {Hint}", opening.Exception);
            }
            if (opening.IsCompleted) Exchange();
            if (silence > TimeoutSeconds) throw new IOException($"{address.Authority} does not answer");
            // A network can die without a sign, which only a request shows.
            if (silence > PingSeconds && onAnswer == null) Request("ping", JsonValue.Absent, _ => { });
        }

        /// <summary>Calls a method of the watcher. If that fails, the connection counts as lost.</summary>
        public void Request(string method, JsonValue value, Action<JsonValue> then)
        {
            (onAnswer, silence) = (then, 0);
            Enqueue(JsonValue.NewObject().Set("call", ++calls).Set("method", method).Set("value", value));
        }

        public void Notify(string method, JsonValue value) =>
            Enqueue(JsonValue.NewObject().Set("method", method).Set("value", value));

        public Task<byte[]> DownloadAsync(string file, byte[]? body)
        {
            string scheme = address.Scheme == "wss" ? "https" : "http";
            string url = $"{scheme}://{address.Authority}{address.AbsolutePath.TrimEnd('/')}/build/{file}";
            return transport.DownloadAsync(new Uri(url), body);
        }

        public void Dispose()
        {
            isClosed = true;
            foreach (Task? task in new[] { opening, sending, receiving })
            {
                if (task != null) BuildReader.Observe(task);
            }
            transport.Dispose();
        }

        private void Exchange()
        {
            for (int i = 0; i < MaxMessagesPerPoll && !isClosed; i++)
            {
                receiving ??= transport.ReceiveAsync();
                if (!receiving.IsCompleted) break;
                string? message = receiving.IsCompletedSuccessfully ? receiving.Result : null;
                if (message == null) throw new IOException($"{address.Authority} closed the connection");
                receiving = null;
                Receive(message);
            }
            if (unsentSize > MaxMessageSize) throw new IOException($"{address.Authority} has fallen too far behind");
            while (!isClosed && sending?.IsCompleted != false)
            {
                sending?.GetAwaiter().GetResult();
                if (!unsent.TryDequeue(out string? next)) break;
                unsentSize -= next.Length;
                sending = transport.SendAsync(next);
            }
        }

        private void Receive(string text)
        {
            JsonValue message;
            try
            {
                message = Wire.Decode(text);
            }
            catch (FormatException)
            {
                return;
            }
            JsonValue call = message["call"];
            if (!message["method"].IsAbsent) Serve(message, call);
            else if (onAnswer is Action<JsonValue> then && call.IsSameScalar(calls))
            {
                (onAnswer, silence) = (null, 0);
                if (!message["failure"].IsAbsent) throw new IOException(message["failure"].AsString());
                then(message["value"]);
            }
        }

        private void Serve(JsonValue message, JsonValue call)
        {
            bool isRequest = call.Kind == ValueKind.Number;
            try
            {
                JsonValue value = serve(message["method"].AsString(), message["value"]);
                if (isRequest) Enqueue(JsonValue.NewObject().Set("call", call).Set("value", value));
            }
            catch (Exception cause)
            {
                if (isRequest) Enqueue(JsonValue.NewObject().Set("call", call).Set("failure", cause.Message));
            }
        }

        private void Enqueue(JsonValue message)
        {
            if (unsentSize > MaxMessageSize) return;
            string text = Wire.Encode(message);
            unsent.Enqueue(text);
            unsentSize += text.Length;
        }
    }
}
