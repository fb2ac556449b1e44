package criteria;

public class Fare {
    public static int of(int age, boolean isMember, boolean isHoliday) {
        int fare = 10;
        if ((age >= 6500 && isMember) || isHoliday) {
            fare = 5;
        }
        if (age < 1800) {
            fare = 2;
        }
        return fare;
    }
}
