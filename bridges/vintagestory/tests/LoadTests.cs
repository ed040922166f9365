using Vintagestory.Essentials;

namespace Tests;

internal static class LoadTests
{
    public static void FourThreadsSearchWhileTheLandChangesAndTheModStops()
    {
        using Game game = Game.In("on", extraWorkers: 3);
        World land = game.Land;
        // The only way east is a gap that never changes, so each path can be judged by itself.
        land.Fill(land.Types.Rock, (48, 0, 0), (48, 5, 95));
        land.Fill(land.Types.Air, (48, 0, 40), (48, 5, 42));
        Terrain.AwaitCopy(game);
        AStar?[] searches = [.. game.Queue.Searches.Where((_, index) => index != 1)];
        int[] byMod = new int[searches.Length], byGame = new int[searches.Length];
        using CancellationTokenSource done = new();
        Task[] workers = [.. searches.Select((search, index) => Task.Factory.StartNew(
            () => Work(search, new Random(index), ref byMod[index], ref byGame[index], done.Token),
            TaskCreationOptions.LongRunning))];
        bool HasFailed() => Array.Exists(workers, worker => worker.IsFaulted);

        try
        {
            Random random = new(9);
            int round = 0;
            Check.Eventually(() =>
            {
                Disturb(land, random, round++);
                return HasFailed() || (round > 200 && byMod.Min() > 200);
            });
            Check.Equal(0, game.Count("Exceptions"));
            game.Stop();
            int[] before = [.. byGame];
            Check.Eventually(() => HasFailed() || byGame.Zip(before).All(pair => pair.First > pair.Second + 2));
        }
        finally
        {
            done.Cancel();
        }
        Check.That(Task.WaitAll(workers, Check.Patience));
        Check.Equal(4, workers.Length);
    }

    private static void Work(AStar? search, Random random, ref int byMod, ref int byGame, CancellationToken done)
    {
        while (!done.IsCancellationRequested)
        {
            (int from, int to) = (random.Next(34, 62), random.Next(34, 62));
            Reply reply = new Trip((20, 0, from), (76, 0, to)).Ask(search);
            Check.That(reply.Points is [.., var last] && ((int)last.X, (int)last.Z) == (76, to), "each gets its own path");
            Check.That(reply.Points.TrueForAll(at => (int)at.X != 48 || at.Z is > 40 and < 43), "it takes the gap");
            Interlocked.Increment(ref reply.IsFromMod ? ref byMod : ref byGame);
        }
    }

    /// <summary>Pillars and doors come and go on the way, and a corner of the land unloads and loads.</summary>
    private static void Disturb(World land, Random random, int round)
    {
        (int x, int z) = (34 + (3 * random.Next(4)), 34 + (3 * random.Next(9)));
        land.Fill(random.GetItems([land.Types.Air, land.Types.Rock, land.Types.Door], 1)[0], (x, 0, z), (x, 0, z));
        land.SetActive(x, 0, z, random.Next(2) == 0);
        if (round % 20 == 0)
        {
            land.Unload(0, 0);
        }
        else if (round % 20 == 10)
        {
            land.Load(0, 0);
        }
        land.Advance(50);
    }
}
