// Prints the default listing of each file, by the Kotlin compiler's syntax tree.
// Reads paths from standard input. Prints "PATH", then "<tab>kind<tab>name<tab>first<tab>last".
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.psi.*;

public class Symbols {
    public static void main(String[] arguments) throws IOException {
        var environment = KotlinCoreEnvironment.createForProduction(
            Disposer.newDisposable(), new CompilerConfiguration(), EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var factory = new KtPsiFactory(environment.getProject(), false);
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        for (String path; (path = input.readLine()) != null; ) {
            var text = new String(Files.readAllBytes(Path.of(path)), StandardCharsets.UTF_8)
                .replaceAll("\r\n?", "\n").replace("\uFEFF", "");
            var file = factory.createFile(Path.of(path).getFileName().toString(), text);
            if (PsiTreeUtil.hasErrorElements(file)) continue;
            output.println(path);
            for (var node : PsiTreeUtil.findChildrenOfType(file, KtNamedDeclaration.class)) {
                var described = describe(node);
                if (described == null) continue;
                var first = line(text, edge(node, true).getTextRange().getStartOffset());
                var last = line(text, edge(node, false).getTextRange().getEndOffset() - 1);
                output.println("\t" + described + "\t" + first + "\t" + last);
            }
        }
        output.flush();
        System.exit(0);
    }

    static String describe(KtNamedDeclaration node) {
        if (node instanceof KtEnumEntry || node.getName() == null) return null;
        if (node instanceof KtClass type) {
            var kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
            return kind + "\t" + node.getName();
        }
        if (node instanceof KtObjectDeclaration) return "object\t" + node.getName();
        if (node instanceof KtTypeAlias) return "type\t" + node.getName();
        var computed = node instanceof KtProperty property
            && property.getAccessors().stream().anyMatch(KtPropertyAccessor::hasBody);
        var constructor = node instanceof KtSecondaryConstructor;
        if (!computed && !constructor && !(node instanceof KtNamedFunction)) return null;
        var name = constructor ? "constructor" : node.getName();
        if (node.getParent() instanceof KtClassBody body) {
            var holder = (KtClassOrObject) body.getParent();
            if (holder instanceof KtObjectDeclaration object && object.isCompanion()) {
                holder = PsiTreeUtil.getParentOfType(holder, KtClassOrObject.class);
            }
            if (holder.getName() == null) return null;
            return (computed ? "property\t" : "method\t") + holder.getName() + "." + name;
        }
        var receiver = ((KtCallableDeclaration) node).getReceiverTypeReference();
        var type = receiver == null ? null : receiver.getTypeElement();
        if (type instanceof KtNullableType nullable) type = nullable.getInnerType();
        var prefix = type instanceof KtUserType named ? named.getReferencedName() + "." : "";
        return (computed ? "property\t" : "function\t") + prefix + name;
    }

    /** The first or last token that is code: the compiler counts comments into a declaration. */
    static PsiElement edge(PsiElement node, boolean first) {
        if (node instanceof PsiComment || node instanceof PsiWhiteSpace) return null;
        var child = first ? node.getFirstChild() : node.getLastChild();
        if (child == null) return node.getTextLength() > 0 ? node : null;
        for (; child != null; child = first ? child.getNextSibling() : child.getPrevSibling()) {
            var found = edge(child, first);
            if (found != null) return found;
        }
        return null;
    }

    static int line(String text, int offset) {
        var line = 1;
        for (var at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
        return line;
    }
}
