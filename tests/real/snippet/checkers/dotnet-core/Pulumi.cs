// Stands in for Pulumi's core library, with only the conversions that snippets rely on or could trip over.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Pulumi;

public class InvokeOptions;
public class ResourceArgs;
public class InvokeArgs;
public class AssetOrArchive;
public class FileAsset(string path) : AssetOrArchive;

public class CustomResourceOptions
{
    public extern InputList<CustomResource> DependsOn { get; set; }
}

public class CustomResource
{
    public extern Output<string> Id { get; }
    public extern Output<string> Urn { get; }
}

public class Config
{
    public extern string? Get(string key);
    public extern bool? GetBoolean(string key);
    public extern int? GetInt32(string key);
    public extern double? GetDouble(string key);
    public extern T? GetObject<T>(string key);
    public extern string Require(string key);
    public extern bool RequireBoolean(string key);
    public extern int RequireInt32(string key);
    public extern double RequireDouble(string key);
    public extern T RequireObject<T>(string key);
    public extern Output<string> RequireSecret(string key);
}

public class Output<T>
{
    public extern Output<U> Apply<U>(Func<T, U> function);
}

public static class Output
{
    public static extern Output<T> CreateSecret<T>(T value);
    public static extern Output<T> CreateSecret<T>(Output<T> value);
    public static extern Output<string> Format(FormattableString text);
}

public static class Deployment
{
    public static extern Task<int> RunAsync(Action program);
    public static extern Task<int> RunAsync(Func<IDictionary<string, object?>> program);
}

public class Input<T>
{
    public static extern implicit operator Input<T>(T value);
    public static extern implicit operator Input<T>(Output<T> value);
}

public struct Union<A, B>
{
    public static extern implicit operator Union<A, B>(A value);
    public static extern implicit operator Union<A, B>(B value);
}

public class InputUnion<A, B>
{
    public static extern implicit operator InputUnion<A, B>(A value);
    public static extern implicit operator InputUnion<A, B>(B value);
    public static extern implicit operator InputUnion<A, B>(Output<A> value);
    public static extern implicit operator InputUnion<A, B>(Output<B> value);
}

public abstract class InputList<T> : IEnumerable
{
    public static extern implicit operator InputList<T>(T item);
    public static extern implicit operator InputList<T>(Input<T> item);
    public static extern implicit operator InputList<T>(Output<T> item);
    public static extern implicit operator InputList<T>(T[] items);
    public abstract void Add(params Input<T>[] items);
    public abstract void Add(InputList<T> items);
    public abstract IEnumerator GetEnumerator();
}

public abstract class InputMap<T> : IEnumerable
{
    public static extern implicit operator InputMap<T>(Dictionary<string, T> values);
    public abstract void Add(string key, Input<T> value);
    public abstract IEnumerator GetEnumerator();
}

public static class Unions
{
    public static extern void Add<A, B>(this InputList<Union<A, B>> list, Input<A> item);
    public static extern void Add<A, B>(this InputList<Union<A, B>> list, Input<B> item);
    public static extern void Add<A, B>(this InputMap<Union<A, B>> map, string key, Input<A> value);
    public static extern void Add<A, B>(this InputMap<Union<A, B>> map, string key, Input<B> value);
}
