package shared;

public class Registry {
    static int count;
}
