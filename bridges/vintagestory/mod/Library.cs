using System.Runtime.InteropServices;

namespace StratumPaths;

/// <summary>The parts of stratum_paths.h that the mod uses. Every call may come from any thread.</summary>
internal static unsafe partial class Library
{
    public const uint Found = 0;
    public const uint Unreachable = 1;
    public const uint SearchLimit = 2;
    public const uint StartBlocked = 3;
    public const uint KindLand = 0;
    public const uint KindHeatProof = 2;
    public const uint FluidWater = 1;
    public const uint GoalAwayFrom = 2;
    public const int ErrorArgument = -1;

    private const string Name = "stratum_paths";
    private const uint AbiVersion = 1;

    private static nint handle;

    /// <summary>
    /// Loads the library from the unpacked zip. It is never unloaded, since a worker of the game may
    /// still be inside it when the mod is disposed.
    /// </summary>
    public static void Load()
    {
        if (handle == 0)
        {
            string file = OperatingSystem.IsWindows() ? $"{Name}.dll"
                : OperatingSystem.IsMacOS() ? $"lib{Name}.dylib" : $"lib{Name}.so";
            string folder = Path.GetDirectoryName(typeof(Library).Assembly.Location) ?? "";
            handle = NativeLibrary.Load(Path.Combine(folder, "native", file));
            NativeLibrary.SetDllImportResolver(typeof(Library).Assembly, (name, _, _) => name == Name ? handle : 0);
        }
        if (stratum_abi_version() is not AbiVersion and var version)
        {
            throw new NotSupportedException($"the library has ABI version {version}, not {AbiVersion}");
        }
    }

    public static void Check(int status)
    {
        if (status != 0)
        {
            throw new InvalidOperationException(Marshal.PtrToStringUTF8(stratum_last_error()));
        }
    }

    [LibraryImport(Name)]
    public static partial int stratum_settings_init(Settings* settings);

    [LibraryImport(Name)]
    public static partial int stratum_world_create(Settings* settings, ulong* world);

    [LibraryImport(Name)]
    public static partial int stratum_world_destroy(ulong world);

    [LibraryImport(Name)]
    public static partial int stratum_tick(ulong world);

    [LibraryImport(Name)]
    public static partial int stratum_block_init(BlockKind* block);

    [LibraryImport(Name)]
    public static partial int stratum_add_block(ulong world, BlockKind* block, uint* id);

    [LibraryImport(Name)]
    public static partial int stratum_set_sections(ulong world, Sections* sections);

    [LibraryImport(Name)]
    public static partial int stratum_forget(ulong world, int x1, int y1, int z1, int x2, int y2, int z2);

    [LibraryImport(Name)]
    public static partial int stratum_request_init(Request* request);

    [LibraryImport(Name)]
    public static partial int stratum_find(ulong world, Request* request, Answer* answer);

    [LibraryImport(Name)]
    private static partial uint stratum_abi_version();

    [LibraryImport(Name)]
    private static partial nint stratum_last_error();

    [StructLayout(LayoutKind.Sequential)]
    public struct Settings
    {
        public uint Size;
        public int MinY, MaxY;
        public uint IsComplete, Workers, MaxQueued, MaxTaskAgeMs, CacheMb;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct BlockKind
    {
        public uint Size, BoxCount;
        public Box* Boxes;
        public nint Code;
        public uint Unsteppable, Climbable, Fluid;
        public uint IsDoor, OpensTo, HasFluidCosts;
        public fixed double Costs[4];
        public fixed double FluidCosts[4];
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Sections
    {
        public uint Size;
        public Cell Origin, Extent, Strides;
        public uint IdCount;
        public uint* Ids;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Request
    {
        public uint Size, Kind;
        public double Width, Height, Step, Fall, Dive, RiseCost, DropCost, EdgeCost;
        public uint Jump, Swims, SwimsUp, Climbs, OpensDoors, Flies, StartIsExact, GoalKind;
        public Point Start;
        public Cell Goal;
        public uint GoalCount;
        public nint Goals;
        public double FleeDistance;
        public uint Tolerance, SearchDepth, BestEffort, Explain, WithMoves, Smooth;
        public uint BlockCostCount, AreaCostCount;
        public nint BlockCosts, AreaCosts;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Answer
    {
        public uint Size, Outcome;
        public double Cost;
        public uint Expanded, WaypointCount;
        public Point* Waypoints;
        public uint MoveCount, CornerCount;
        public nint Moves, Corners;
        public Cell* Unloaded;
        public uint UnloadedCount;
        public Cell Obstacle;
        public nint Cause, Reason;
    }
}
