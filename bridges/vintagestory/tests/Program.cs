using System.Reflection;
using Tests;

// Runs every public method of the test classes. There is no test framework without NuGet.
if (args is not [string zip, .. string[] options])
{
    Console.Error.WriteLine("usage: Tests ZIP [--older-game | PART_OF_A_NAME]");
    return 2;
}
Game.Zip = zip;
bool isOlderGame = options is ["--older-game"];
Type[] classes = isOlderGame
    ? [typeof(OlderGameTests)]
    : [typeof(StartTests), typeof(PathTests), typeof(ChangeTests), typeof(ShadowTests), typeof(LoadTests)];
MethodInfo[] tests = [.. classes.SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Where(test => isOlderGame || options.All(part => test.Name.Contains(part, StringComparison.Ordinal)))];
int failed = 0;
foreach (MethodInfo test in tests)
{
    try
    {
        test.Invoke(null, null);
        Console.WriteLine($"ok      {test.Name}");
    }
    catch (TargetInvocationException error)
    {
        failed++;
        Console.WriteLine($"FAILED  {test.Name}: {error.InnerException}");
    }
}
Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
return failed == 0 && tests.Length > 0 ? 0 : 1;
