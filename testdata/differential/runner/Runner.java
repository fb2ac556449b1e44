import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;

/** Prints the result of each case in the classes that the arguments name. */
public final class Runner {
    private Runner() {}

    public static void main(String[] classes) throws Exception {
        PrintStream results = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        for (String name : classes) {
            for (Method method : Class.forName(name).getDeclaredMethods()) {
                int wanted = Modifier.PUBLIC | Modifier.STATIC;
                if ((method.getModifiers() & wanted) == wanted && method.getParameterCount() == 0) {
                    String line = name + "." + method.getName() + "=" + method.invoke(null);
                    results.write((line + '\u001e').getBytes(StandardCharsets.UTF_8));
                }
            }
        }
        results.flush();
    }
}
