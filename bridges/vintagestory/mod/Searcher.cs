using Vintagestory.API.Common;
using Vintagestory.API.MathTools;

namespace StratumPaths;

/// <summary>
/// Answers a query from the copy, with waypoints that hold in the live world. An instance belongs to
/// one thread.
/// </summary>
internal sealed class Searcher(Copier copier, ICachingBlockAccessor accessor)
{
    private readonly LiveCheck live = new(accessor);
    private readonly List<Point> path = [];
    private readonly List<ColumnPos> lacking = [];

    /// <summary>There are waypoints only if the outcome is Found.</summary>
    public Outcome Find(in Query query, out List<Vec3d>? waypoints)
    {
        waypoints = null;
        Column? first = copier.Use(ColumnPos.Of(query.Start));
        Column? last = query.Flees ? first : copier.Use(ColumnPos.Of(query.End));
        if (first is not { IsCopied: true } || last is not { IsCopied: true } || copier.World is not { } world)
        {
            return Outcome.NotCopied;
        }
        if (first.HasChanges || last.HasChanges)
        {
            return Outcome.Stale;
        }
        Outcome outcome = world.Find(query, path, lacking);
        lacking.ForEach(at => copier.Use(at));
        if (outcome != Outcome.Found)
        {
            return outcome;
        }
        if (query.Flees)
        {
            EndFlight(query);
        }
        if (!HoldsNow(query.Body))
        {
            return Outcome.FailedLiveCheck;
        }
        // The traverser cannot take a flight without a waypoint.
        waypoints = query.Flees && path.Count < 2 ? null : Waypoints(query);
        return waypoints is null ? Outcome.UnusualRequest : Outcome.Found;
    }

    /// <summary>Cuts the path off at its first stance that is far enough from the start, as the game does.</summary>
    private void EndFlight(Query query)
    {
        Point start = new(query.Start.X + 0.5, query.Start.Y, query.Start.Z + 0.5);
        bool IsFarEnough(Point at) => double.Hypot(at.HorizontalDistance(start), at.Y - start.Y) > query.FleeDistance;
        int end = path.FindIndex(1, IsFarEnough);
        if (end > 0)
        {
            path.RemoveRange(end + 1, path.Count - end - 1);
        }
    }

    /// <summary>Where it does not, the land is marked, so that the copy catches up.</summary>
    private bool HoldsNow(Body body)
    {
        live.Begin(body);
        ColumnPos column = ColumnPos.Of(path[0].Cell);
        for (int step = 1; step < path.Count; step++)
        {
            if (!live.CanWalk(path[step - 1], path[step], parts: 2))
            {
                MarkChanged(body.Sweep(path[step - 1], path[step], path[step].Y - 1), body);
                return false;
            }
            if (ColumnPos.Of(path[step].Cell) != column)
            {
                column = ColumnPos.Of(path[step].Cell);
                copier.Use(column);
            }
        }
        return true;
    }

    private void MarkChanged(Box room, Body body)
    {
        for (int corner = 0; corner < 8; corner++)
        {
            Cell cell = new Point(
                (corner & 1) == 0 ? room.X1 : room.X2,
                (corner & 2) == 0 ? room.Y1 : room.Y2 + 1 + body.Fall,
                (corner & 4) == 0 ? room.Z1 : room.Z2).Cell;
            copier.MarkChanged(ColumnPos.Of(cell), cell.Y / ColumnPos.Side);
        }
    }

    /// <summary>
    /// The game leaves out the start and the first step. The traverser steers straight, so that step
    /// stays where the way to the second is not clear without it.
    /// </summary>
    private List<Vec3d> Waypoints(in Query query)
    {
        const int PartsOfShortCut = 8;
        bool skipsFirstStep = path.Count > 2 ? live.CanWalk(path[0], path[2], PartsOfShortCut) : !query.Flees;
        List<Vec3d> waypoints = new(path.Count);
        for (int i = skipsFirstStep ? 2 : 1; i < path.Count; i++)
        {
            waypoints.Add(new Vec3d(path[i].X, path[i].Y, path[i].Z));
        }
        return waypoints;
    }
}
