using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Tests;

internal static class Check
{
    /// <summary>Only keeps a broken mod from hanging the tests.</summary>
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);

    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"it is not so: {claim}");
        }
    }

    public static void Equal<T>(T expected, T found) =>
        That(EqualityComparer<T>.Default.Equals(expected, found), $"{found} is {expected}");

    public static void Contains(string text, string part) =>
        That(text.Contains(part, StringComparison.Ordinal), $"\"{part}\" is in: {text}");

    /// <summary>For the work of the mod's own thread, which no event announces.</summary>
    public static void Eventually(Func<bool> holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        for (Stopwatch waited = Stopwatch.StartNew(); !holds(); Thread.Sleep(5))
        {
            That(waited.Elapsed < Patience, $"in the end, {claim}");
        }
    }
}
