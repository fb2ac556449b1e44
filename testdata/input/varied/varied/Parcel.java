package varied;

public record Parcel(String label, int weight, Size size) implements Item {
    public String tag(long number) {
        return label + '#' + number;
    }
}
