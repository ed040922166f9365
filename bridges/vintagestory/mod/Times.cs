namespace StratumPaths;

/// <summary>A histogram of durations, whose percentiles are at most 10% too high.</summary>
internal sealed class Times
{
    private const int BucketsPerDoubling = 8;

    private readonly long[] buckets = new long[32 * BucketsPerDoubling];

    public long Count { get; private set; }

    public TimeSpan Total { get; private set; }

    public void Add(TimeSpan time)
    {
        int bucket = (int)Math.Ceiling(Math.Log2(Math.Max(time.TotalMicroseconds, 1)) * BucketsPerDoubling);
        buckets[Math.Min(bucket, buckets.Length - 1)]++;
        Count++;
        Total += time;
    }

    public override string ToString() => FormattableString.Invariant(
        $"{Total.TotalMilliseconds:F1} ms in all, median {Percentile(0.5):F0} us, 99% within {Percentile(0.99):F0} us");

    /// <summary>In microseconds.</summary>
    private double Percentile(double share)
    {
        int bucket = 0;
        for (long seen = buckets[0]; seen < share * Count; seen += buckets[bucket])
        {
            bucket++;
        }
        return Math.Pow(2, (double)bucket / BucketsPerDoubling);
    }
}
