import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Reads lines of "sort operator bits bits", and prints the bits of each result. */
public final class Operators {
    private Operators() {}

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        StringBuilder output = new StringBuilder();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            long a = Long.parseLong(words[2]);
            long b = Long.parseLong(words[3]);
            Object result = switch (words[0]) {
                case "Int" -> onInts(words[1], (int) a, (int) b);
                case "Long" -> onLongs(words[1], a, b);
                case "Float" -> onFloats(words[1], Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b));
                default -> onDoubles(words[1], Double.longBitsToDouble(a), Double.longBitsToDouble(b));
            };
            output.append(bits(result)).append('\n');
        }
        System.out.print(output);
    }

    private static long bits(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof Character character) {
            return character;
        } else if (value instanceof Float number) {
            return Integer.toUnsignedLong(Float.floatToIntBits(number));
        } else if (value instanceof Double number) {
            return Double.doubleToLongBits(number);
        }
        return ((Number) value).longValue();
    }

    private static Object onInts(String operator, int a, int b) {
        return switch (operator) {
            case "Add" -> a + b;
            case "Sub" -> a - b;
            case "Mul" -> a * b;
            case "Div" -> a / b;
            case "Rem" -> a % b;
            case "Min" -> Math.min(a, b);
            case "Max" -> Math.max(a, b);
            case "Neg" -> -a;
            case "Abs" -> Math.abs(a);
            case "Eq" -> a == b;
            case "Ne" -> a != b;
            case "Lt" -> a < b;
            case "Le" -> a <= b;
            case "Gt" -> a > b;
            case "Ge" -> a >= b;
            case "CmpL" -> a > b ? 1 : a == b ? 0 : -1;
            case "CmpG" -> a < b ? -1 : a == b ? 0 : 1;
            case "Convert(Byte)" -> (byte) a;
            case "Convert(Char)" -> (char) a;
            case "Convert(Short)" -> (short) a;
            case "Convert(Int)" -> a;
            case "Convert(Long)" -> (long) a;
            case "Convert(Float)" -> (float) a;
            case "Convert(Double)" -> (double) a;
            case "And" -> a & b;
            case "Or" -> a | b;
            case "Xor" -> a ^ b;
            case "Shl" -> a << b;
            case "Shr" -> a >> b;
            case "Ushr" -> a >>> b;
            case "LeadingZeros" -> Integer.numberOfLeadingZeros(a);
            case "TrailingZeros" -> Integer.numberOfTrailingZeros(a);
            case "BitCount" -> Integer.bitCount(a);
            case "FromBits" -> Float.intBitsToFloat(a);
            default -> throw new IllegalArgumentException(operator);
        };
    }

    private static Object onLongs(String operator, long a, long b) {
        return switch (operator) {
            case "Add" -> a + b;
            case "Sub" -> a - b;
            case "Mul" -> a * b;
            case "Div" -> a / b;
            case "Rem" -> a % b;
            case "Min" -> Math.min(a, b);
            case "Max" -> Math.max(a, b);
            case "Neg" -> -a;
            case "Abs" -> Math.abs(a);
            case "Eq" -> a == b;
            case "Ne" -> a != b;
            case "Lt" -> a < b;
            case "Le" -> a <= b;
            case "Gt" -> a > b;
            case "Ge" -> a >= b;
            case "CmpL" -> a > b ? 1 : a == b ? 0 : -1;
            case "CmpG" -> a < b ? -1 : a == b ? 0 : 1;
            case "Convert(Byte)" -> (byte) a;
            case "Convert(Char)" -> (char) a;
            case "Convert(Short)" -> (short) a;
            case "Convert(Int)" -> (int) a;
            case "Convert(Long)" -> a;
            case "Convert(Float)" -> (float) a;
            case "Convert(Double)" -> (double) a;
            case "And" -> a & b;
            case "Or" -> a | b;
            case "Xor" -> a ^ b;
            case "Shl" -> a << b;
            case "Shr" -> a >> b;
            case "Ushr" -> a >>> b;
            case "LeadingZeros" -> Long.numberOfLeadingZeros(a);
            case "TrailingZeros" -> Long.numberOfTrailingZeros(a);
            case "BitCount" -> Long.bitCount(a);
            case "FromBits" -> Double.longBitsToDouble(a);
            default -> throw new IllegalArgumentException(operator);
        };
    }

    private static Object onFloats(String operator, float a, float b) {
        return switch (operator) {
            case "Add" -> a + b;
            case "Sub" -> a - b;
            case "Mul" -> a * b;
            case "Div" -> a / b;
            case "Rem" -> a % b;
            case "Min" -> Math.min(a, b);
            case "Max" -> Math.max(a, b);
            case "Neg" -> -a;
            case "Abs" -> Math.abs(a);
            case "Eq" -> a == b;
            case "Ne" -> a != b;
            case "Lt" -> a < b;
            case "Le" -> a <= b;
            case "Gt" -> a > b;
            case "Ge" -> a >= b;
            case "CmpL" -> a > b ? 1 : a == b ? 0 : -1;
            case "CmpG" -> a < b ? -1 : a == b ? 0 : 1;
            case "Convert(Byte)" -> (byte) a;
            case "Convert(Char)" -> (char) a;
            case "Convert(Short)" -> (short) a;
            case "Convert(Int)" -> (int) a;
            case "Convert(Long)" -> (long) a;
            case "Convert(Float)" -> a;
            case "Convert(Double)" -> (double) a;
            case "ToBits" -> Float.floatToRawIntBits(a);
            default -> throw new IllegalArgumentException(operator);
        };
    }

    private static Object onDoubles(String operator, double a, double b) throws Exception {
        return switch (operator) {
            case "Add" -> a + b;
            case "Sub" -> a - b;
            case "Mul" -> a * b;
            case "Div" -> a / b;
            case "Rem" -> a % b;
            case "Min" -> Math.min(a, b);
            case "Max" -> Math.max(a, b);
            case "Neg" -> -a;
            case "Abs" -> Math.abs(a);
            case "Eq" -> a == b;
            case "Ne" -> a != b;
            case "Lt" -> a < b;
            case "Le" -> a <= b;
            case "Gt" -> a > b;
            case "Ge" -> a >= b;
            case "CmpL" -> a > b ? 1 : a == b ? 0 : -1;
            case "CmpG" -> a < b ? -1 : a == b ? 0 : 1;
            case "Convert(Byte)" -> (byte) a;
            case "Convert(Char)" -> (char) a;
            case "Convert(Short)" -> (short) a;
            case "Convert(Int)" -> (int) a;
            case "Convert(Long)" -> (long) a;
            case "Convert(Float)" -> (float) a;
            case "Convert(Double)" -> a;
            case "ToBits" -> Double.doubleToRawLongBits(a);
            case "Pow" -> StrictMath.pow(a, b);
            case "Atan2" -> StrictMath.atan2(a, b);
            case "Hypot" -> StrictMath.hypot(a, b);
            default -> StrictMath.class
                    .getMethod(operator.toLowerCase(java.util.Locale.ROOT), double.class)
                    .invoke(null, a);
        };
    }
}
