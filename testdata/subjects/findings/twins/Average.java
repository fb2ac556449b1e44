package findings.twins;

/** The mean of the readings that lie above a threshold. */
public class Average {
    public static int above(int[] readings, int threshold) {
        if (readings.length == 0) {
            return 0;
        }
        int sum = 0;
        int count = 0;
        for (int reading : readings) {
            if (reading > threshold) {
                sum += reading;
                count++;
            }
        }
        return count == 0 ? 0 : sum / count;
    }
}
