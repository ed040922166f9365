using Vintagestory.API.Common;
using Vintagestory.API.MathTools;
using Vintagestory.API.Server;

namespace Vintagestory.Essentials;

/// <summary>
/// A test double of the game's search: its signatures, its move rule and its waypoints. It shares
/// no code with the game's, so its speed says nothing about that one's.
/// </summary>
public class AStar(ICoreServerAPI api)
{
    private const double Impassable = 10_000;

    public int NodesChecked;
    protected ICachingBlockAccessor blockAccess = api.World.GetCachingBlockAccessor(true, true);

    private readonly Random random = new(1);
    private readonly BlockPos probe = new(0, 0, 0, 0);
    private (double X, double Z) offset;
    private Cuboidf body = new();
    private EnumAICreatureType kind;

    private readonly record struct Node(int X, int Y, int Z);

#if GAME_1_21
    public virtual List<Vec3d>? FindPathAsWaypoints(
        BlockPos start, BlockPos end, int maxFallHeight, float stepHeight, Cuboidf entityCollBox,
        int searchDepth = 9999, int mhdistanceTolerance = 0, EnumAICreatureType creatureType = default)
    {
        float modeMinFleeDistance = -1;
#else
    public virtual List<Vec3d>? FindPathAsWaypoints(
        BlockPos start, BlockPos end, float modeMinFleeDistance, int maxFallHeight, float stepHeight,
        Cuboidf entityCollBox, int searchDepth = 9999, int mhdistanceTolerance = 0,
        EnumAICreatureType creatureType = default)
    {
#endif
        blockAccess.Begin();
        offset = (0.3 + (0.4 * random.NextDouble()), 0.3 + (0.4 * random.NextDouble()));
        (body, kind, probe.dimension, NodesChecked) = (entityCollBox, creatureType, start.dimension, 0);
        Node first = new(start.X, start.Y, start.Z), last = new(end.X, end.Y, end.Z);
        bool flees = modeMinFleeDistance > 0;

        Dictionary<Node, (double Cost, Node From)> known = new() { [first] = (0, first) };
        PriorityQueue<Node, double> open = new([(first, 0)]);
        while (open.TryDequeue(out Node node, out _) && NodesChecked++ <= searchDepth)
        {
            if (flees ? Distance(node, first) > modeMinFleeDistance : IsNear(node, last, mhdistanceTolerance))
            {
                List<Vec3d> waypoints = [];
                for (; known[node].From != first; node = known[node].From)
                {
                    waypoints.Insert(0, new Vec3d(node.X + offset.X, node.Y, node.Z + offset.Z));
                }
                return waypoints;
            }
            for (int way = 0; way < 9; way++)
            {
                (int dx, int dz) = ((way % 3) - 1, (way / 3) - 1);
                if (way != 4 && Move(node, dx, dz, stepHeight, maxFallHeight) is (Node next, <= Impassable and var extra))
                {
                    double cost = known[node].Cost + double.Hypot(dx, dz) + extra;
                    if (known.TryAdd(next, (cost, node)))
                    {
                        open.Enqueue(next, cost + (flees ? -Octile(next, last) : Octile(next, last)));
                    }
                    else if (cost < known[next].Cost)
                    {
                        known[next] = (cost, node);
                    }
                }
            }
        }
        return null;
    }

    public void Dispose() => blockAccess.Dispose();

    private static bool IsNear(Node a, Node b, int cells) =>
        Math.Max(Math.Abs(a.Y - b.Y), Math.Max(Math.Abs(a.X - b.X), Math.Abs(a.Z - b.Z))) <= cells;

    private static double Distance(Node a, Node b) => double.Hypot(double.Hypot(a.X - b.X, a.Z - b.Z), a.Y - b.Y);

    private static double Octile(Node a, Node b)
    {
        (int x, int z) = (Math.Abs(a.X - b.X), Math.Abs(a.Z - b.Z));
        return Math.Max(x, z) + (0.4142 * Math.Min(x, z));
    }

    /// <summary>Where a move ends, and what it costs beyond its length.</summary>
    private (Node, double)? Move(Node from, int dx, int dz, float stepHeight, int maxFall)
    {
        (int x, int y, int z) = (from.X + dx, from.Y, from.Z + dz);
        bool isDiagonal = dx != 0 && dz != 0;
        bool IsFreeAt(double height, double back = 0) =>
            IsFree(x + offset.X - (dx * back), height, z + offset.Z - (dz * back));

        if (!IsFreeAt(y))
        {
            Block ledge = BlockAt(x, y, z, BlockLayersAccess.MostSolid);
            double top = BoxesOf(ledge).Select(box => box.Y2).DefaultIfEmpty().Max();
            double height = y + top + stepHeight - 1;
            double cost = ledge.GetTraversalCost(probe, kind);
            bool fits = ledge.CanStep && IsFreeAt(height) && (!isDiagonal || (top > 0 && IsFreeAt(height, 0.5)));
            return fits ? (new Node(x, y + (int)top, z), cost) : null;
        }
        for (int fallen = 0; fallen <= Math.Max(maxFall, 0) && IsFreeAt(y); fallen++, y--)
        {
            double atFeet = BlockAt(x, y, z, BlockLayersAccess.Fluid).GetTraversalCost(probe, kind);
            Block liquid = BlockAt(x, y - 1, z, BlockLayersAccess.Fluid);
            Block floor = liquid.IsLiquid() ? liquid : BlockAt(x, y - 1, z, BlockLayersAccess.MostSolid);
            if (!floor.CanStep)
            {
                return null;
            }
            if (floor.IsLiquid() || BoxesOf(floor).Any())
            {
                double cost = atFeet + floor.GetTraversalCost(probe, kind);
                return !isDiagonal || IsFreeAt(y, 0.5) ? (new Node(x, y, z), cost) : null;
            }
        }
        return null;
    }

    private Block BlockAt(int x, int y, int z, int layer)
    {
        (probe.X, probe.Y, probe.Z) = (x, y, z);
        return blockAccess.GetBlock(probe, layer);
    }

    /// <summary>Of the block that was read last.</summary>
    private IEnumerable<Cuboidf> BoxesOf(Block block) =>
        (block.GetCollisionBoxes(blockAccess, probe) ?? []).OfType<Cuboidf>();

    private bool IsFree(double x, double y, double z)
    {
        for (int cellX = (int)(x + body.X1); cellX < x + body.X2; cellX++)
        {
            for (int cellZ = (int)(z + body.Z1); cellZ < z + body.Z2; cellZ++)
            {
                for (int cellY = (int)y - 1; cellY < y + body.Y2; cellY++)
                {
                    Block block = BlockAt(cellX, cellY, cellZ, BlockLayersAccess.MostSolid);
                    foreach (Cuboidf? box in block.GetCollisionBoxes(blockAccess, probe) ?? [])
                    {
                        if (box is not null && Meets(box, x - cellX, y - cellY, z - cellZ))
                        {
                            return false;
                        }
                    }
                }
            }
        }
        return true;
    }

    private bool Meets(Cuboidf box, double x, double y, double z) =>
        box.X1 < x + body.X2 && x + body.X1 < box.X2
        && box.Y1 < y + body.Y2 && y + body.Y1 < box.Y2
        && box.Z1 < z + body.Z2 && z + body.Z1 < box.Z2;
}
