using System.Runtime.InteropServices;
using Vintagestory.API.Common;

namespace StratumPaths;

/// <summary>
/// Walks a body between two stances through the game's blocks as they are now, by the movement rules
/// of stratum-host. It never reads the copy. An instance belongs to one thread.
/// </summary>
internal sealed class LiveCheck(ICachingBlockAccessor accessor)
{
    /// <summary>The least step of a body with its feet in water, which gets it onto a bank.</summary>
    private const double StepInWater = 1.25;

    private readonly Shapes shapes = new(accessor);
    /// <summary>The cells read for this path. Neighbouring steps share most of theirs.</summary>
    private readonly Dictionary<Cell, Shape?> seen = [];
    private readonly List<Collider> colliders = [];
    private Body body;
    private int mapHeight;

    private enum Kind { Floor, Unsteppable, Water }

    /// <summary>Water bears a body at the bottom of its topmost cell, and does not collide.</summary>
    private readonly record struct Collider(Box Box, Kind Kind);

    public void Begin(Body walker)
    {
        accessor.Begin();
        (body, mapHeight) = (walker, accessor.MapSizeY);
        seen.Clear();
    }

    /// <summary>Whether the body gets from one stance to another in a straight line, in even parts.</summary>
    public bool CanWalk(Point from, Point to, int parts)
    {
        // Most steps are level, and need no look at the blocks that a rise or a drop would meet.
        double rise = Math.Max(body.Step, StepInWater);
        return (from.Y == to.Y && Gather(from, to, 0, 0) && Arrives(from, to, parts, step: 0))
            || (Gather(from, to, rise, body.Fall) && Arrives(from, to, parts, step: null));
    }

    private bool Arrives(Point from, Point to, int parts, double? step)
    {
        Point at = from;
        for (int part = 1; part <= parts; part++)
        {
            double share = (double)part / parts;
            Point next = new(double.Lerp(from.X, to.X, share), at.Y, double.Lerp(from.Z, to.Z, share));
            if (Level(at, next, step ?? StepAt(at)) is not double level || Landing(next, level) is not double feet)
            {
                return false;
            }
            at = next with { Y = feet };
        }
        return Math.Abs(at.Y - to.Y) < Box.Slack;
    }

    private double StepAt(Point at)
    {
        Box room = body.Sweep(at, at, at.Y);
        bool IsWet(Collider water) =>
            water.Kind == Kind.Water && water.Box.OverlapsFromAbove(room) && at.Cell.Y == water.Box.Y2;
        return colliders.Exists(IsWet) ? Math.Max(body.Step, StepInWater) : body.Step;
    }

    /// <summary>The lowest height, within a step up, at which the way is clear.</summary>
    private double? Level(Point from, Point to, double step)
    {
        Box sweep = body.Sweep(from, to, from.Y);
        if (IsClear(sweep))
        {
            return from.Y;
        }
        double? lowest = null;
        foreach ((Box box, Kind kind) in colliders)
        {
            double top = box.Y2;
            if (kind != Kind.Unsteppable && top > from.Y && top <= from.Y + step + Box.Slack && !(lowest <= top)
                && box.OverlapsFromAbove(sweep) && IsClear(body.Sweep(from, to, top)))
            {
                lowest = top;
            }
        }
        Box roomToRise = body.Sweep(from, from, from.Y) with { Y2 = (lowest ?? 0) + body.Height };
        return IsClear(roomToRise) ? lowest : null;
    }

    /// <summary>The highest top below a level, if the body may stand on it and fall that far.</summary>
    private double? Landing(Point at, double level)
    {
        Box room = body.Sweep(at, at, level);
        (double floor, double unsteppable) = (double.MinValue, double.MinValue);
        foreach (ref readonly Collider collider in CollectionsMarshal.AsSpan(colliders))
        {
            if (collider.Box.Y2 <= level + Box.Slack && collider.Box.OverlapsFromAbove(room))
            {
                ref double highest = ref collider.Kind == Kind.Unsteppable ? ref unsteppable : ref floor;
                highest = Math.Max(highest, collider.Box.Y2);
            }
        }
        return floor + Box.Slack >= Math.Max(unsteppable, level - body.Fall) ? floor : null;
    }

    private bool IsClear(Box room)
    {
        foreach (ref readonly Collider collider in CollectionsMarshal.AsSpan(colliders))
        {
            if (collider.Kind != Kind.Water && collider.Box.Overlaps(room))
            {
                return false;
            }
        }
        return true;
    }

    /// <summary>Collects the boxes along the way. False if any of its cells is not loaded.</summary>
    private bool Gather(Point from, Point to, double above, double below)
    {
        colliders.Clear();
        Box sweep = body.Sweep(from, to, from.Y);
        // The cell below the feet holds the floor, or a fence that reaches up.
        int bottom = Math.Max((int)Math.Floor(Math.Max(from.Y, to.Y) - (2 * below)) - 1, 0);
        double top = Math.Min(Math.Max(from.Y, to.Y) + above + body.Height, mapHeight);
        for (int x = (int)Math.Floor(sweep.X1 + Box.Slack); x < sweep.X2 - Box.Slack; x++)
        {
            for (int z = (int)Math.Floor(sweep.Z1 + Box.Slack); z < sweep.Z2 - Box.Slack; z++)
            {
                for (int y = bottom; y < top; y++)
                {
                    if (!AddColliders(new Cell(x, y, z)))
                    {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private bool AddColliders(Cell cell)
    {
        Shape? shape = ShapeAt(cell);
        if (shape is null || shape.IsAir)
        {
            return shape is not null;
        }
        if (shape.FloorCosts.For(body) >= Costs.LastResort || shape.LiquidCosts?.For(body) >= Costs.LastResort)
        {
            colliders.Add(new Collider(Box.Cube.MovedTo(cell), Kind.Unsteppable));
            return true;
        }
        foreach (Box box in shape.Boxes)
        {
            colliders.Add(new Collider(box.MovedTo(cell), shape.IsSteppable ? Kind.Floor : Kind.Unsteppable));
        }
        if (shape.LiquidCosts is not null
            && (cell.Y + 1 == mapHeight || ShapeAt(cell with { Y = cell.Y + 1 })?.LiquidCosts is null))
        {
            colliders.Add(new Collider((Box.Cube with { Y2 = 0 }).MovedTo(cell), Kind.Water));
        }
        return true;
    }

    private Shape? ShapeAt(Cell cell)
    {
        ref Shape? shape = ref CollectionsMarshal.GetValueRefOrAddDefault(seen, cell, out bool wasSeen);
        return wasSeen ? shape : shape = shapes.Read(cell);
    }
}
