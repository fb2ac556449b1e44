import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.*;

/** Each method runs on symbolic inputs, and is compared with its run on concrete ones. */
public final class Probes {
    static Object isEmpty(String a, String b, int n) { return a.isEmpty(); }
    static Object charAt(String a, String b, int n) { return a.charAt(n); }
    static Object lastChar(String a, String b, int n) { return a.charAt(a.length() - 1); }
    static Object equal(String a, String b, int n) { return a.equals(b); }
    static Object equalToLiteral(String a, String b, int n) { return "ab1".equals(a); }
    static Object equalToLongLiteral(String a, String b, int n) { return a.equals("aaaaaaaaaaaa"); }
    static Object contentEquals(String a, String b, int n) { return a.contentEquals(new StringBuilder(b)); }
    static Object equalsIgnoreCase(String a, String b, int n) { return a.equalsIgnoreCase(b); }
    static Object literalIgnoringCase(String a, String b, int n) { return a.equalsIgnoreCase("Ab"); }
    static Object regionMatches(String a, String b, int n) { return a.regionMatches(n, b, 1, 1); }
    static Object regionIgnoringCase(String a, String b, int n) { return a.regionMatches(true, 1, b, 0, n); }
    static Object compareTo(String a, String b, int n) { return a.compareTo(b); }
    static Object compareToLiteral(String a, String b, int n) { return a.compareTo("ab"); }
    static Object compareToIgnoreCase(String a, String b, int n) { return a.compareToIgnoreCase(b); }
    static Object startsWith(String a, String b, int n) { return a.startsWith(b, n); }
    static Object endsWith(String a, String b, int n) { return a.endsWith(b); }
    static Object contains(String a, String b, int n) { return a.contains(b); }
    static Object indexOf(String a, String b, int n) { return a.indexOf(b, n); }
    static Object indexOfChar(String a, String b, int n) { return a.indexOf('a' + n); }
    static Object indexInLiteral(String a, String b, int n) { return "0123ab".indexOf(a.charAt(0), n); }
    static Object lastIndexOf(String a, String b, int n) { return a.lastIndexOf(b); }
    static Object lastIndexOfChar(String a, String b, int n) { return a.lastIndexOf('a', n); }
    static Object suffix(String a, String b, int n) { return a.substring(n); }
    static Object middle(String a, String b, int n) { return a.substring(1, n); }
    static Object upToComma(String a, String b, int n) { return a.substring(0, a.indexOf(',')).equals(b); }
    static Object trim(String a, String b, int n) { return a.trim(); }
    static Object strip(String a, String b, int n) { return a.strip(); }
    static Object isBlank(String a, String b, int n) { return a.isBlank(); }
    static Object split(String a, String b, int n) { return a.split(",")[0]; }
    static Object toLowerCase(String a, String b, int n) { return a.toLowerCase(); }
    static Object toUpperCase(String a, String b, int n) { return a.toUpperCase(Locale.ROOT); }
    static Object replace(String a, String b, int n) { return a.replace('a', b.charAt(0)); }
    static Object concat(String a, String b, int n) { return "x".concat(a); }
    static Object plus(String a, String b, int n) { return "x" + a.charAt(0) + b; }
    static Object chars(String a, String b, int n) { return new String(a.toCharArray(), 1, n); }
    static Object getChars(String a, String b, int n) { char[] to = new char[3]; a.getChars(1, n, to, 1); return new String(to); }
    static Object getBytes(String a, String b, int n) { return a.getBytes(StandardCharsets.UTF_8)[1]; }
    static Object decode(String a, String b, int n) { return new String(new byte[] {(byte) (n * 40), 65}, StandardCharsets.ISO_8859_1); }
    static Object valueOf(String a, String b, int n) { return String.valueOf(a.charAt(0)); }
    static Object builder(String a, String b, int n) { return new StringBuilder("0123456789").append(a.charAt(0)).append(b, 0, n).toString(); }
    static Object buffer(String a, String b, int n) { return new StringBuffer(a).charAt(n); }
    static Object setLength(String a, String b, int n) { StringBuilder it = new StringBuilder(a); it.setLength(n); return it.toString(); }
    static Object hash(String a, String b, int n) { return a.hashCode(); }
    static Object switched(String a, String b, int n) { switch (a) { case "a": return 1; case "Aa": return 2; case "BB": return 3; default: return 0; } }
    static Object isLetter(String a, String b, int n) { return Character.isLetter(a.charAt(0)); }
    static Object isWhitespace(String a, String b, int n) { return Character.isWhitespace(a.charAt(0)); }
    static Object upperChar(String a, String b, int n) { return Character.toUpperCase(a.charAt(0)); }
    static Object lowerChar(String a, String b, int n) { return Character.toLowerCase(a.charAt(0)); }
    static Object type(String a, String b, int n) { return Character.getType(a.charAt(0)); }
    static Object digit(String a, String b, int n) { return Character.digit(a.charAt(0), n * 4); }
    static Object parseInt(String a, String b, int n) { return Integer.parseInt(a); }
    static Object parseNearOverflow(String a, String b, int n) { return Integer.parseInt("-21474836" + a); }
    static Object parseLong(String a, String b, int n) { return Long.parseLong(a, 16); }
    static Object parseDouble(String a, String b, int n) { return Double.parseDouble(a); }
    static Object hashMap(String a, String b, int n) { return new HashMap<>(Map.of("a", 1, "b", 2, "1", 3)).getOrDefault(a, 0); }
    static Object concurrent(String a, String b, int n) { return new ConcurrentHashMap<>(Map.of(1, 1, 2, 2, 17, 3)).getOrDefault(n, 0); }
    static Object hashtable(String a, String b, int n) { return new Hashtable<>(Map.of("a", 1, "", 2)).containsKey(a); }
    static Object mapOf(String a, String b, int n) { return Map.of("a", 1, "b", 2, "", 3).getOrDefault(a, 0); }
    static Object setOf(String a, String b, int n) { return Set.of(1L, 2L, 40L).contains((long) n); }

    // These drop a dependence, so only their results under the witness are compared.
    static Object cutJoin(String a, String b, int n) { return a + n + b; }
    static Object cutBuilder(String a, String b, int n) { return new StringBuilder(n).append(a).append(n).append(b).toString(); }
    static Object cutKeys(String a, String b, int n) { return new HashSet<>(List.of(a, b, "a")).toString(); }
    static Object cutMatches(String a, String b, int n) { return a.matches("[ab]*\\d?"); }
    static Object cutGroup(String a, String b, int n) { Matcher it = Pattern.compile("(\\w)\\W").matcher(a); return it.find() ? it.group(1) : ""; }
    static Object cutReplaceAll(String a, String b, int n) { return a.replaceAll("\\s+|1", "_"); }
}
