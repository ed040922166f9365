using Vintagestory.API.Common;
using Vintagestory.API.MathTools;
using Vintagestory.Essentials;

namespace Tests;

/// <summary>A creature's request. The cells count from the corner of the test's land.</summary>
internal sealed record Trip((int X, int Y, int Z) From, (int X, int Y, int Z) To)
{
    public float Width { get; init; } = 0.6f;
    public float Height { get; init; } = 1.7f;
    public float Step { get; init; } = 1.1f;
    public int Fall { get; init; } = 3;
    public float FleeDistance { get; init; } = -1;
    public int SearchDepth { get; init; } = 9999;
    public int Tolerance { get; init; }
    public int Dimension { get; init; }
    public EnumAICreatureType Type { get; init; } = EnumAICreatureType.LandCreature;

    public Reply Ask(Game game) => Ask(game.Main.astar);

    public Reply Ask(AStar? search)
    {
        ArgumentNullException.ThrowIfNull(search);
        Cuboidf box = new() { X1 = -Width / 2, Z1 = -Width / 2, X2 = Width / 2, Y2 = Height, Z2 = Width / 2 };
        // Only the game's own search writes this.
        search.NodesChecked = -1;
        List<Vec3d>? waypoints = search.FindPathAsWaypoints(
            World.Pos(From.X, From.Y, From.Z, Dimension), World.Pos(To.X, To.Y, To.Z, Dimension), FleeDistance, Fall,
            Step, box, SearchDepth, Tolerance, Type);
        return new Reply(waypoints, IsFromMod: search.NodesChecked == -1);
    }

    /// <summary>Asks again while the mod is still copying the land.</summary>
    public Reply AskUntilModAnswers(Game game, Func<Reply, bool>? suits = null)
    {
        Reply reply = new(null, false);
        Check.Eventually(() => (reply = Ask(game)).IsFromMod && (suits?.Invoke(reply) ?? true), "the mod answers");
        return reply;
    }
}

internal sealed record Reply(List<Vec3d>? Waypoints, bool IsFromMod)
{
    /// <summary>From the corner of the test's land.</summary>
    public List<(double X, double Y, double Z)> Points =>
        [.. (Waypoints ?? []).Select(at => (at.X - World.Corner, at.Y - World.Ground, at.Z - World.Corner))];

    public bool Passes(int x, int z) => Points.Exists(at => (int)at.X == x && (int)at.Z == z);
}
