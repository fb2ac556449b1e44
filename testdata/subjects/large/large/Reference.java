package large;

public class Reference extends Part {
    public String resolve() {
        return isKnown("this") ? "found" : "missing";
    }
}
