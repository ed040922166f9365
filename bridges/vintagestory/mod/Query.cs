using Vintagestory.API.Common;

namespace StratumPaths;

internal readonly record struct Body(double Width, double Height, double Step, int Fall, bool IsHeatProof)
{
    /// <summary>The room that it takes on its way between two points, at a height.</summary>
    public Box Sweep(Point from, Point to, double feet) => new(
        Math.Min(from.X, to.X) - (Width / 2), feet, Math.Min(from.Z, to.Z) - (Width / 2),
        Math.Max(from.X, to.X) + (Width / 2), feet + Height, Math.Max(from.Z, to.Z) + (Width / 2));
}

/// <summary>What the game asks for. With a flee distance above 0, the end is the threat.</summary>
internal readonly record struct Query(
    Cell Start, Cell End, double FleeDistance, Body Body, int SearchDepth, int Tolerance)
{
    private const int MaxCoordinate = 32_000_000;

    public bool Flees => FleeDistance > 0;

    /// <summary>The library checks the rest. It would take a search depth of 0 for no limit.</summary>
    public bool IsOrdinary => SearchDepth > 0 && Tolerance >= 0 && IsInWorld(Start) && IsInWorld(End);

    /// <summary>
    /// People prefer roads by costs below the usual, and sea creatures search along the surface.
    /// The library does neither, so both stay with the game's search.
    /// </summary>
    public static bool Serves(EnumAICreatureType type) => type
        is EnumAICreatureType.Default or EnumAICreatureType.LandCreature or EnumAICreatureType.HeatProofCreature;

    private static bool IsInWorld(Cell cell) =>
        cell is { X: >= 0 and < MaxCoordinate, Y: >= 0 and < MaxCoordinate, Z: >= 0 and < MaxCoordinate };
}

/// <summary>How the mod's own search ended. With any but the first, the game's search answers.</summary>
internal enum Outcome
{
    Found,
    Unreachable,
    SearchLimit,
    StartBlocked,
    NotCopied,
    Stale,
    FailedLiveCheck,
    OtherDimension,
    OtherCreature,
    UnusualRequest,
    Exception,
}
