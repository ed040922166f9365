using System.Runtime.InteropServices;

namespace StratumPaths;

[StructLayout(LayoutKind.Sequential)]
internal readonly record struct Cell(int X, int Y, int Z);

/// <summary>The middle of a body's feet.</summary>
[StructLayout(LayoutKind.Sequential)]
internal readonly record struct Point(double X, double Y, double Z)
{
    public Cell Cell => new((int)Math.Floor(X), (int)Math.Floor(Y + Box.Slack), (int)Math.Floor(Z));

    public double HorizontalDistance(Point other) => double.Hypot(X - other.X, Z - other.Z);
}

[StructLayout(LayoutKind.Sequential)]
internal readonly record struct Box(double X1, double Y1, double Z1, double X2, double Y2, double Z2)
{
    /// <summary>Boxes that overlap by less than this only touch.</summary>
    public const double Slack = 1e-6;

    public static Box Cube => new(0, 0, 0, 1, 1, 1);

    public Box MovedTo(Cell cell) =>
        new(X1 + cell.X, Y1 + cell.Y, Z1 + cell.Z, X2 + cell.X, Y2 + cell.Y, Z2 + cell.Z);

    public bool OverlapsFromAbove(in Box other) =>
        X1 + Slack < other.X2 && other.X1 + Slack < X2 && Z1 + Slack < other.Z2 && other.Z1 + Slack < Z2;

    public bool Overlaps(in Box other) =>
        Y1 + Slack < other.Y2 && other.Y1 + Slack < Y2 && OverlapsFromAbove(other);
}

/// <summary>The place of a column of the game's chunks, counted in chunks.</summary>
internal readonly record struct ColumnPos(int X, int Z)
{
    /// <summary>The cells along each side of a chunk.</summary>
    public const int Side = 32;

    public static ColumnPos Of(Cell cell) => new(cell.X >> 5, cell.Z >> 5);
}
