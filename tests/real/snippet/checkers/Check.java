import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles each Java snippet of a folder against the SDK's source, and prints a line for each error. */
public final class Check {
    private static final int SNIPPETS_AT_ONCE = 3000;

    /** Stands in for those classes of Pulumi's core library that a snippet meets. */
    private static final Map<String, String> CORE = Map.ofEntries(
        Map.entry("Pulumi", "{ public static native void run(java.util.function.Consumer<Context> program); }"),
        Map.entry("Context", """
            {
                public native Config config();
                public native Context export(String name, com.pulumi.core.Output<?> output);
            }"""),
        Map.entry("Config", """
            {
                public native java.util.Optional<String> get(String key);
                public native java.util.Optional<Boolean> getBoolean(String key);
                public native java.util.Optional<Integer> getInteger(String key);
                public native java.util.Optional<Double> getDouble(String key);
                public native <T> java.util.Optional<T> getObject(String key, com.pulumi.core.TypeShape<T> shape);
                public native String require(String key);
                public native boolean requireBoolean(String key);
                public native int requireInteger(String key);
                public native double requireDouble(String key);
                public native <T> T requireObject(String key, com.pulumi.core.TypeShape<T> shape);
                public native com.pulumi.core.Output<String> requireSecret(String key);
            }"""),
        Map.entry("core.Output", """
            <T> {
                public native <U> Output<U> applyValue(java.util.function.Function<T, U> function);
                public native Output<T> asSecret();
                public static native <T> Output<T> of(T value);
                public static native Output<String> format(String format, Object... arguments);
                @SafeVarargs public static native <T> Output<java.util.List<T>> all(Output<T>... outputs);
            }"""),
        Map.entry("core.TypeShape", """
            <T> {
                public static native <E> TypeShape<java.util.List<E>> list(Class<E> item);
                public static native <K, V> TypeShape<java.util.Map<K, V>> map(Class<K> key, Class<V> value);
            }"""),
        Map.entry("core.Either", """
            <L, R> {
                public static native <L, R> Either<L, R> ofLeft(L value);
                public static native <L, R> Either<L, R> ofRight(R value);
            }"""),
        Map.entry("asset.AssetOrArchive", "{}"),
        Map.entry("asset.FileAsset", "extends AssetOrArchive { public FileAsset(String path) {} }"),
        Map.entry("resources.CustomResource", """
            {
                public native com.pulumi.core.Output<String> id();
                public native com.pulumi.core.Output<String> urn();
            }"""),
        Map.entry("resources.CustomResourceOptions", """
            {
                public static native Builder builder();
                public static class Builder {
                    public native Builder dependsOn(CustomResource... resources);
                    public native CustomResourceOptions build();
                }
            }"""),
        Map.entry("resources.ResourceArgs", "{}"),
        Map.entry("resources.InvokeArgs", "{}"));

    private static final class Snippet extends SimpleJavaFileObject {
        private final Path file;

        Snippet(Path file) {
            super(URI.create(file.toUri() + "/App.java"), Kind.SOURCE);
            this.file = file;
        }

        /** Each gets a package of its own, as they all declare one class. */
        @Override
        public String getCharContent(boolean ignoreEncodingErrors) throws IOException {
            var stem = file.getFileName().toString().replace(".java", "");
            return Files.readString(file).replace("package myproject;", "package " + stem + ";");
        }
    }

    /** Takes the folder of the snippets and that of the SDK. */
    public static void main(String[] args) throws IOException {
        for (var entry : CORE.entrySet()) {
            var name = "com.pulumi." + entry.getKey();
            var dot = name.lastIndexOf('.');
            var file = Path.of(args[1], name.replace('.', '/') + ".java");
            Files.createDirectories(file.getParent());
            Files.writeString(
                file, "package %s; public class %s %s".formatted(name.substring(0, dot), name.substring(dot + 1), entry.getValue()));
        }
        var snippets = new ArrayList<Snippet>();
        try (var files = Files.list(Path.of(args[0]))) {
            files.sorted((a, b) -> padded(a).compareTo(padded(b))).map(Snippet::new).forEach(snippets::add);
        }
        // The SDK's method bodies need the whole core library, so their errors are passed over.
        DiagnosticListener<JavaFileObject> listener = diagnostic -> {
            if (diagnostic.getSource() instanceof Snippet snippet && diagnostic.getKind() != Diagnostic.Kind.NOTE) {
                var message = diagnostic.getMessage(null).replaceAll("\\s+", " ");
                System.out.println(snippet.file + ":" + diagnostic.getLineNumber() + ": " + message);
            }
        };
        var options = List.of(
            "-sourcepath", args[1], "-encoding", "UTF-8", "-proc:none", "-Xmaxerrs", "100000000", "-XDshould-stop.ifError=FLOW");
        for (var start = 0; start < snippets.size(); start += SNIPPETS_AT_ONCE) {
            var some = snippets.subList(start, Math.min(start + SNIPPETS_AT_ONCE, snippets.size()));
            ((JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, listener, options, null, some)).analyze();
        }
    }

    /** In the order of their numbers, snippets of one module stay together. */
    private static String padded(Path file) {
        return "%20s".formatted(file.getFileName());
    }
}
