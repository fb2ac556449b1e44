package suitesmith.sjvm;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Mockito's mock maker on the SJVM, which makes up the class of a mock itself. The rest of Mockito runs as it is. */
final class Doubles {
    /** The scopes of static methods and of constructions that are open. */
    private static final List<Scope> OPEN = new ArrayList<>();

    /** What answers the calls of a mock. */
    private static class Handler {
        Object mockito;
        Object settings;
        /** The next static call is that of the real method. */
        boolean passes;
    }

    private static final class Scope extends Handler implements InvocationHandler {
        final Class<?> type;
        /** For constructions, the arguments with which Mockito asked for the scope. */
        final Object[] factories;
        final List<Object> mocks = new ArrayList<>();

        Scope(Class<?> type, Object[] factories) {
            this.type = type;
            this.factories = factories;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            switch (method.getName()) {
                case "enable": return OPEN.add(this);
                case "disable": return OPEN.remove(this);
                case "getType": return type;
                case "getMocks": return mocks;
                default: return null;
            }
        }
    }

    private Doubles() {}

    private static native Object newMock(Class<?> type, Object handler);

    private static native Object handlerOf(Object object);

    private static native Object callReal(Object mock, Executable code, Object[] arguments);

    /** Null leaves a plug-in to Mockito's default. */
    static Object plugin(Class<?> kind) throws ReflectiveOperationException {
        switch (kind.getSimpleName()) {
            case "MockMaker":
                return implement("plugins.InlineMockMaker", (proxy, method, arguments) -> make(method, arguments));
            case "MemberAccessor":
                return load("internal.util.reflection.ReflectionMemberAccessor").getConstructor().newInstance();
            default:
                return null;
        }
    }

    private static Object make(Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "createMock":
                return createMock(arguments[0], arguments[1]);
            case "createSpy":
                return Optional.empty();
            case "getHandler":
                return handler(arguments[0]) == null ? null : handler(arguments[0]).mockito;
            case "resetMock":
                return fill(handler(arguments[0]), arguments[2], arguments[1]);
            case "isTypeMockable":
                return implement("plugins.MockMaker$TypeMockability",
                        (proxy, asked, none) -> asked.getName().equals("mockable") ? isMockable(arguments[0]) : (Object) "");
            case "createStaticMock":
                Scope scope = new Scope((Class<?>) arguments[0], null);
                fill(scope, arguments[1], arguments[2]);
                return implement("plugins.MockMaker$StaticMockControl", scope);
            case "createConstructionMock":
                return implement("plugins.MockMaker$ConstructionMockControl", new Scope((Class<?>) arguments[0], arguments));
            case "hashCode":
                return 0;
            default:
                return null;
        }
    }

    private static boolean isMockable(Object type) {
        return !((Class<?>) type).isPrimitive() && !((Class<?>) type).isArray() && type != String.class && type != Class.class;
    }

    private static Object createMock(Object settings, Object mockito) throws Throwable {
        Class<?> type = (Class<?>) Marks.call(settings, "getTypeToMock");
        Object mock = newMock(type, fill(new Handler(), settings, mockito));
        if ((Boolean) Marks.call(settings, "isUsingConstructor")) {
            Object[] arguments = (Object[]) Marks.call(settings, "getConstructorArgs");
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                if (Marks.takes(constructor.getParameterTypes(), arguments)) {
                    callReal(mock, constructor, arguments);
                    break;
                }
            }
        }
        return mock;
    }

    private static Handler fill(Handler handler, Object settings, Object mockito) {
        handler.settings = settings;
        handler.mockito = mockito;
        return handler;
    }

    private static Handler handler(Object mock) {
        return mock instanceof Class ? open((Class<?>) mock, false) : (Handler) handlerOf(mock);
    }

    private static Scope open(Class<?> type, boolean constructs) {
        for (Scope scope : OPEN) {
            if (scope.type == type && (scope.factories != null) == constructs) {
                return scope;
            }
        }
        return null;
    }

    /** The handler of a call of a static method, or null for the real one. */
    static Object scopeOf(Class<?> type) {
        Scope scope = open(type, false);
        if (scope != null && scope.passes) {
            scope.passes = false;
            return null;
        }
        return scope;
    }

    /** The mock in place of a new object, if any. Its initialiser sees no arguments. */
    @SuppressWarnings("unchecked")
    static Object construct(Class<?> type) throws Throwable {
        Scope scope = open(type, true);
        if (scope == null) {
            return null;
        }
        Object context = implement("MockedConstruction$Context", (proxy, asked, none) ->
                asked.getName().equals("getCount") ? scope.mocks.size() + 1
                        : asked.getName().equals("arguments") ? List.of() : null);
        Object mock = createMock(
                ((Function<Object, ?>) scope.factories[1]).apply(context),
                ((Function<Object, ?>) scope.factories[2]).apply(context));
        Marks.call(scope.factories[3], "prepare", mock, context);
        scope.mocks.add(mock);
        return mock;
    }

    /** For a static method, the mock is its class. */
    static Object answer(Object found, Object mock, Method method, Object[] arguments) throws Throwable {
        Handler handler = (Handler) found;
        Object real = implement("invocation.InvocationFactory$RealMethodBehavior", (proxy, call, none) -> {
            handler.passes = mock instanceof Class;
            return mock instanceof Class ? Marks.invoke(method, null, arguments) : callReal(mock, method, arguments);
        });
        return Marks.invoke(Calls.HANDLE, handler.mockito,
                Marks.invoke(Calls.CREATE, Calls.FACTORY, mock, handler.settings, method, real, arguments));
    }

    /** Looked up once, and only after Mockito has its plug-ins. */
    private static final class Calls {
        static final Object FACTORY;
        static final Method CREATE;
        static final Method HANDLE;

        static {
            try {
                FACTORY = load("internal.invocation.DefaultInvocationFactory").getConstructor().newInstance();
                CREATE = load("invocation.InvocationFactory").getMethod("createInvocation", Object.class,
                        load("mock.MockCreationSettings"), Method.class,
                        load("invocation.InvocationFactory$RealMethodBehavior"), Object[].class);
                HANDLE = load("invocation.MockHandler").getMethod("handle", load("invocation.Invocation"));
            } catch (ReflectiveOperationException tooOld) {
                throw new IllegalStateException(tooOld);
            }
        }
    }

    private static Object implement(String name, InvocationHandler handler) throws ClassNotFoundException {
        return Proxy.newProxyInstance(Doubles.class.getClassLoader(), new Class<?>[] {load(name)}, handler);
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName("org.mockito." + name);
    }
}
