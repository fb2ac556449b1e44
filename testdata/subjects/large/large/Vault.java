package large;

/** Its getter also throws for some values, which saving would lose. */
public final class Vault {
    private static String secret;

    private Vault() {}

    public static String getSecret() {
        if (secret == null || secret.isEmpty()) {
            throw new IllegalStateException("no secret");
        }
        return secret;
    }

    public static void setSecret(String secret) {
        Vault.secret = secret;
    }

    public static int version() {
        return 2;
    }
}
