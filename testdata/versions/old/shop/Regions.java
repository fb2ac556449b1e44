package shop;

import java.util.List;

public class Regions {
    private static final List<String> LANGUAGES = List.of("en", "de");

    public static List<String> languages() {
        return LANGUAGES;
    }
}
