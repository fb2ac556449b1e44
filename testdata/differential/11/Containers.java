import java.io.*;
import java.nio.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.stream.*;

public class Containers {
    public static Object collections() {
        List<Integer> numbers = new Random(7).ints(60, 0, 50).boxed().collect(Collectors.toList());
        Collections.shuffle(numbers, new Random(1));
        Map<Long, Integer> colliding = new HashMap<>();
        for (long i = 0; i < 30; i++) colliding.put(i << 32 | i, 0);
        EnumMap<DayOfWeek, Integer> days = new EnumMap<>(Map.of(DayOfWeek.FRIDAY, 5, DayOfWeek.MONDAY, 1));
        return List.of(new LinkedList<>(numbers), new PriorityQueue<>(numbers), new ArrayDeque<>(numbers).pollLast(),
                new HashSet<>(numbers), new LinkedHashSet<>(numbers), new TreeSet<>(numbers).descendingSet().headSet(40),
                new Vector<>(numbers).subList(1, 4), new Hashtable<>(colliding).size(), colliding, days,
                EnumSet.complementOf(EnumSet.copyOf(days.keySet())), new WeakHashMap<>(Map.of("k", 1)),
                new IdentityHashMap<>(days).get(DayOfWeek.FRIDAY), BitSet.valueOf(new byte[] {5, -1}),
                Optional.of(1).map(i -> i + 1), UUID.nameUUIDFromBytes(new byte[3]), new SplittableRandom(3).nextLong());
    }

    public static Object arrays() {
        double[] reals = {2, Double.NaN, -0.0, 0.0, -1};
        Arrays.sort(reals);
        byte[] bytes = new byte[40];
        byte[] other = bytes.clone();
        other[33] = 1;
        return List.of(Arrays.toString(reals), Arrays.mismatch(bytes, other), Arrays.equals(reals, reals.clone()),
                Arrays.compare(new int[] {1, 2, 3}, new int[] {1, 2, 4}), Arrays.hashCode(other), Objects.hash(1, "a"),
                Arrays.copyOf(new String[] {"a"}, 2).getClass(), Arrays.binarySearch(reals, 2));
    }

    public static Object streams() {
        return List.of(Stream.of("a", "bb", "cc").collect(Collectors.groupingBy(String::length, Collectors.joining("+"))),
                IntStream.iterate(1, i -> i * 3).limit(9).flatMap(i -> IntStream.of(i, -i)).sorted().distinct().summaryStatistics());
    }

    public static Object time() {
        ZonedDateTime time = LocalDateTime.of(2021, 3, 28, 2, 30).atZone(ZoneId.of("Europe/Berlin"));
        return List.of(time, time.format(DateTimeFormatter.ofPattern("EEEE d MMMM yyyy, w, zzz")), Duration.parse("PT90M"),
                Period.between(LocalDate.parse("2020-02-29"), time.toLocalDate()), Instant.EPOCH.atZone(ZoneId.systemDefault()).getOffset());
    }

    public static Object buffers() {
        ByteBuffer buffer = ByteBuffer.allocate(64).putInt(-2).putDouble(1.5).order(ByteOrder.LITTLE_ENDIAN).putChar('x').putFloat(2).putShort((short) -3);
        buffer.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
        long[] longs = new long[7];
        buffer.rewind().order(ByteOrder.BIG_ENDIAN).asLongBuffer().get(longs);
        return Arrays.toString(longs) + buffer.getDouble(4) + buffer.getShort(3) + buffer.equals(buffer.duplicate()) + CharBuffer.wrap("abc").slice();
    }

    public static Object inMemoryStreams() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (PrintStream out = new PrintStream(bytes, true, "UTF-8")) {
            out.printf("%s\u20ac%n", 1);
            new DataOutputStream(out).writeUTF("next");
        }
        StringWriter text = new StringWriter();
        new PrintWriter(text).println(new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes.toByteArray()))).readLine());
        Properties properties = new Properties();
        properties.load(new StringReader("a = b"));
        return text.toString() + properties + new File("a/b.txt").getName() + java.nio.file.Path.of("a", "..", "b").normalize();
    }

    public static Object checksums() throws Exception {
        List<Object> sums = new ArrayList<>();
        for (var sum : List.of(new java.util.zip.CRC32(), new java.util.zip.Adler32(), new java.util.zip.CRC32C())) {
            sum.update(-1);
            sum.update("some text to sum".getBytes());
            sums.add(sum.getValue());
        }
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            sums.add(Arrays.hashCode(java.security.MessageDigest.getInstance(name).digest(new byte[70])));
        }
        return sums;
    }

    public static Object printing() {
        System.out.println("nowhere");
        System.out.printf("%d%n", 1);
        new PrintWriter(System.out, true).println(1.5);
        new Exception().printStackTrace();
        var logger = java.util.logging.Logger.getLogger("name");
        logger.log(java.util.logging.Level.WARNING, "nowhere", new Exception());
        System.getLogger("name").log(System.Logger.Level.INFO, "nowhere");
        return logger.getName() + logger.isLoggable(java.util.logging.Level.FINE) + logger.isLoggable(java.util.logging.Level.INFO);
    }

    public static Object searchesForText() {
        List<Object> list = new ArrayList<>(Arrays.asList("", "ab", "ac", null, 1, "ad"));
        return List.of(list.indexOf("ac"), list.indexOf(""), list.indexOf("ad"), list.indexOf("a"), new ArrayList<>(List.of("a")).indexOf("b"),
            "abc".startsWith("bc", 1), "abc".startsWith("bcd", 1), "abc".startsWith("", 3), "abc".startsWith("", 4), "abc".startsWith("a", -1), "abc".startsWith("b"));
    }
}
