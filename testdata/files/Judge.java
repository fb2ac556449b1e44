import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs each case of Everyday in a new folder below the given one, and prints its result. */
public class Judge {
    public static void main(String[] args) throws Exception {
        for (Method method : Everyday.class.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers())) {
                Path folder = Files.createDirectory(Path.of(args[0], method.getName()));
                System.out.println(method.getName() + "=" + method.invoke(null, folder));
            }
        }
    }
}
