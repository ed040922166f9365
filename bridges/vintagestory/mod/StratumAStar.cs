using System.Diagnostics;
using System.Runtime.CompilerServices;
using Vintagestory.API.Common;
using Vintagestory.API.MathTools;
using Vintagestory.API.Server;
using Vintagestory.Essentials;

namespace StratumPaths;

/// <summary>
/// Takes the place of one of the game's searches. Like those, an instance belongs to one thread. No
/// exception leaves it, since the game catches none on its main thread.
/// </summary>
internal sealed class StratumAStar(ICoreServerAPI api, Service service) : AStar(api)
{
    private Searcher? searcher;

    /// <summary>False if the game's method has other parameters, so that the override is never called.</summary>
    public static bool OverridesTheGame => Array.Exists(
        typeof(StratumAStar).GetMethods(),
        method => method.Name == nameof(FindPathAsWaypoints) && method.DeclaringType == typeof(StratumAStar)
            && method.GetBaseDefinition().DeclaringType == typeof(AStar));

    public override List<Vec3d>? FindPathAsWaypoints(
        BlockPos start, BlockPos end, float modeMinFleeDistance, int maxFallHeight, float stepHeight,
        Cuboidf entityCollBox, int searchDepth = 9999, int mhdistanceTolerance = 0,
        EnumAICreatureType creatureType = default)
    {
        Call call = new(
            start, end, modeMinFleeDistance, maxFallHeight, stepHeight, entityCollBox, searchDepth,
            mhdistanceTolerance, creatureType);
        Mode mode = service.Mode;
        if (mode == Mode.Off)
        {
            return Guarded(AskTheGame, call, out _).Waypoints;
        }
        Result ours = Guarded(AskTheLibrary, call, out TimeSpan ourTime);
        if (mode == Mode.On && ours.Outcome == Outcome.Found)
        {
            service.Statistics.NoteAnswered(ourTime);
            return ours.Waypoints;
        }
        Result theirs = Guarded(AskTheGame, call, out TimeSpan theirTime);
        if (mode == Mode.On)
        {
            service.Statistics.NoteFallback(ours.Outcome, ourTime, theirTime);
        }
        else
        {
            service.Statistics.NoteShadow(ours.Outcome, Agreements.Of(ours, theirs), ourTime, theirTime);
        }
        return theirs.Waypoints;
    }

    private Result Guarded(Func<Call, Result> search, Call call, out TimeSpan time)
    {
        long began = Stopwatch.GetTimestamp();
        Result result = new(Outcome.Exception, null);
        try
        {
            result = search(call);
        }
        catch (Exception error)
        {
            service.Statistics.NoteError(search.Method.Name, error);
        }
        time = Stopwatch.GetElapsedTime(began);
        return result;
    }

    // A member that the game lacks throws when its caller is compiled, which must be inside Guarded.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private Result AskTheGame(Call call)
    {
        List<Vec3d>? waypoints = base.FindPathAsWaypoints(
            call.Start, call.End, call.FleeDistance, call.Fall, call.Step, call.Box, call.SearchDepth,
            call.Tolerance, call.CreatureType);
        Outcome failure = NodesChecked >= call.SearchDepth ? Outcome.SearchLimit : Outcome.Unreachable;
        return new Result(waypoints is null ? failure : Outcome.Found, waypoints);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private Result AskTheLibrary(Call call)
    {
        Cuboidf box = call.Box;
        Body body = new(
            Math.Max(box.X2 - box.X1, box.Z2 - box.Z1), box.Y2, call.Step, Math.Max(call.Fall, 0),
            call.CreatureType == EnumAICreatureType.HeatProofCreature);
        Query query = new(
            new Cell(call.Start.X, call.Start.Y, call.Start.Z), new Cell(call.End.X, call.End.Y, call.End.Z),
            call.FleeDistance, body, call.SearchDepth, call.Tolerance);
        List<Vec3d>? waypoints = null;
        Outcome outcome = call.Start.dimension != 0 || call.End.dimension != 0 ? Outcome.OtherDimension
            : !Query.Serves(call.CreatureType) ? Outcome.OtherCreature
            : !query.IsOrdinary ? Outcome.UnusualRequest
            : (searcher ??= new Searcher(service.Copier, blockAccess)).Find(query, out waypoints);
        return new Result(outcome, waypoints);
    }

    private readonly record struct Call(
        BlockPos Start, BlockPos End, float FleeDistance, int Fall, float Step, Cuboidf Box, int SearchDepth,
        int Tolerance, EnumAICreatureType CreatureType);
}
