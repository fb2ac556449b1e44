package counting;

@lombok.Data
public class Bean {
    private String name;
    private int age;

    public boolean isAdult() {
        return age >= 18;
    }
}
