package findings.planted;

/** Collects a transcript while it is open. */
public class Session {
    private StringBuilder transcript = new StringBuilder();

    public void say(char letter) {
        transcript.append(letter);
    }

    public void reset() {
        transcript = null;
    }
}
