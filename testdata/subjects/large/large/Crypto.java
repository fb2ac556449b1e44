package large;

import java.security.Provider;

/** Its getter throws until something was set. */
public final class Crypto {
    private static Provider provider;

    private Crypto() {}

    public static Provider getProvider() {
        if (provider == null) {
            throw new IllegalStateException("no provider");
        }
        return provider;
    }

    public static void setProvider(Provider provider) {
        Crypto.provider = provider;
    }
}
