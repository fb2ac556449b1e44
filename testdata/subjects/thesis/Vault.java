package thesis;

/** Three setters that commute, so that one of their six orders is enough. */
public class Vault {
    private boolean card;
    private boolean code;
    private boolean key;

    public void setCard(boolean given) {
        card = given;
    }

    public void setCode(boolean given) {
        code = given;
    }

    public void setKey(boolean given) {
        key = given;
    }

    public boolean opens() {
        return card && code && key;
    }
}
