using System.Diagnostics;
using static System.FormattableString;

namespace StratumPaths;

/// <summary>Times, agreement and fallbacks, since the start or a reset. Any thread may add to them.</summary>
internal sealed class Statistics(Action<string> logError)
{
    private const int MaxErrorsLogged = 5;

    private static readonly (Outcome, string)[] FallbackWords =
    [
        (Outcome.Unreachable, "no path in the copy"),
        (Outcome.SearchLimit, "out of budget"),
        (Outcome.StartBlocked, "start inside blocks"),
        (Outcome.NotCopied, "land not copied"),
        (Outcome.Stale, "copy out of date"),
        (Outcome.FailedLiveCheck, "failed the live check"),
        (Outcome.OtherDimension, "another dimension"),
        (Outcome.OtherCreature, "humanoid or sea creature"),
        (Outcome.UnusualRequest, "unusual request"),
        (Outcome.Exception, "exception"),
    ];

    private static readonly (Agreement, string)[] AgreementWords =
    [
        (Agreement.SimilarPaths, "similar paths"),
        (Agreement.OursHasFewerSteps, "ours has fewer steps"),
        (Agreement.OursHasMoreSteps, "ours has more steps"),
        (Agreement.NeitherHasPath, "neither has a path"),
        (Agreement.OnlyOursByBudget, "only ours, as the game's budget ran out"),
        (Agreement.OnlyOursByRule, "only ours, by the move rules"),
        (Agreement.OnlyGameByBudget, "only the game's, as our budget ran out"),
        (Agreement.OnlyGameByRule, "only the game's, by the move rules"),
    ];

    private readonly Lock gate = new();
    private Counts counts = new();

    public void Reset()
    {
        lock (gate)
        {
            counts = new Counts();
        }
    }

    public void NoteAnswered(TimeSpan time)
    {
        lock (gate)
        {
            counts.Answered.Add(time);
        }
    }

    public void NoteFallback(Outcome reason, TimeSpan ours, TimeSpan game)
    {
        lock (gate)
        {
            counts.FellBack.Add(ours + game);
            counts.Fallbacks[(int)reason]++;
        }
    }

    public void NoteShadow(Outcome outcome, Agreement? agreement, TimeSpan ours, TimeSpan game)
    {
        lock (gate)
        {
            counts.Game.Add(game);
            counts.WithMod.Add(outcome == Outcome.Found ? ours : ours + game);
            counts.Fallbacks[(int)outcome]++;
            if (agreement is not null)
            {
                counts.Agreements[(int)agreement]++;
            }
            if (agreement <= Agreement.OursHasMoreSteps)
            {
                counts.BothFoundGame.Add(game);
                counts.BothFoundOurs.Add(ours);
            }
        }
    }

    public void NoteCopying(TimeSpan time)
    {
        lock (gate)
        {
            counts.Copying += time;
        }
    }

    public void NoteError(string place, Exception error)
    {
        lock (gate)
        {
            if (counts.Errors++ >= MaxErrorsLogged)
            {
                return;
            }
        }
        logError($"An exception in {place}; only the first {MaxErrorsLogged} are logged: {error}");
    }

    public List<string> Report()
    {
        lock (gate)
        {
            return [.. Lines(counts)];
        }
    }

    private static IEnumerable<string> Lines(Counts counts)
    {
        if (counts.Game.Count > 0)
        {
            yield return $"Searches in shadow: {counts.Game.Count}";
            yield return $"  the game's search: {counts.Game}";
            yield return $"  mode on, with its fallbacks, would have taken: {counts.WithMod}";
        }
        if (counts.BothFoundGame.Count > 0)
        {
            yield return $"  where both found a path, the game's: {counts.BothFoundGame}";
            yield return $"  where both found a path, ours with its live check: {counts.BothFoundOurs}";
        }
        if (counts.Answered.Count > 0)
        {
            yield return $"Answered by the mod: {counts.Answered.Count}, {counts.Answered}";
        }
        if (counts.FellBack.Count > 0)
        {
            yield return $"Left to the game: {counts.FellBack.Count}, {counts.FellBack}";
        }
        yield return $"Agreement: {Listed(AgreementWords.Select(row => (counts.Agreements[(int)row.Item1], row.Item2)))}";
        yield return $"Fallbacks: {Listed(FallbackWords.Select(row => (counts.Fallbacks[(int)row.Item1], row.Item2)))}";
        double seconds = Stopwatch.GetElapsedTime(counts.Began).TotalSeconds;
        yield return Invariant($"Copying land, on its own thread: {counts.Copying.TotalMilliseconds:F0} ms in {seconds:F0} s");
        yield return $"Exceptions: {counts.Errors}";
    }

    private static string Listed(IEnumerable<(long Count, string Words)> rows) => string.Join(
        "; ", rows.Where(row => row.Count > 0).Select(row => $"{row.Words}: {row.Count}").DefaultIfEmpty("none"));

    private sealed class Counts
    {
        public readonly long Began = Stopwatch.GetTimestamp();
        public readonly Times Game = new(), WithMod = new(), BothFoundGame = new(), BothFoundOurs = new();
        public readonly Times Answered = new(), FellBack = new();
        public readonly long[] Fallbacks = new long[Enum.GetValues<Outcome>().Length];
        public readonly long[] Agreements = new long[Enum.GetValues<Agreement>().Length];
        public TimeSpan Copying;
        public long Errors;
    }
}
