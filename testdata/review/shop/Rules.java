package shop;

import java.time.LocalDate;

public final class Rules {
    private Rules() {}

    public static boolean isOpenToAll(String path) {
        return path.startsWith("/public/");
    }

    public static int left(int quota, int used) {
        return Math.max(0, quota - used);
    }

    public static boolean isLate(LocalDate placed, LocalDate today) {
        if (placed.plusDays(14).isBefore(today)) {
            return true;
        }
        return false;
    }

    public static String escape(char sign) {
        switch (sign) {
            case '<': return "&lt;";
            case '>': return "&gt;";
            default: return "&#" + (int) sign + ";";
        }
    }
}
