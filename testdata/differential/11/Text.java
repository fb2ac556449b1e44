import java.math.*;
import java.nio.charset.*;
import java.text.*;
import java.util.*;
import java.util.regex.*;

public class Text {
    public static Object strings() {
        String s = " Stra\u00dfe \ud83d\ude00 \u0130x ";
        return Arrays.asList(s.trim(), s.strip(), s.toUpperCase(), s.toLowerCase(), s.hashCode(), s.indexOf('e'),
                s.indexOf(0x1f600), s.lastIndexOf("x "), s.codePointCount(0, s.length()), s.replace("a", "--"),
                s.compareTo(" Stra"), s.compareTo("z"), s.equalsIgnoreCase(s.toUpperCase()), s.repeat(2),
                String.join("|", s.split(" ")), s.substring(2, 5).intern() == "tra", s.chars().sum(),
                new String(s.toCharArray(), 1, 3), s.startsWith("Str", 1), s.contains("\u00df"), s.equals(s + ""),
                "a\nb".lines().count(), Character.getType('\u4e00'), Character.UnicodeBlock.of('\u4e00'));
    }

    public static Object stringFailures() {
        List<String> messages = new ArrayList<>();
        for (Runnable action : List.<Runnable>of(() -> "abc".charAt(3), () -> "abc".charAt(-1), () -> "abc".substring(2, 1),
                () -> new StringBuilder("a").charAt(1), () -> "abc".getChars(0, 3, new char[2], 0), () -> Integer.parseInt("1x"))) {
            try {
                action.run();
            } catch (RuntimeException e) {
                messages.add(e.getClass().getName());
            }
        }
        return messages;
    }

    public static Object builders() {
        StringBuilder b = new StringBuilder();
        for (int i = -3; i < 40; i++) b.append(i * 1234567).append('\u0416').append(i % 2 == 0).append((String) null);
        b.insert(3, 2.5).reverse().deleteCharAt(0).replace(1, 4, "xy").append(new char[] {'a'}).append("abc", 1, 2).setLength(150);
        return new StringBuffer(b).append(Long.MIN_VALUE).append(b.indexOf("llun")).append(b.capacity());
    }

    public static Object numbers() {
        return List.of(Double.parseDouble("1.7976931348623157e308"), Float.parseFloat("0x1.8p1"), Double.MIN_VALUE,
                Long.parseUnsignedLong("18446744073709551615"), Integer.toString(-255, 16), Long.toBinaryString(5),
                Integer.decode("#7f"), Double.toHexString(0.1), Integer.bitCount(-1), Long.numberOfTrailingZeros(0), 0.1f + 0.2f);
    }

    public static Object format() {
        return String.format("%d %5s|%-5b|%08.3f %,d %x %e %c %S %%%n%10.2g %(d", 1, "a", true, Math.PI, 1234567L, -1, 1e10, 'c', "up", 0.5, -4);
    }

    public static Object formatInGerman() {
        return String.format(Locale.GERMANY, "%,.2f %tB", 1234.5, new Date(0));
    }

    public static Object regularExpressions() {
        Matcher m = Pattern.compile("(?<word>\\p{L}+)\\s*=\\s*(\\d+?)(?!\\d)", Pattern.CASE_INSENSITIVE).matcher("a = 12, \u00e9t\u00e9=7");
        return m.replaceAll("$2:${word}") + "a1b22".matches("(\\w\\d+)+") + Arrays.toString("a, b;c".split("[,;]\\s*"));
    }

    public static Object decimalFormats() throws ParseException {
        return List.of(new DecimalFormat("#,##0.00;(#)").format(-1234.565), NumberFormat.getPercentInstance().format(0.256),
                NumberFormat.getCurrencyInstance(Locale.US).format(3), NumberFormat.getInstance(Locale.FRANCE).parse("1,5"),
                MessageFormat.format("{0} {1,number,integer} {2,choice,0#no|1#one}", "x", 12345, 1), Currency.getInstance("JPY").getDefaultFractionDigits());
    }

    public static Object dateFormats() throws ParseException {
        SimpleDateFormat format = new SimpleDateFormat("EEE, d MMM yyyy HH:mm:ss z");
        format.setTimeZone(TimeZone.getTimeZone("America/New_York"));
        return format.format(new Date(1_600_000_000_000L)) + new SimpleDateFormat("yyyy-MM-dd").parse("2020-02-30")
                + new GregorianCalendar(2021, 0, 1).get(Calendar.WEEK_OF_YEAR);
    }

    public static Object collation() {
        BreakIterator words = BreakIterator.getWordInstance(Locale.US);
        words.setText("two words");
        return List.of(Collator.getInstance(Locale.US).compare("a", "B"), words.next(),
                Normalizer.normalize("\u00e9", Normalizer.Form.NFD).length(), Locale.getDefault(), Locale.FRANCE.getDisplayName());
    }

    public static Object bigNumbers() {
        BigInteger big = BigInteger.valueOf(3).pow(2000).add(new BigInteger("-123456789012345678901234567890"));
        return List.of(big.multiply(big).mod(BigInteger.TEN.pow(40)), big.gcd(BigInteger.valueOf(243)), big.shiftRight(2800).sqrt().bitLength(),
                big.shiftRight(3001).toString(36), BigInteger.TWO.modPow(big.shiftRight(3100), BigInteger.valueOf(1_000_003)),
                new BigDecimal("1.10").divide(new BigDecimal(7), MathContext.DECIMAL128), new BigDecimal(0.1).setScale(20, RoundingMode.UP),
                new BigDecimal("1e-9").stripTrailingZeros().doubleValue());
    }

    public static Object charsets() throws Exception {
        StringBuilder out = new StringBuilder(Charset.defaultCharset().name());
        for (String name : List.of("UTF-8", "UTF-16", "latin1", "US-ASCII", "windows-1252", "Shift_JIS")) {
            byte[] bytes = "a\u20ac\u3042".getBytes(name);
            out.append(Arrays.toString(bytes)).append(new String(bytes, name));
        }
        return out.append(Charset.isSupported("none")).append(java.net.URLEncoder.encode("a b/\u00e9", "UTF-8"))
                .append(Base64.getEncoder().encodeToString(Base64.getUrlDecoder().decode("-_8")));
    }

    public static Object bundles() throws Exception {
        try (var stream = Text.class.getResourceAsStream("/messages.properties")) {
            return ResourceBundle.getBundle("messages").getString("greeting") + stream.readAllBytes().length + Text.class.getResource("none");
        }
    }

    public static Object scanner() {
        Scanner scanner = new Scanner("12 3.5 word");
        return scanner.nextInt() + scanner.nextDouble() + scanner.next();
    }
}
