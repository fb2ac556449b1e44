package chains;

/** Nine calls of five methods in one order, which only a comparison of strings tells. */
public class Keypad {
    private final StringBuilder keys = new StringBuilder();

    public void up() {
        keys.append('u');
    }

    public void down() {
        keys.append('d');
    }

    public void left() {
        keys.append('l');
    }

    public void right() {
        keys.append('r');
    }

    public void fire() {
        keys.append('f');
    }

    public int lives() {
        return keys.toString().equals("uudflrlfd") ? 30 : 3;
    }
}
