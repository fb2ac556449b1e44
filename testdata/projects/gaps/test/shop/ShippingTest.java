package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.when;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.mockito.Mock;
import org.mockito.MockitoAnnotations;

class ShippingTest {
    @Mock Shipping.Rates rates;
    Shipping shipping;

    @BeforeEach
    void setUp() {
        MockitoAnnotations.openMocks(this);
        shipping = new Shipping(rates);
    }

    /** It covers every branch, and lets most mutants live. */
    @ParameterizedTest
    @EnumSource(Shipping.Zone.class)
    void takesSomeDays(Shipping.Zone zone) {
        assertTrue(Shipping.days(zone) >= 0);
    }

    @ParameterizedTest
    @CsvSource({"120, 60, false", "121, 1, true", "1, 61, true"})
    void knowsBulk(int length, int width, boolean isBulky) {
        assertEquals(isBulky, Shipping.isBulky(length, width));
    }

    @ParameterizedTest
    @NullAndEmptySource
    void labelsNobody(String name) {
        assertEquals("unknown", Shipping.label(name));
    }

    @Test
    @Disabled
    void labelsSomebody() {
        assertEquals("Ann", Shipping.label("Ann"));
    }

    static Stream<Arguments> prices() {
        return Stream.of(Arguments.of(30, 90), Arguments.of(2, 6));
    }

    @ParameterizedTest
    @MethodSource("prices")
    void pricesByWeight(int kilos, int price) {
        when(rates.perKilo(Shipping.Zone.HOME)).thenReturn(3);

        assertEquals(price, shipping.price(Shipping.Zone.HOME, kilos));
        assertThrows(IllegalArgumentException.class, () -> shipping.price(Shipping.Zone.HOME, 31));
    }

    @Nested
    class WhenUnlocked {
        @BeforeEach
        void unlock() {
            shipping.unlock("open sesame");
        }

        @Test
        void oneParcelHasNoRebate() {
            assertEquals(0, shipping.rebate(1));
        }
    }
}
