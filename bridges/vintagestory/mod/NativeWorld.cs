using static StratumPaths.Library;

namespace StratumPaths;

/// <summary>
/// The library's copy of the land. One thread changes it, and any may search it. A search after
/// <see cref="Dispose"/> throws, and one that has begun finishes.
/// </summary>
internal sealed unsafe class NativeWorld : IDisposable
{
    private const int MaxShapes = 100_000;
    private const int MaxBoxes = 256;
    private const int MaxLacking = 8;
    private const uint CacheMb = 64;

    /// <summary>Stands for a shape beyond the limits. Paths go around it.</summary>
    private static readonly Shape Obstacle = new([Box.Cube], IsSteppable: false, default, null);

    private readonly ulong handle;
    private readonly Dictionary<Shape, uint> ids = [];

    public NativeWorld(int chunksHigh)
    {
        ChunksHigh = chunksHigh;
        Settings settings = new() { Size = (uint)sizeof(Settings) };
        Check(stratum_settings_init(&settings));
        (settings.MaxY, settings.CacheMb) = (chunksHigh * ColumnPos.Side, CacheMb);
        ulong created;
        Check(stratum_world_create(&settings, &created));
        handle = created;
        IdOf(Obstacle);
    }

    public int ChunksHigh { get; }

    public uint IdOf(Shape shape)
    {
        if (shape.IsAir)
        {
            return 0;
        }
        if (!ids.TryGetValue(shape, out uint id))
        {
            id = ids.Count < MaxShapes && shape.Boxes.Length <= MaxBoxes ? ids[shape] = Add(shape) : ids[Obstacle];
        }
        return id;
    }

    /// <summary>The cells are in the game's order: x runs fastest, then z, then y.</summary>
    public void SetChunk(Cell origin, ReadOnlySpan<uint> cells)
    {
        const int Side = ColumnPos.Side;
        fixed (uint* first = cells)
        {
            Sections sections = new()
            {
                Size = (uint)sizeof(Sections),
                Origin = origin,
                Extent = new Cell(Side, Side, Side),
                Strides = new Cell(1, Side * Side, Side),
                Ids = first,
                IdCount = (uint)cells.Length,
            };
            Check(stratum_set_sections(handle, &sections));
        }
    }

    public void Forget(ColumnPos at)
    {
        const int Side = ColumnPos.Side;
        (int x, int z) = (at.X * Side, at.Z * Side);
        Check(stratum_forget(handle, x, 0, z, x + Side - 1, (ChunksHigh * Side) - 1, z + Side - 1));
    }

    /// <summary>
    /// Keeps up the library's cache, and publishes the changes so far. The first search after a
    /// change does the publishing, so one is made here to spare the game's threads that wait.
    /// </summary>
    public void Tick()
    {
        Find(new Query(default, default, 0, new Body(1, 1, 0, 0, false), 1, 0), [], []);
        Check(stratum_tick(handle));
    }

    /// <summary>Fills in the stances of the path with both its ends, and some land that it lacked.</summary>
    public Outcome Find(in Query query, List<Point> path, List<ColumnPos> lacking)
    {
        (Request request, Answer answer) = (RequestFor(query), new Answer { Size = (uint)sizeof(Answer) });
        path.Clear();
        lacking.Clear();
        int status = stratum_find(handle, &request, &answer);
        if (status == ErrorArgument)
        {
            return Outcome.UnusualRequest;
        }
        Check(status);
        path.AddRange(new ReadOnlySpan<Point>(answer.Waypoints, (int)answer.WaypointCount));
        for (int i = 0; i < Math.Min(answer.UnloadedCount, MaxLacking); i++)
        {
            lacking.Add(ColumnPos.Of(answer.Unloaded[i]));
        }
        return answer.Outcome switch
        {
            Found => Outcome.Found,
            Unreachable => Outcome.Unreachable,
            SearchLimit => Outcome.SearchLimit,
            StartBlocked => Outcome.StartBlocked,
            _ => Outcome.NotCopied,
        };
    }

    public void Dispose() => _ = stratum_world_destroy(handle);

    /// <summary>The game's creatures swim, and neither climb nor open doors, as in a default request.</summary>
    private static Request RequestFor(in Query query)
    {
        Request request = new() { Size = (uint)sizeof(Request) };
        Check(stratum_request_init(&request));
        Body body = query.Body;
        (request.Width, request.Height, request.Step, request.Fall) = (body.Width, body.Height, body.Step, body.Fall);
        request.Kind = body.IsHeatProof ? KindHeatProof : KindLand;
        request.Start = new Point(query.Start.X, query.Start.Y, query.Start.Z);
        request.Goal = query.End;
        request.SearchDepth = (uint)query.SearchDepth;
        if (query.Flees)
        {
            // The game measures from the start, and the library from the threat. This far from the
            // threat is farther than the game asks from the start, whichever way the path leads.
            Point threat = new(query.End.X, 0, query.End.Z);
            request.GoalKind = GoalAwayFrom;
            request.FleeDistance = request.Start.HorizontalDistance(threat) + query.FleeDistance + 1;
        }
        else
        {
            request.Tolerance = (uint)query.Tolerance;
        }
        return request;
    }

    private uint Add(Shape shape)
    {
        BlockKind block = new() { Size = (uint)sizeof(BlockKind) };
        Check(stratum_block_init(&block));
        block.Unsteppable = shape.IsSteppable ? 0u : 1u;
        Write(shape.FloorCosts, new Span<double>(block.Costs, 4));
        if (shape.LiquidCosts is Costs liquid)
        {
            // Lava is water whose cost is impassable.
            block.Fluid = FluidWater;
            block.HasFluidCosts = 1;
            Write(liquid, new Span<double>(block.FluidCosts, 4));
        }
        fixed (Box* boxes = shape.Boxes)
        {
            block.Boxes = boxes;
            block.BoxCount = (uint)shape.Boxes.Length;
            uint id;
            Check(stratum_add_block(handle, &block, &id));
            return id;
        }
    }

    private static void Write(Costs costs, Span<double> byKind)
    {
        byKind.Fill(costs.Land);
        byKind[(int)KindHeatProof] = costs.HeatProof;
    }
}
