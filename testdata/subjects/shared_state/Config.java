package shared;

public class Config {
    private static Config instance;
    private int retries = 3;

    private Config() {}

    public static synchronized Config getInstance() {
        if (instance == null) {
            instance = new Config();
        }
        return instance;
    }

    public int getRetries() {
        return retries;
    }

    public void setRetries(int count) {
        retries = count < 0 ? 0 : count;
    }
}
