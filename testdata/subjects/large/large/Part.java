package large;

public abstract class Part {
    public interface Settings {
        int level();
    }

    public interface Context {
        Settings settings();

        boolean knows(String name);
    }

    private Context context;
    private int level;

    public void setContext(Context context) {
        level = context.settings().level();
        this.context = context;
    }

    protected boolean isKnown(String name) {
        return context.knows(name);
    }
}
