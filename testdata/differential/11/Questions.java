import java.awt.Color;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.IntSupplier;
import java.util.logging.ConsoleHandler;
import java.util.logging.LogManager;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;

/** What code asks of its surroundings, where the class path or the JDK knows the answer. */
public class Questions {
    private static final ClassLoader LOADER = Questions.class.getClassLoader();

    private static String read(InputStream stream) throws Exception {
        return new String(stream.readAllBytes(), "UTF-8").trim();
    }

    public static Object parserSettings() {
        return DocumentBuilderFactory.newInstance().isNamespaceAware();
    }

    public static Object colours() {
        return Color.ORANGE.darker().getRGB();
    }

    public static Object resourceUrls() throws Exception {
        URL url = Questions.class.getResource("/messages.properties");
        URLConnection connection = url.openConnection();
        connection.setUseCaches(false);
        List<URL> all = Collections.list(LOADER.getResources("messages.properties"));
        return List.of(read(url.openStream()), read(connection.getInputStream()), all.size(),
                read(all.get(0).openStream()), LOADER.getResources("none").hasMoreElements(),
                String.class.getResource("String.class").openConnection().getInputStream().read());
    }

    public static Object domains() {
        var domain = Questions.class.getProtectionDomain();
        return List.of(domain.getCodeSource().getLocation() != null, domain.getClassLoader() == LOADER,
                domain == Text.class.getProtectionDomain());
    }

    public static Object places() {
        return List.of(LOADER.getResource("messages.properties").toString().endsWith("/messages.properties"),
                LOADER.getResource("META-INF") != null, LogManager.getLogManager().getProperty("none") == null,
                new ConsoleHandler().getLevel());
    }

    public static Object providers() {
        return ServiceLoader.load(IntSupplier.class).stream()
                .map(it -> it.type().getName() + it.get().getAsInt())
                .collect(Collectors.toList());
    }

    public static Object delegatingLoaders() throws Exception {
        ClassLoader child = new ClassLoader("child", LOADER) {};
        try (URLClassLoader empty = new URLClassLoader(new URL[0], child)) {
            return List.of(child.getName(), empty.getParent() == child, empty.loadClass("Text"),
                    Class.forName("Text", false, empty), read(empty.getResourceAsStream("messages.properties")),
                    read(child.getResourceAsStream("messages.properties")), empty.getResource("none") == null,
                    Collections.list(empty.getResources("messages.properties")).size());
        }
    }

    public static Object loadersWithLookUps() throws Exception {
        List<Object> seen = new ArrayList<>();
        ClassLoader aliases = new ClassLoader() {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                seen.add(name);
                return name.equals("Alias") ? String.class : super.findClass(name);
            }
        };
        seen.add(aliases.loadClass("Text"));
        seen.add(aliases.loadClass("Alias"));
        try {
            aliases.loadClass("None");
        } catch (ClassNotFoundException e) {
            seen.add(e.getMessage());
        }
        return seen;
    }

    public static Object addresses() throws Exception {
        return List.of(InetAddress.getLoopbackAddress(), InetAddress.getByName("127.0.0.2"),
                new InetSocketAddress(80).getAddress().isAnyLocalAddress());
    }
}
