using Vintagestory.API.Common;

namespace StratumPaths;

/// <summary>The server's log. The text is never taken for a format, since it may hold braces.</summary>
internal sealed class Log(ILogger logger)
{
    private const string Format = "[stratumpaths] {0}";

    public void Notification(string text) => logger.Notification(Format, text);

    public void Warning(string text) => logger.Warning(Format, text);

    public void Error(string text) => logger.Error(Format, text);
}
