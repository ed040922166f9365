using System.Diagnostics.CodeAnalysis;

namespace StratumPaths;

internal enum Mode
{
    /// <summary>The game's answer is used, and the mod's is timed and compared with it.</summary>
    Shadow,
    On,
    Off,
}

/// <summary>ModConfig/stratumpaths.json</summary>
[SuppressMessage("Design", "CA1051", Justification = "The game reads a config into public fields.")]
public sealed class Config
{
    internal const string File = "stratumpaths.json";
    internal const int MostColumns = 65_536;

    public string? Mode = "shadow";

    /// <summary>The most columns of chunks that are copied at once.</summary>
    public int MaxColumns = 1024;
}
