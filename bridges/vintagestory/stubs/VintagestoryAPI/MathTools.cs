// Stand-ins for the members of the game's API that the mod uses. Whether each is a field or a
// property, and which type declares it, must be as in the game, or the mod fails there.

namespace Vintagestory.API.MathTools;

public class BlockPos(int x, int y, int z, int dim)
{
    public int X = x;
    public int Y = y;
    public int Z = z;
    public int dimension = dim;
}

public class Vec3d(double x, double y, double z)
{
    public double X = x;
    public double Y = y;
    public double Z = z;
}

public class Vec3i
{
    public int X;
    public int Y;
    public int Z;
}

public class Cuboidf
{
    public float X1;
    public float Y1;
    public float Z1;
    public float X2;
    public float Y2;
    public float Z2;
}
