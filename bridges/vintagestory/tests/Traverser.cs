using Vintagestory.API.Common;
using Vintagestory.API.MathTools;

namespace Tests;

/// <summary>
/// A test double of the game's traverser and physics. It steers straight at each waypoint, slides
/// along walls, is lifted onto ledges, falls and floats. It never jumps or opens a door.
/// </summary>
internal sealed class Traverser(World world, Trip trip)
{
    private const double Stride = 0.05;
    private const double TargetDistance = 0.12;
    private const int StridesPerWaypoint = 150;
    private const double Slack = 1e-5;

    private readonly ICachingBlockAccessor blocks = world.GetCachingBlockAccessor(false, false);
    private double x, y, z;

    /// <summary>Null if it gets to the last waypoint, and else what went wrong.</summary>
    public string? Follow(List<Vec3d> waypoints)
    {
        blocks.Begin();
        BlockPos start = World.Pos(trip.From.X, trip.From.Y, trip.From.Z);
        (x, y, z) = (start.X + 0.5, start.Y, start.Z + 0.5);
        foreach (Vec3d waypoint in waypoints)
        {
            for (int strides = 0; !HasReached(waypoint); strides++)
            {
                double distance = double.Hypot(waypoint.X - x, waypoint.Z - z);
                double share = Math.Min(1, Stride / distance);
                (double dx, double dz) = ((waypoint.X - x) * share, (waypoint.Z - z) * share);
                _ = Advance(dx, dz) || Advance(dx, 0) | Advance(0, dz);
                string? fault = Settle() ?? (strides > StridesPerWaypoint ? "is stuck" : null);
                if (fault is not null)
                {
                    return $"it {fault} at {x - World.Corner:F2}, {y - World.Ground:F2}, {z - World.Corner:F2}";
                }
            }
        }
        return null;
    }

    /// <summary>Being up to 1 above a waypoint, or 0.7 below it, is free.</summary>
    private bool HasReached(Vec3d at) =>
        double.Hypot(at.X - x, at.Z - z) <= TargetDistance && y - at.Y is >= -0.7 and <= 1;

    private bool Advance(double dx, double dz)
    {
        bool swims = Cells(x, y, z).Any(cell => blocks.GetBlock(cell, BlockLayersAccess.Fluid).IsLiquid());
        double highest = y + (swims ? Math.Max(trip.Step, 1.25) : trip.Step) + Slack;
        for (double level = y; level <= highest;)
        {
            List<(double Top, bool CanStep)> hit = [.. Hits(x + dx, level, z + dz)];
            if (hit.Count == 0)
            {
                (x, y, z) = (x + dx, level, z + dz);
                return true;
            }
            level = hit.TrueForAll(box => box.CanStep) ? hit.Max(box => box.Top) : double.MaxValue;
        }
        return false;
    }

    private string? Settle()
    {
        const double Sink = 0.125;
        double top = y;
        bool IsIn(Block liquid) => Cells(x, y, z).Any(cell =>
            cell.Y == (int)y && blocks.GetBlock(cell, BlockLayersAccess.Fluid) == liquid);

        while (!Hits(x, y - Sink, z).Any() && !(y % 1 == 0 && IsIn(world.Types.Water)) && top - y <= trip.Fall + 1)
        {
            y -= Sink;
        }
        return IsIn(world.Types.Lava) ? "burns" : top - y > trip.Fall + 1 ? "falls too far" : null;
    }

    private IEnumerable<BlockPos> Cells(double atX, double atY, double atZ, int below = 0)
    {
        double half = (trip.Width / 2) - Slack;
        for (int cellX = (int)(atX - half); cellX < atX + half; cellX++)
        {
            for (int cellZ = (int)(atZ - half); cellZ < atZ + half; cellZ++)
            {
                for (int cellY = (int)atY - below; cellY < atY + trip.Height; cellY++)
                {
                    yield return new BlockPos(cellX, cellY, cellZ, 0);
                }
            }
        }
    }

    private IEnumerable<(double Top, bool CanStep)> Hits(double atX, double atY, double atZ)
    {
        double half = (trip.Width / 2) - Slack;
        return from cell in Cells(atX, atY, atZ, below: 1)
               let block = blocks.GetBlock(cell, BlockLayersAccess.MostSolid)
               from box in (block.GetCollisionBoxes(blocks, cell) ?? []).OfType<Cuboidf>()
               where cell.X + (double)box.X1 < atX + half && atX - half < cell.X + (double)box.X2
                   && cell.Z + (double)box.Z1 < atZ + half && atZ - half < cell.Z + (double)box.Z2
                   && cell.Y + box.Y1 < atY + trip.Height && atY + Slack < cell.Y + box.Y2
               select ((double)(cell.Y + box.Y2), block.CanStep);
    }
}
