using Vintagestory.API.MathTools;

namespace StratumPaths;

internal readonly record struct Result(Outcome Outcome, List<Vec3d>? Waypoints);

/// <summary>How the two searches' answers relate. Their move rules differ, so none of these is an error.</summary>
internal enum Agreement
{
    SimilarPaths,
    OursHasFewerSteps,
    OursHasMoreSteps,
    NeitherHasPath,
    OnlyOursByBudget,
    OnlyOursByRule,
    OnlyGameByBudget,
    OnlyGameByRule,
}

internal static class Agreements
{
    /// <summary>Null if either search gave no verdict.</summary>
    public static Agreement? Of(Result ours, Result game)
    {
        static bool IsVerdict(Outcome outcome) => outcome
            is Outcome.Found or Outcome.Unreachable or Outcome.SearchLimit or Outcome.StartBlocked;

        return (ours.Waypoints, game.Waypoints) switch
        {
            _ when !IsVerdict(ours.Outcome) || !IsVerdict(game.Outcome) => null,
            (null, null) => Agreement.NeitherHasPath,
            (_, null) => game.Outcome == Outcome.SearchLimit ? Agreement.OnlyOursByBudget : Agreement.OnlyOursByRule,
            (null, _) => ours.Outcome == Outcome.SearchLimit ? Agreement.OnlyGameByBudget : Agreement.OnlyGameByRule,
            var (own, other) => OfSteps(own.Count, other.Count),
        };
    }

    /// <summary>Similar is within a tenth, or within the one step that only ours may keep.</summary>
    private static Agreement OfSteps(int ours, int game) =>
        Math.Abs(ours - game) <= Math.Max(1, game / 10) ? Agreement.SimilarPaths
        : ours < game ? Agreement.OursHasFewerSteps : Agreement.OursHasMoreSteps;
}
