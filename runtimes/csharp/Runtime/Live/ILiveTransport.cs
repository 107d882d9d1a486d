// This interface is all that the live link needs of a network, so a platform without sockets can give its own.
#nullable enable
using System;
using System.Threading.Tasks;

namespace Gamebake
{
    /// <summary>
    /// One connection to a watcher. No method may block, and a task may end on any thread. Disposing closes the socket
    /// and abandons the downloads.
    /// </summary>
    public interface ILiveTransport : IDisposable
    {
        /// <summary>Opens a WebSocket. It is called once, and first.</summary>
        Task ConnectAsync(Uri address);

        /// <summary>Sends a text message. It is not called again before its task has ended.</summary>
        Task SendAsync(string message);

        /// <summary>
        /// Gives the next message, or null once the socket is closed. It is not called again before its task has ended.
        /// </summary>
        Task<string?> ReceiveAsync();

        /// <summary>
        /// Makes an HTTP GET, or a POST if there is a body. It fails unless the status is 200. If the game's thread has
        /// no synchronization context, it may be called on the thread on which the last download ended.
        /// </summary>
        Task<byte[]> DownloadAsync(Uri url, byte[]? body);
    }
}
