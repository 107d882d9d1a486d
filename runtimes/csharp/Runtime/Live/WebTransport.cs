// The default transport of the live link. It never uses a proxy, since the address holds the watcher's token.
#nullable enable
using System;
using System.IO;
using System.Net;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Gamebake.Live
{
    internal sealed class WebTransport : ILiveTransport
    {
        private static readonly TimeSpan DownloadTimeout = TimeSpan.FromSeconds(60);

        private readonly ClientWebSocket socket = new();
        private readonly CancellationTokenSource closing = new();
        private readonly CancellationToken closed;
        private readonly byte[] block = new byte[16 * 1024];

        public WebTransport() => (closed, socket.Options.Proxy) = (closing.Token, null);

        public Task ConnectAsync(Uri address) => socket.ConnectAsync(address, closed);

        public Task SendAsync(string message) => socket.SendAsync(
            new ArraySegment<byte>(Encoding.UTF8.GetBytes(message)), WebSocketMessageType.Text, true, closed);

        public async Task<string?> ReceiveAsync()
        {
            using var message = new MemoryStream();
            while (message.Length <= Connection.MaxMessageSize)
            {
                var part = await socket.ReceiveAsync(new ArraySegment<byte>(block), closed).ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Close) return null;
                message.Write(block, 0, part.Count);
                if (part.EndOfMessage) return Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length);
            }
            throw new IOException("a message is too long");
        }

        public async Task<byte[]> DownloadAsync(Uri url, byte[]? body)
        {
            // HttpClient is in an assembly of its own, which a plain installation of Mono lacks.
#pragma warning disable SYSLIB0014
            using var client = new WebClient { Proxy = null };
#pragma warning restore SYSLIB0014
            using var limit = CancellationTokenSource.CreateLinkedTokenSource(closed);
            limit.CancelAfter(DownloadTimeout);
            Task<byte[]> download =
                body == null ? client.DownloadDataTaskAsync(url) : client.UploadDataTaskAsync(url, body);
            using (limit.Token.Register(client.CancelAsync)) return await download.ConfigureAwait(false);
        }

        public void Dispose()
        {
            closing.Cancel();
            socket.Dispose();
            closing.Dispose();
        }
    }
}
