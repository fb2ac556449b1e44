package counting;

/** Its suite has to save and restore the level, which runs code too. */
public class Level {
    private static int level = 3;

    public static int getLevel() {
        return level;
    }

    public static void setLevel(int wanted) {
        if (wanted != level) {
            level = wanted;
        }
    }
}
