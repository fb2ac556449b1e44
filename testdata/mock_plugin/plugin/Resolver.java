package plugin;

import org.mockito.plugins.MockResolver;

/** Like Spring Boot's, it loads more classes long after Mockito has started. */
public class Resolver implements MockResolver {
    @Override
    public Object resolve(Object instance) {
        return instance.getClass().getName().startsWith("large.") ? Late.unwrap(instance) : instance;
    }

    private static class Late {
        static Object unwrap(Object instance) {
            return instance;
        }
    }
}
