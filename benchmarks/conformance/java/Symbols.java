import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/** Reads paths, and prints the types and methods of each file that javac parses. */
public class Symbols {
    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(problem -> {}, null, StandardCharsets.UTF_8);
        var out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        var options = List.of("-proc:none", "--enable-preview", "--source", "25");
        for (String path : new String(System.in.readAllBytes()).lines().toList()) {
            var problems = new DiagnosticCollector<JavaFileObject>();
            var sources = files.getJavaFileObjects(path);
            var task = (JavacTask) compiler.getTask(null, files, problems, options, null, sources);
            CompilationUnitTree unit = task.parse().iterator().next();
            if (problems.getDiagnostics().stream().noneMatch(it -> it.getKind() == Diagnostic.Kind.ERROR)) {
                out.println(path);
                new Lister(unit, Trees.instance(task).getSourcePositions(), out).scan(unit, "");
            }
        }
        out.flush();
    }

    /** Its argument is the name of the nearest type, which is empty for an anonymous one. */
    static class Lister extends TreeScanner<Void, String> {
        final CompilationUnitTree unit;
        final SourcePositions positions;
        final PrintWriter out;

        Lister(CompilationUnitTree unit, SourcePositions positions, PrintWriter out) {
            this.unit = unit;
            this.positions = positions;
            this.out = out;
        }

        @Override
        public Void visitClass(ClassTree type, String around) {
            String name = type.getSimpleName().toString();
            if (!name.isEmpty()) {
                print(type.getKind().name().toLowerCase(Locale.ROOT).replace("_type", ""), name, type);
            }
            return super.visitClass(type, name);
        }

        @Override
        public Void visitMethod(MethodTree method, String around) {
            if (!around.isEmpty()) {
                print("method", around + "." + method.getName().toString().replace("<init>", around), method);
            }
            return super.visitMethod(method, around);
        }

        void print(String kind, String name, Tree tree) {
            long first = unit.getLineMap().getLineNumber(positions.getStartPosition(unit, tree));
            long last = unit.getLineMap().getLineNumber(positions.getEndPosition(unit, tree) - 1);
            out.println("\t" + kind + "\t" + name + "\t" + first + "\t" + last);
        }
    }
}
