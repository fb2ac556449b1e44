package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import org.junit.Test;

/** It uses the real file system, so it cannot run on the SJVM. */
public class CustomsTest {
    @Test
    public void chargesDuty() throws Exception {
        assertTrue(File.createTempFile("customs", null).delete());
        assertEquals(40, Shipping.duty(200));
    }
}
