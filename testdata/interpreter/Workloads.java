import java.math.BigInteger;
import java.util.*;

/** Concrete work for the interpreter's benchmark. Each workload returns a checksum. */
public class Workloads {
    public static long sorting() {
        Random random = new Random(1);
        int[] numbers = new int[20_000];
        List<Integer> boxes = new ArrayList<>();
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = random.nextInt();
            if (i % 4 == 0) boxes.add(numbers[i]);
        }
        Arrays.sort(numbers);
        Collections.sort(boxes);
        return Arrays.hashCode(numbers) + boxes.hashCode();
    }

    private static long exercise(Map<Integer, Integer> numbers, Map<String, Integer> words, int rounds) {
        for (int i = 0; i < rounds; i++) {
            numbers.merge(i * 7919 % 5003, i, Integer::sum);
            numbers.remove(i * 31 % 5003);
            if (i % 4 == 0) words.put(Integer.toString(i % 997), i);
        }
        return numbers.hashCode() + words.hashCode();
    }

    public static long hashMaps() { return exercise(new HashMap<>(), new HashMap<>(), 20_000); }

    public static long treeMaps() { return exercise(new TreeMap<>(), new TreeMap<>(), 5_000); }

    public static long strings() {
        long sum = 0;
        for (int i = 0; i < 2_000; i++) {
            StringBuilder text = new StringBuilder();
            for (int k = 0; k < 8; k++) text.append("item ").append(i * k).append(',');
            String line = text + "end" + i;
            sum += line.substring(3).indexOf("end") + line.charAt(i % 40) + line.hashCode();
        }
        return sum;
    }

    public static long bigIntegers() {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i < 1_000; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        return factorial.multiply(factorial.add(BigInteger.ONE)).divide(BigInteger.TEN.pow(900)).toString().hashCode();
    }

    /** Prints the checksum and the least nanoseconds of a workload over some rounds. */
    public static void main(String[] args) throws Exception {
        long best = Long.MAX_VALUE;
        Object checksum = null;
        for (int round = Integer.parseInt(args[1]); round > 0; round--) {
            long start = System.nanoTime();
            checksum = Workloads.class.getMethod(args[0]).invoke(null);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.print(checksum + " " + best);
    }
}
