using Vintagestory.API.Common;
using Vintagestory.API.Server;

namespace Vintagestory.Essentials;

public class PathfindSystem : ModSystem
{
    public AStar? astar;

    public override void StartServerSide(ICoreServerAPI api) => astar = new AStar(api);
}

public class PathfindingAsync : ModSystem
{
    protected AStar? astar_offthread;
    protected AStar? astar_mainthread;

    public override void StartServerSide(ICoreServerAPI api)
    {
        astar_offthread = new AStar(api);
        astar_mainthread = new AStar(api);
    }
}
