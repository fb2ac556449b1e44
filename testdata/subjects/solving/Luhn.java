package solving;

public final class Luhn {
    private static final int CARD_LENGTH = 16;

    private Luhn() {}

    /** Names the issuer of a card, if its last digit checks the others. */
    public static String issuer(String number) {
        if (number.length() != CARD_LENGTH) {
            throw new IllegalArgumentException("a card number has 16 digits");
        }
        int sum = 0;
        for (int i = 0; i < CARD_LENGTH; i++) {
            int digit = number.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                throw new IllegalArgumentException("not a digit");
            }
            if (i % 2 == 0) {
                digit *= 2;
                if (digit > 9) {
                    digit -= 9;
                }
            }
            sum += digit;
        }
        if (sum % 10 != 0) {
            throw new IllegalArgumentException("wrong check digit");
        }
        return number.charAt(0) == '4' ? "Visa" : "other";
    }
}
